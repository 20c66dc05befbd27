"""The stages of an audit, and the probes that name a fault."""
