import re
import shlex
from dataclasses import replace

import pytest

from proofs import library as theorems
from proofs.axioms import AXIOMS
from proofs.crosscheck.results import Check
from proofs.reporting.contents import Contents
from proofs.reporting.entries import Chapter, Entry
from proofs.reporting.page import HEADLINES, render
from tests import commands
from tests.report.reading import Page, targets, words
from tests.sharing import PROVES_THE_LIBRARY, in_this_process

pytestmark = PROVES_THE_LIBRARY


def rendered(contents, folder):
    (folder / "index.html").write_text(render(contents, "failed"), encoding="utf-8")
    return Page(folder / "index.html")


def fold(card, kind):
    return card.find(f".//details[@class='{kind}']")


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
    assert re.findall(r"url\((.{15})", words(page.root.find(".//style"))) == ["data:font/woff2"]


def test_the_font_comes_with_its_licence(page):
    assert "GUST Font License" in words(page.root.find(".//footer"))


def test_the_contents_list_every_entry_under_its_topic(page):
    groups = {words(group.find("a")): targets(group) for group in page.root.findall(".//nav/ul/li")}
    assert "mean_upper_tail" in groups["Concentration"]
    assert "hunch" in groups["New results"]
    assert {card.get("id") for card in page.root.iter("article")} - {None} <= set(targets(page.root.find(".//nav")))


def test_no_two_cards_share_a_title_and_citations_use_it(page):
    titles = {card.get("id"): words(card.find("h4//b")) for card in page.root.findall(".//article/h4/span/b/../../..")}
    assert len(set(titles.values())) == len(titles)
    assert [titles[name] for name in ("mean_upper_tail", "mean_lower_tail", "etc_regret", "after_markov")] == [
        *("Corollary 5.5 (upper)", "Corollary 5.5 (lower)", "Theorem 2.2", "Theorem 2.2 (mixed.py)")
    ]
    assert "by Theorem 2.1" in words(page.by_id["mean_upper_tail"].find(".//ol"))


def test_used_by_is_the_converse_of_uses(page):
    users = {name for name, card in page.by_id.items() if "subgaussian_tail" in card.get("data-uses", "").split()}
    assert "mean_upper_tail" in users
    assert set(targets(fold(page.by_id["subgaussian_tail"], "users"))) == users
    assert "etc_regret" in targets(fold(page.by_id["ETC"], "users"))


def test_a_lemma_shows_its_statement_and_keeps_its_hint_in_the_proof(page):
    card, hint = page.by_id["two_errors"], " ".join(theorems.two_errors.doc.split())
    assert card.find("dl/dd[@class='claim']//math") is not None
    assert [part for part in card if hint in words(part)] == [fold(card, "proof")]


def test_every_built_in_word_of_the_library_is_explained(library, page):
    used = {word for topic in library.topics for entry in topic.entries for word in entry.notation}
    explained = {term for line in page.by_id["s.guide"].iter("dt") for term in words(line).split(", ")}
    assert (used | {"Φ", "HasDerivative"}) - explained <= {"e", "exp", "max", "min", "ℤ"}
    assert "n.Integrable" in targets(page.by_id["markov"])
    assert "n.LambertW" in targets(page.by_id["etc_optimal_m_lambert"])


def test_a_theorem_says_what_it_trusts_and_how_to_check_it_in_coq(page):
    trust = fold(page.by_id["markov"], "trust")
    assert words(trust.find("summary")) == f"Trusts the kernel, {len(theorems.markov.axioms)} axioms and no solver"
    assert set(targets(trust)) == {*theorems.markov.axioms, "s.coq"}
    assert words(trust).endswith("banditproof verify --only markov --coq DIR")
    assert "This report did not run Coq" in words(page.by_id["s.axioms"])


def test_a_theorems_command_exports_it(page, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    _, *arguments = shlex.split(words(page.by_id["markov"].find(".//code[@class='command']")))
    with in_this_process():
        assert commands.run(capsys, *arguments)[0] == 0
    assert "Theorem markov :" in (tmp_path / "DIR" / "Statements.v").read_text(encoding="utf-8")


def test_a_users_theorem_names_its_solver_and_its_file(tmp_path):
    entry = Entry("mine.markov", "proved", oracles=("z3",))
    page = rendered(Contents([Chapter("my notes.py", "", [entry])], [], []), tmp_path)
    trust = words(fold(page.by_id["markov"], "trust"))
    assert trust.startswith("Trusts the kernel, no axiom and the solver z3")
    assert trust.endswith("banditproof verify 'my notes.py' --only markov --coq DIR")


def test_every_column_of_a_table_is_explained(page, mixed):
    for table in mixed.page.parent.glob("*.csv"):
        terms = page.by_id[f"f.{table.stem}"].find(".//dl")
        assert [*map(words, terms.iter("dt"))] == table.read_text(encoding="utf-8").splitlines()[0].split(",")
        assert all(map(words, terms.iter("dd")))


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
    assert fold(card, "trust") is None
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
    assert [element.tag for element in page.root.iter() if element.tag in ("script", "iframe", "object")] == ["script"]
    assert len(page.root.findall(".//img")) == len(page.root.findall(".//figure"))


def test_a_users_name_hides_the_librarys_only_in_that_file(page):
    assert "markov-2" in targets(page.by_id["after_markov"])
    assert "markov" not in targets(page.by_id["after_markov"])
    in_the_library = [target for name, part in page.by_id.items() if "s.area" in name for target in targets(part)]
    assert "markov" in in_the_library
    assert "markov-2" not in in_the_library


def test_a_failed_library_theorem_is_marked_wherever_it_is_named(library, tmp_path):
    def failed(entry):
        return replace(entry, status="failed", message="no") if entry.name == "etc_regret" else entry

    topics = [replace(topic, entries=[*map(failed, topic.entries)]) for topic in library.topics]
    page = rendered(replace(library, topics=topics), tmp_path)
    assert "Every theorem is proved" not in words(page.root)
    assert words(page.by_id["s.main"].find("article/h3")).endswith("not proved")
    assert "Theorem 2.2 not proved" in words(page.by_id["f.regret-against-gap"])
    assert "Theorem 2.2 not proved etc_regret " in words(page.by_id["s.graph"])


def test_a_failed_cross_check_overrides_the_proof(tmp_path):
    entry = Entry("doubtful", "proved", checks=(Check("doubtful: exact value within bound", False, "3 > 2"),))
    page = rendered(Contents([Chapter("mine.py", "", [entry])], [], []), tmp_path)
    assert words(page.by_id["doubtful"].find("h4")).endswith("fails a cross-check")
    assert "3 > 2" in words(page.by_id["doubtful"])
    assert "doubtful" in targets(page.root.find(".//header"))
