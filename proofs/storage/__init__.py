"""Stored steps. They are hints and never facts: each comes back through the kernel's rules. Nothing here is trusted."""
