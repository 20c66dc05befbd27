"""Theorems held to exact values and simulation. Private."""
