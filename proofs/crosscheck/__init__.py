"""The commands that bring proofs and numbers together: verify, show, regret and plan. Private."""
