import dataclasses
import math
import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from etc_sim import ETC, UCB, Bandit, InputError, MeanTail, Misorder, audit, best_explore, exact, simulate
from etc_sim.support.display import spelt
from etc_sim.support.inputs import exact_number

TWO, COINS = Bandit.gaussian("0,-0.2"), Bandit.bernoulli("0.5,0.4")


@pytest.mark.parametrize(
    "means",
    [
        " 0, −0.2\r\n",
        "[0, -0.2]",
        "(0.0; –.2)",
        "0 -2E-1",
        "0,-1/5,",
        "+0, - 0.2",
        "０，－０.２",
        [0, -0.2],
        np.array([0, -0.2], dtype=np.float32),
        (np.int64(0), Decimal("-0.20")),
        iter(["0", Fraction(-1, 5)]),
    ],
)
def test_means_as_people_write_them(means):
    assert Bandit.gaussian(means) == TWO


@pytest.mark.parametrize("horizon", ["1000", "1e3", "1_000", "10^3", "10**3", " 1000.0 ", 1e3, np.int32(1000)])
def test_horizons_as_people_write_them(horizon):
    assert exact(TWO, horizon, 9, ties=" First ") == exact(TWO, 1000, 9)


@pytest.mark.parametrize("horizon", ["1,000,000", "1.000.000", "1 000 000", "1\u202f000\u202f000", "1'000'000"])
def test_thousands_separators_that_can_be_nothing_else(horizon):
    assert exact(TWO, horizon, 9) == exact(TWO, 10**6, 9)


@pytest.mark.parametrize(
    "means",
    [
        *("1,000,2,000", "1,000", "1,500,2,500", "1,500,-12,500.5", "1,500, 900", "0.5, 1,500", "1,500 2,500"),
        *("1 000 2 000", "1 500, 2 500", "1\u202f500 2\u202f500", "1'500,2'500", "[1,000.5,2]", "１,０００,５"),
        *("0,5,0,4", "0,25,0,75", "0,−0,2", "0,05,1", "0,5, 1", "1 0,5", "0,5;1", "0,5 0,4", "0,5, 0,4"),
    ],
)
def test_a_mark_that_may_lie_inside_a_number_is_refused(means):
    with pytest.raises(InputError, match="decimal commas or thousands separators"):
        Bandit.gaussian(means)


@pytest.mark.parametrize(
    "means",
    [
        *("0,1", "0,5", "1,0", "1,2,3,4", "0,1,0,1", "0,0,0", "100,200", "100,200,300,400", "10,20,100", "0,100,200"),
        *("1, 500, 2, 500", "0, 5, 0, 4", "1000,2000", "0.05,0.005", "0.5,0.4, 0.3", "1,0, 0.5", "0,-1, 2", "1.000,2"),
        *("0,-0.2", "1e-05,1", "1/3,1/4", "-1,0,1", "1,2,3, 4"),
    ],
)
def test_commas_that_can_only_lie_between_numbers(means):
    assert Bandit.gaussian(means).means == tuple(map(Fraction, means.split(",")))


@given(st.text() | st.text("0123456789e-+./^*_ na"))
def test_any_text_is_read_or_refused(text):
    try:
        number = exact_number(text, "x")
    except InputError:
        return
    assert exact_number(spelt(number), "x") == number


REFUSALS = [
    (lambda: Bandit.gaussian(""), "at least one arm"),
    (lambda: Bandit.gaussian(3), "list of numbers"),
    (lambda: Bandit.gaussian({0: 0.5, 1: 0.2}), "list of numbers"),
    (lambda: Bandit.gaussian("0,,1"), "mean of arm 1"),
    (lambda: Bandit.gaussian([0], "0,5"), "sigma '0,5' may have decimal commas"),
    (lambda: exact(TWO, "1,000", 1), "horizon '1,000' may have a decimal mark or a thousands separator"),
    (lambda: simulate(TWO, 10, 1, runs="10.000"), "runs '10.000' may have a decimal mark"),
    (lambda: audit(print, reward_range="-1,000"), "reward range '-1,000' may have decimal commas"),
    (lambda: audit(print, timeout="0,5"), "timeout '0,5' may have decimal commas"),
    (lambda: Bandit.gaussian([0, math.nan]), "finite"),
    (lambda: Bandit.gaussian("inf"), "finite"),
    (lambda: Bandit.gaussian("1/0"), "finite"),
    (lambda: Bandit.gaussian([True]), "must be a number"),
    (lambda: Bandit.gaussian("1e999999999"), "past the limits"),
    (lambda: Bandit.gaussian([10**5000]), "past the limits"),
    (lambda: Bandit.gaussian("0." + "1" * 5000), "longer than the limit"),
    (lambda: Bandit.gaussian(range(10**12)), "limit of 1000 arms"),
    (lambda: Bandit.gaussian([0], 0), "sigma must be positive"),
    (lambda: Bandit.uniform([0], -1), "width must be positive"),
    (lambda: Bandit.bernoulli("0.5,1.01"), "arm 1 has 1.01"),
    (lambda: Bandit.custom([0], None), "sampler"),
    (lambda: exact([0, 1], 10, 1), "must be a Bandit"),
    (lambda: simulate([0, 1], 10, 1), "must be a Bandit"),
    (lambda: exact(TWO, 10, 6), "explore can be at most 5"),
    (lambda: exact(TWO, 10, 0), "explore must be at least 1"),
    (lambda: exact(TWO, 10.5, 1), "whole number"),
    (lambda: exact(TWO, "10⁶", 1), "horizon must be a number"),
    (lambda: exact(TWO, 1, 1), "too short"),
    (lambda: exact(TWO, 10**18 + 1, 1), "horizon is past the limit"),
    (lambda: exact(TWO, 10, 1, ties="last"), "random or first"),
    (lambda: exact(TWO, 10, 1, digits=1001), "digits is past the limit"),
    (lambda: exact(Bandit.gaussian(range(500)), 1000, 1), "500 arms can have 40 digits"),
    (lambda: exact(COINS, 10**18, 10**10), "4,000,000,000 pulls"),
    (lambda: exact(Bandit.uniform([0, 1]), 10, 1), "can only be simulated"),
    (lambda: simulate(TWO, 10, 1, runs=0), "runs must be at least 1"),
    (lambda: simulate(TWO, 10, 1, seed=-1), "seed"),
    (lambda: simulate(TWO, 10, 1, workers=0), "workers"),
    (lambda: simulate(TWO, 10, 1, false_alarm_rate=1), "false_alarm_rate"),
    (lambda: simulate(COINS, 10**18, 10**13), "limited to 1,000,000,000,000 pulls"),
    (lambda: simulate(Bandit.uniform([0, 1]), 10, 1, engine="means"), 'use "rewards"'),
    (lambda: best_explore(Bandit.gaussian(range(101)), 1000), "limited to 100 arms"),
    (lambda: best_explore(Bandit.bernoulli("0.5,0.50001"), 10**18), "too close"),
    (lambda: best_explore(Bandit.bernoulli("0.5,0.50001,0.5"), 10**18), "too close"),
    (lambda: MeanTail(TWO, 5, -1), "epsilon"),
    (lambda: MeanTail(TWO, 5, 1, arm=2), "from 0 to 1"),
    (lambda: Misorder(TWO, 5, arm=0), "is the best arm"),
    (lambda: ETC(0), "explore"),
    (lambda: UCB(sigma=0), "sigma"),
]


@pytest.mark.parametrize(("call", "message"), REFUSALS, ids=[message for _, message in REFUSALS])
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize("value", [TWO, exact(TWO, 10, 1), simulate(TWO, 10, 1, runs=9), Misorder(TWO, 5, arm=1)])
def test_values_are_frozen_hashable_and_show_in_jupyter(value):
    assert {pickle.loads(pickle.dumps(value))} == {value}
    with pytest.raises(dataclasses.FrozenInstanceError):
        setattr(value, dataclasses.fields(value)[0].name, None)
    shown = []
    value._repr_pretty_(type("Printer", (), {"text": shown.append}), False)
    assert shown == [str(value)] and str(value) != repr(value)
