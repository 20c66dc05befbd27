"""Floats, which only steer the search."""
