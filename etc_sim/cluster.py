"""Reaching a Dask cluster by its address."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from etc_sim.inputs import InputError

CONNECT_SECONDS = 5


@contextmanager
def dask_executor(address: str) -> Iterator[Executor]:
    """An executor on the cluster whose scheduler is at `address`. Its workers need banditproof installed."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError('a scheduler needs Dask: in the banditproof folder, run pip install ".[dask]"') from None
    if not address.strip():
        raise InputError("the scheduler's address is empty")
    try:
        client = Client(address.strip(), timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        yield client.get_executor(pure=False)
