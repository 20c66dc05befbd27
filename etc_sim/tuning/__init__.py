"""The search for the best m."""
