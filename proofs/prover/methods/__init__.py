"""The ways to prove a goal."""
