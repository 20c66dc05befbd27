"""The adaptive theory: martingales, policies that need no known gap, and lower bounds."""
