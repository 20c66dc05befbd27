import csv
import math
from dataclasses import replace
from decimal import Decimal
from xml.etree.ElementTree import fromstring

import pytest

from proofs.numerics.policy_bounds import THEOREMS
from proofs.reporting.figures import FIGURES
from tests.report.reading import targets
from tests.sharing import PROVES_THE_LIBRARY

pytestmark = PROVES_THE_LIBRARY


def table(mixed, name):
    with (mixed.page.parent / f"{name}.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def normal_tail(x):
    return math.erfc(x / math.sqrt(2)) / 2


@pytest.mark.parametrize("name", FIGURES)
def test_each_figure_is_saved_as_svg_and_pdf(mixed, name):
    assert fromstring((mixed.page.parent / f"{name}.svg").read_bytes()).tag.endswith("svg")
    assert (mixed.page.parent / f"{name}.pdf").read_bytes().startswith(b"%PDF")


def test_regret_against_the_gap_matches_the_closed_forms(mixed):
    rows = table(mixed, "regret-against-gap")
    assert len(rows) == 100
    for row in rows:
        gap, m, exact, low, high = (float(row[key]) for key in ("gap", "textbook_m", "exact", "low", "high"))
        log = math.log(1000 * gap**2 / 4)
        assert m == max(1, math.ceil(4 / gap**2 * log))
        assert exact == pytest.approx(gap * (m + (1000 - 2 * m) * normal_tail(gap * math.sqrt(m / 2))))
        assert float(row["etc_regret"]) == pytest.approx(gap * (m + (1000 - 2 * m) * math.exp(-m * gap**2 / 4)))
        assert float(row["etc_tuned_regret"]) == pytest.approx(min(1000 * gap, gap + 4 / gap * (1 + max(0, log))))
        assert float(row["exact_at_best_m"]) <= exact
        assert low <= exact <= high < low + 3
    assert (rows[9]["gap"], rows[9]["best_m"]) == ("0.1", "141")


def test_regret_against_m_marks_three_choices(mixed):
    rows = table(mixed, "regret-against-m")
    chosen = {row["choice"]: row for row in rows if row["choice"]}
    assert chosen["least regret"] is min(rows, key=lambda row: Decimal(row["exact"]))
    assert chosen["least bound"] is min(rows, key=lambda row: Decimal(row["etc_regret"]))
    best, textbook = chosen["least regret"], chosen["textbook"]
    assert [round(float(best[key]), 2) for key in ("m", "exact", "exact_deviation")] == [246, 44.76, 51.32]
    assert [round(float(textbook[key]), 2) for key in ("m", "exact")] == [644, 66.99]


def test_each_proved_policy_stays_under_its_own_bound(mixed, page):
    last = {row["theorem"]: row for row in table(mixed, "regret-against-time") if row["round"] == "20000"}
    assert set(last) == {"etc_regret", *THEOREMS.values()} <= set(targets(page.by_id["f.regret-against-time"]))
    assert all(0 < float(row["simulated"]) < float(row["bound"]) < 20000 * 0.5 for row in last.values())
    assert float(last["ucb_regret_sigma"]["bound"]) == pytest.approx(3 * 0.5 + 16 * math.log(20000) / 0.5)
    assert float(last["moss_regret"]["bound"]) == pytest.approx(39 * math.sqrt(2 * 20000) + 0.5)


def test_a_bound_below_its_policys_interval_fails_the_report(library):
    [drawing] = [drawing for drawing in library.drawings if drawing.name == "regret-against-time"]
    [problem] = replace(drawing, rows=[drawing.rows[-1]._replace(low=1e4)]).problems
    assert "for MOSS, moss_regret gives 7800.5" in problem


@pytest.mark.parametrize("rewards", ["gaussian", "bernoulli"])
def test_tails_are_simulated_below_1e_100(mixed, rewards):
    last = [row for row in table(mixed, "tail-bound") if row["rewards"] == rewards][-1]
    epsilon, low, exact, high = (float(last[key]) for key in ("epsilon", "low", "exact", "high"))
    heads = sum(math.comb(2500, count) for count in range(round(2500 * (0.5 + epsilon)), 2501))
    assert exact / {"gaussian": normal_tail(100 * epsilon), "bernoulli": heads / 2**2500}[rewards] == pytest.approx(1)
    assert math.log(float(last["mean_upper_tail"])) == pytest.approx(-5000 * epsilon**2)
    assert 0.9 * exact < low <= exact <= high < 1.1 * exact < 1e-100


@pytest.mark.parametrize(("change", "fault"), [({"high": 0.0}, "misses"), ({"etc_regret": Decimal(1)}, "below")])
def test_a_figure_whose_witnesses_disagree_fails_the_report(library, change, fault):
    drawing = library.drawings[0]
    spoilt = replace(drawing, rows=[drawing.rows[0]._replace(**change), *drawing.rows[1:]])
    [problem] = replace(library, topics=[], drawings=[spoilt]).problems
    assert "gap = 0.01" in problem
    assert fault in problem
