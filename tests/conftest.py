import gc
import os

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

# Hypothesis would also draw the literals of whichever of our modules are imported, which depends on the earlier tests.
providers.is_local_module_file = lambda path: False

# The kernel's terms are never freed, so frequent collections would walk a large heap for nothing.
gc.set_threshold(50_000)

# The tests start hundreds of processes, and each would compile the project again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# A refused step costs a user only a proof. Here it is an error, in every process that a test starts as well.
os.environ["PYTHONWARNINGS"] = "error:the kernel refused a step"


@pytest.fixture(autouse=True, scope="session")
def _cache_of_the_session(tmp_path_factory):
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(autouse=True)
def step_cache(tmp_path_factory, monkeypatch, request):
    """No test finds the steps of another, or the user's own."""
    folder = tmp_path_factory.getbasetemp() / f"cache-{id(request.node)}"
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder))
    return folder
