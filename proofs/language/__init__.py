"""Between what people write and the kernel's terms. Trusted for meaning. Private."""
