"""Audits of other people's Explore-then-Commit. docs/auditing.md describes the method."""
