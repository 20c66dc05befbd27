"""Bandits and experiments."""
