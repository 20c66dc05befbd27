"""The example on a real library. It needs an environment of its own, as examples/audit_smpybandits.py says."""

from functools import partial

import pytest

from etc_sim import audit_tuned


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("ETC_KnownGap", ["skips-an-arm", "never-commits", "redraws-ties"]),
        ("ETC_FixedBudget", ["explores-too-long", "survives-reset"]),
    ],
)
def test_the_faults_of_smpybandits_are_found(name, kinds):
    pytest.importorskip("SMPyBandits")
    from examples import audit_smpybandits as example

    findings = audit_tuned(partial(example.factory, getattr(example, name))).findings
    assert [finding.kind for finding in findings] == kinds
