"""The library is proved and the figures drawn once. Between them, their intervals miss with chance at most 3e-13."""

import pickle
from unittest.mock import patch

import pytest

import proofs
from proofs.reporting import contents, jobs
from tests.report.reading import MIXED, Page


@pytest.fixture(scope="session")
def library():
    """Made in this process, which has the proofs that other tests ran. The browser's tests run the real command."""
    items = [item for _, _, found in jobs.of_library(backwards=False) for item in found]
    with patch.object(contents, "gather", return_value=pickle.loads(pickle.dumps(items))):
        return contents.of_library(None)


@pytest.fixture
def quick(library, monkeypatch):
    """Makes `report` take the library's part from the session's one run."""
    monkeypatch.setattr(contents, "of_library", lambda progress: library)


@pytest.fixture(scope="session")
def mixed(library, tmp_path_factory):
    """The report on a file that holds proved, failed, open and refuted statements."""
    with patch.object(contents, "of_library", lambda progress: library):
        return proofs.report(MIXED, out=tmp_path_factory.mktemp("mixed"))


@pytest.fixture(scope="session")
def page(mixed):
    return Page(mixed.page)
