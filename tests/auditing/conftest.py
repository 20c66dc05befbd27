from dataclasses import replace

import pytest

from etc_sim.auditing import policies


@pytest.fixture
def only(monkeypatch):
    """Cut the audit down to its smallest scripted sizes and the named searches. benchmarks/audit.py runs it whole."""
    whole = policies._plan

    def keep(*searches):
        def part(inspection):
            plan = whole(inspection)
            return replace(plan, scripted=plan.scripted[:5], searches={name: plan.searches[name] for name in searches})

        monkeypatch.setattr(policies, "_plan", part)

    return keep
