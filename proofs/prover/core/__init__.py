"""Facts, the rules that derive them, and what is known of each function."""
