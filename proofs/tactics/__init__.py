"""Untrusted search for proofs: whatever it finds, the kernel checks. Private."""
