"""Commit probabilities and regret, as balls that certainly hold them."""
