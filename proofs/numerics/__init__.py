"""`regret` and `plan`, which set the library's bounds beside the numbers of etc_sim. Private."""
