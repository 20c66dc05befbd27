"""Derivatives, and the bounds that rest on them."""
