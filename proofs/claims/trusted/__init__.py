"""All that a definite verdict of `check` rests on, beyond the kernel, the axioms and the language."""
