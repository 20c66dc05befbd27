"""Audits of other people's bandit policies. docs/auditing.md describes the method."""
