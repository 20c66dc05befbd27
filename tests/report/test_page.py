from dataclasses import replace

import pytest

from proofs import library as theorems
from proofs.axioms import AXIOMS
from proofs.crosscheck.results import Check
from proofs.reporting.entries import Chapter, Entry
from proofs.reporting.page import HEADLINES, render
from tests.report.reading import Page, targets, words
from tests.sharing import PROVES_THE_LIBRARY

pytestmark = PROVES_THE_LIBRARY


def rendered(contents, folder):
    (folder / "index.html").write_text(render(contents, "failed"), encoding="utf-8")
    return Page(folder / "index.html")


def test_the_library_holds(library):
    assert library.problems == []


def test_every_public_name_and_axiom_is_typeset(page):
    for name in [*theorems.__all__, *AXIOMS]:
        assert page.by_id[name].find(".//math") is not None, name


def test_the_headlines_are_theorems_of_the_library(page):
    assert set(HEADLINES) <= set(targets(page.by_id["s.main"]))


def test_a_theorem_shows_its_hypotheses_steps_lemmas_and_axioms(page):
    card = page.by_id["markov"]
    assert card.get("data-status") == "proved"
    assert "random Y" in words(card)
    assert "a>0" in words(card.find(".//dd[@class='given']"))
    assert words(card.find(".//dd[@class='claim']")).startswith("P(Y≥a)≤")
    assert len(card.findall(".//ol/li")) == len(theorems.markov._derivation().steps)
    assert {*theorems.markov.axioms, *theorems.markov._derivation().uses} <= set(targets(card))
    assert {"ETC", "Regret", "etc_regret_sigma"} <= set(targets(page.by_id["etc_regret"]))


def test_an_axiom_shows_which_variables_are_random(page):
    assert words(page.by_id["expectation_linear"]).count("random") == 1
    assert "random" not in words(page.by_id["expectation_constant"])


def test_links_resolve_and_nothing_is_fetched(page, mixed):
    assert len(page.by_id) == sum("id" in element.attrib for element in page.root.iter())
    assert set(targets(page.root)) <= set(page.by_id)
    for element in page.root.iter():
        for address in filter(None, map(element.get, ("href", "src", "srcset"))):
            assert address.startswith(("#", "data:")) or (element.tag == "a" and (mixed.page.parent / address).exists())
    assert "url(" not in words(page.root.find(".//style"))


@pytest.mark.parametrize(
    ("name", "status", "badge", "reason"),
    [
        ("wrong", "failed", "not proved", "No proof exists"),
        ("rests_on_wrong", "failed", "not proved", "rests on wrong"),
        ("rests_on_hunch", "failed", "not proved", "hunch is a conjecture"),
        ("with_a_float", "failed", "not proved", "0.5 is a float"),
        ("hunch", "open", "open conjecture", ""),
        ("free_commitment", "refuted", "refuted conjecture", "false"),
    ],
)
def test_what_is_not_proved_never_looks_it(page, name, status, badge, reason):
    card = page.by_id[name]
    assert card.get("data-status") == status
    assert words(card.find("h4")).endswith(badge)
    assert reason in words(card.find("pre"))
    assert card.find(".//ol") is None
    assert "Axioms" not in words(card)
    assert (name in targets(page.root.find(".//header"))) == (status != "open")


def test_the_verdict_counts_what_failed(page):
    assert "Not everything holds: 6 problems" in words(page.root.find(".//header"))


def test_users_text_stays_text(page):
    shown = words(page.by_id["s.files"])
    for text in (
        '<script>alert("file")</script>',
        '<img src="label"> {{ 6 * 7 }}',
        '</details><link rel="stylesheet" href="doc"> & more',
        "<iframe src='twice'>",
        "<object data='error'>",
    ):
        assert text in shown
    assert not {"script", "iframe", "object"} & {element.tag for element in page.root.iter()}
    assert len(page.root.findall(".//img")) == len(page.root.findall(".//figure"))


def test_a_users_name_hides_the_librarys_only_in_that_file(page):
    assert "markov-2" in targets(page.by_id["after_markov"])
    assert "markov" not in targets(page.by_id["after_markov"])
    assert "markov" in targets(page.by_id["s.lemmas"]) + targets(page.by_id["s.theorems"])
    assert "markov-2" not in targets(page.by_id["s.lemmas"]) + targets(page.by_id["s.theorems"])


def test_a_failed_library_theorem_is_marked_wherever_it_is_named(library, tmp_path):
    def failed(entry):
        return replace(entry, status="failed", message="no") if entry.name == "etc_regret" else entry

    topics = [replace(topic, entries=[*map(failed, topic.entries)]) for topic in library.topics]
    page = rendered(replace(library, topics=topics), tmp_path)
    assert "Every theorem is proved" not in words(page.root)
    assert words(page.by_id["s.main"].find("article/h4")).endswith("not proved")
    assert "Theorem 2.2 not proved" in words(page.by_id["f.regret-against-gap"])
    assert "not proved etc_regret " in words(page.by_id["s.graph"])


def test_a_failed_cross_check_overrides_the_proof(library, tmp_path):
    entry = Entry("doubtful", "proved", checks=(Check("doubtful: exact value within bound", False, "3 > 2"),))
    page = rendered(replace(library, files=[Chapter("mine.py", "", [entry])]), tmp_path)
    assert words(page.by_id["doubtful"].find("h4")).endswith("fails a cross-check")
    assert "3 > 2" in words(page.by_id["doubtful"])
    assert "doubtful" in targets(page.root.find(".//header"))
