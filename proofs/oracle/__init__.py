"""z3, as an oracle: a fact that rests on its word says so. It also steers the searches, and for that is not trusted."""
