"""Proving the library is the suite's greatest cost, so it is done once, in one of the two processes that run tests."""

import pickle
from contextlib import contextmanager, nullcontext
from pkgutil import resolve_name
from unittest.mock import patch

import pytest

from proofs.showing import request
from proofs.verifying import gathering

PROVES_THE_LIBRARY = pytest.mark.xdist_group("library")


@contextmanager
def in_this_process():
    """The jobs of `verify`, `show` and `report` take turns here, and so reuse the proofs of other tests."""

    def running(calls):
        turns = zip(*(resolve_name(function)(*arguments) for function, arguments in calls), strict=True)
        return nullcontext(pickle.loads(pickle.dumps(item)) for turn in turns for item in turn)

    with patch.object(gathering, "running", running), patch.object(request, "running", running):
        yield
