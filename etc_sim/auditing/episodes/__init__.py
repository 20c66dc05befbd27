"""Playing chosen rewards to a policy, and judging its trace."""
