"""Concrete probability spaces, in which a statement's random variables and defined names have values."""
