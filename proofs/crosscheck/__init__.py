"""Trying a statement on concrete instances, by exact values and by simulation. Private."""
