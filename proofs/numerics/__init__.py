"""`regret`, `plan` and `compare`, which set the library's bounds beside the numbers of etc_sim. Private."""
