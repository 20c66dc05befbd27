"""Policies that play round by round. One file a policy; `rules` and `loops` are what they share."""
