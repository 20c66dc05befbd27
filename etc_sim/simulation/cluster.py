"""Reaching a Dask cluster by its address."""

import logging
import re
import warnings
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from importlib.util import find_spec

from etc_sim.support.inputs import InputError

CONNECT_SECONDS = 5
SAME_VERSIONS = "The scheduler and its workers need the same versions of Python, Dask and banditproof as this machine."


@contextmanager
def dask_executor(address: str) -> Iterator[Executor]:
    """An executor on the cluster whose scheduler is at `address`."""
    try:
        import distributed
    except ImportError:
        raise InputError('a scheduler needs Dask: in the banditproof folder, run pip install ".[dask]"') from None

    # Dask's own finaliser would hang as Python exits, if the client never connected.
    connect = type("Client", (distributed.Client,), {"__del__": lambda client: None})
    if not (address := address.strip()):
        raise InputError("the scheduler's address is empty")
    with _as_one_message(address), connect(address, timeout=CONNECT_SECONDS, set_as_default=False) as client:
        packages = client.run(find_spec, "etc_sim")
        if lacking := [worker for worker, package in packages.items() if package is None]:
            raise InputError(f"banditproof is not installed on the Dask worker at {lacking[0]}")
        if not packages:
            warnings.warn(f"the cluster at {address} has no workers yet: waiting for one", stacklevel=3)
        yield client.get_executor(pure=False)


@contextmanager
def _as_one_message(address: str) -> Iterator[None]:
    """Dask fails with exceptions of every type, and logs their tracebacks besides."""
    logging.disable(logging.ERROR)
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        advice = "" if isinstance(error, OSError | ValueError) else f"\n{SAME_VERSIONS}"
        if re.search("TLS|SSL", str(error)):
            advice = "\nTLS needs certificates in Dask's configuration. A plain scheduler's address starts with tcp://."
        raise InputError(f"cannot use the Dask scheduler at {address}: {str(error) or repr(error)}{advice}") from None
    finally:
        logging.disable(logging.NOTSET)
