"""The real command's page on a user's file, opened by file:// in browsers that have no maths font."""

import json
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import pytest

from tests.report import browsers
from tests.report.browsers import DOWN, ENTER, ESCAPE
from tests.report.reading import MIXED, Page

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("browser")]

LAPTOP, PHONE = 1280, 375


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    out = tmp_path_factory.mktemp("report")
    command = [sys.executable, "-m", "proofs", "report", MIXED, "--out", out, "--json"]
    run = subprocess.run(command, capture_output=True, timeout=900)
    assert run.returncode == 1, run.stderr
    return Path(json.loads(run.stdout)["page"])


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, tmp_path_factory):
    environment = browsers.without_maths_fonts(tmp_path_factory.mktemp("fonts"))
    with browsers.started(request.param, tmp_path_factory.mktemp("profile"), environment) as started:
        yield started


def root_spans_its_fraction(browser, anchor):
    browser.ask(f"location.hash = '{anchor}'")
    rows = browser.ink(*browser.ask(f"besideTheDenominator('{anchor}')")).any(axis=1)
    return rows.mean() > 0.8


def test_the_font_has_every_symbol_of_the_formulas(written):
    from fontTools.ttLib import TTFont

    with (files("proofs.reporting") / "font" / "math.woff2").open("rb") as file:
        font = TTFont(file)
    symbols = {symbol for math in Page(written).root.iter("math") for symbol in "".join(math.itertext())}
    assert "MATH" in font
    assert symbols - set(map(chr, font.getBestCmap())) == set()


def test_a_root_spans_its_fraction(browser, written):
    browser.open(written, LAPTOP)
    anchors = ("#two_errors", "#upper_bound", "#confidence_interval")
    assert all(root_spans_its_fraction(browser, anchor) for anchor in anchors)
    if "Chrome" in browser.ask("navigator.userAgent"):  # Firefox would stretch the sign of a text font.
        # Without the page's own font, both measurements must notice.
        browser.ask("every('math').forEach((math) => (math.style.fontFamily = 'math'))")
        assert not any(root_spans_its_fraction(browser, anchor) for anchor in anchors)
        assert any(browser.ask("shortFences('#etc_tuned_regret')"))


@pytest.mark.parametrize("width", [LAPTOP, PHONE])
def test_everything_fits_when_it_is_all_unfolded(browser, written, width):
    browser.open(written, width)
    seen = browser.ask("layout()")
    assert seen["overflow"] == 0
    assert seen["fractions"] > 100
    assert seen["unstacked"] == seen["invisible"] == seen["blank"] == seen["clipped"] == []
    assert set(seen["shortFences"]) == {False}
    assert seen["loaded"] == seen["complaints"] == []
    # A fraction or a root that is too wide cannot be broken, and scrolls by itself.
    assert "too_wide" in seen["scrolling"]
    assert len(seen["scrolling"]) <= {LAPTOP: 0.002, PHONE: 0.05}[width] * seen["formulas"], seen["scrolling"]


def test_what_is_not_proved_is_seen_to_be_so(browser, written):
    browser.open(written, LAPTOP)
    assert browser.ask("inView(one('.verdict.bad')) && one('.verdict').innerText").startswith("Not everything holds")
    for name, badge in {"wrong": "not proved", "hunch": "open conjecture", "free_commitment": "refuted"}.items():
        assert badge in browser.ask(f"one(`nav [href='#{name}'] + .badge`).innerText")
        browser.click(f"nav [href='#{name}']")
        assert badge in browser.ask(f"inView(one('#{name} h4')) && one('#{name} h4 .badge').innerText")
        assert browser.ask(f"getComputedStyle(one('#{name}')).borderTopStyle") == "dashed"
    assert "false at m = " in browser.ask("one('#free_commitment').innerText")


def test_a_proof_reached_by_a_link_is_open_and_can_be_folded(browser, written):
    browser.open(written, LAPTOP, "#two_errors")
    state = "[inView(one('#two_errors h4')), one('#two_errors .proof').open, shown('#two_errors .steps').length]"
    assert browser.ask(state) == [True, True, 1]
    browser.click("#two_errors .proof > summary")
    assert browser.ask(state) == [True, False, 0]


def test_the_filter_finds_labels_names_and_words_however_they_are_typed(browser, written):
    browser.open(written, LAPTOP, "#s.axioms")

    def found(typed):
        browser.ask("document.activeElement.blur()")
        browser.press("/" + typed)
        return browser.ask("shown('nav li li a').map((link) => link.hash.slice(1))")

    assert found("corollary  5.5") == ["mean_upper_tail", "mean_lower_tail"]
    assert found("AZUMA-hoeffding inequality") == ["azuma_hoeffding"]
    assert found("Ville’s") == ["ville"]
    assert found("tie rule will do")  # Only docstrings have it.
    assert found("nonesuch") == []
    assert found("two_errors" + ENTER) == ["two_errors"]
    assert browser.ask("inView(one('#two_errors h4'))")


def test_on_a_phone_the_contents_open_from_anywhere_and_close_behind_a_link(browser, written):
    browser.open(written, PHONE, "#s.axioms")
    assert not browser.ask("inView(one('nav'))")
    browser.click(".menu")
    browser.click("nav [href='#mean_lower_tail']")
    assert browser.ask("[inView(one('nav')), inView(one('#mean_lower_tail h4'))]") == [False, True]


def test_choosing_a_result_in_the_graph_highlights_all_that_it_rests_on(browser, written):
    browser.open(written, PHONE, "#s.graph")
    lit = "every('.graph > .lit').map((row) => row.dataset.for)"
    browser.click(".graph [data-for=mean_upper_tail] label")
    assert browser.ask(lit) == ["markov", "subgaussian_tail", "subgaussian_sum", "mean_upper_tail"]
    browser.press(DOWN)
    assert browser.ask(lit)[-1] == "mean_lower_tail"
    browser.click(".chosen summary")
    assert "mean_subgaussian" in browser.ask("one('.chosen').innerText")
    browser.press(ESCAPE)
    assert browser.ask(lit) == []
    browser.click(".graph [data-for=wrong] label")
    assert "Too good is not proved" in browser.ask("one('.chosen').innerText")
    assert browser.ask("complaints") == []
