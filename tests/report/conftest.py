"""The library is proved and the figures drawn once. Intervals miss an exact value with chance at most 3e-13."""

from unittest.mock import patch

import pytest

import proofs
from proofs.reporting import contents
from tests.report.reading import MIXED, Page
from tests.sharing import in_this_process


@pytest.fixture(scope="session")
def library():
    """The browser's tests run the real command."""
    with in_this_process():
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
