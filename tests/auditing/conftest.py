import pytest

from etc_sim.auditing import search


@pytest.fixture
def small_sizes_only(monkeypatch):
    """Leave out the two costly stages, in tests that are about something else."""
    for stage in ("large_sizes", "long_horizons"):
        monkeypatch.setattr(search, stage, lambda rng: ())
