"""Estimates from many runs at once, with intervals that hold at every sample size."""
