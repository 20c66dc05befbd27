"""Reaching a Dask cluster by its address."""

import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager
from importlib.util import find_spec

from etc_sim.inputs import InputError

CONNECT_SECONDS = 5


@contextmanager
def dask_executor(address: str) -> Iterator[Executor]:
    """An executor on the cluster whose scheduler is at `address`."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError('a scheduler needs Dask: in the banditproof folder, run pip install ".[dask]"') from None
    if not address.strip():
        raise InputError("the scheduler's address is empty")
    try:
        client = Client(address.strip(), timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        packages = client.run(find_spec, "etc_sim")
        if lacking := [worker for worker, package in packages.items() if package is None]:
            raise InputError(f"banditproof is not installed on the Dask worker at {lacking[0]}")
        if not packages:
            warnings.warn(f"the cluster at {address} has no workers yet: waiting for one", stacklevel=3)
        try:
            yield client.get_executor(pure=False)
        except (CancelledError, KilledWorker, OSError) as error:
            raise InputError(f"the cluster at {address} could not finish the simulation: {error!r}") from None
