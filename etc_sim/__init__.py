"""Exact values, simulation and audits of Explore-then-Commit. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from etc_sim.public import *  # noqa: F403


def __getattr__(name: str) -> Any:
    """The names load on first use, so that whoever needs only Arb's lock waits for neither numpy nor the audit."""
    public = import_module("etc_sim.public")
    if name not in ("__all__", *public.__all__):
        raise AttributeError(f"module 'etc_sim' has no attribute {name!r}")
    return getattr(public, name)


def __dir__() -> list[str]:
    return list(__getattr__("__all__"))
