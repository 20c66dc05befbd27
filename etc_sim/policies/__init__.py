"""Policies that play round by round, in many independent runs at once. One file a policy."""
