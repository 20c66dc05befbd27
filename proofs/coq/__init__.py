"""Printing the kernel's records as a Coq project. Coq checks all of it again, so nothing here is trusted. Private."""
