"""Breaking formulas into lines, and placing the graph."""

from xml.etree.ElementTree import fromstring

from hypothesis import given, settings
from hypothesis import strategies as st

from proofs.axioms import AXIOMS
from proofs.language.printing import mathml
from proofs.reporting.formulas import formula
from proofs.reporting.graph import laid_out, reduced
from proofs.verifying.loading import load_library


def outline(markup):
    """Every element but those that only group, in order, with its text."""
    elements = fromstring(f"<span>{markup}</span>").iter()
    return [(element.tag, element.text) for element in elements if element.tag not in ("span", "math", "mrow")]


def test_breaking_a_formula_changes_no_symbol():
    sources = load_library()
    terms = [axiom.claim for axiom in AXIOMS.values()]
    terms += [theorem._sequent.closed for source in sources for theorem in source.theorems]
    terms += [definition._equation for source in sources for definition in source.definitions]
    broken = [*map(formula, terms)]
    assert [*map(outline, broken)] == [outline(mathml(term)) for term in terms]
    assert sum(pieces.count("<math") > 3 for pieces in broken) > 50


def test_edges_pass_through_hidden_nodes_and_implied_ones_go():
    uses = {"main": ["lemma", "base"], "lemma": ["middle"], "middle": ["base"], "base": []}
    assert reduced(uses, ["base", "middle", "main"]) == {"base": [], "middle": ["base"], "main": ["middle"]}


@settings(max_examples=25)
@given(st.sets(st.tuples(st.sampled_from("abcdefghij"), st.sampled_from("abcdefghij")), max_size=25))
def test_a_node_lies_below_what_it_uses_and_no_lane_runs_through_a_stranger(pairs):
    uses = {node: sorted(used for used, user in pairs if user == node and used < user) for node in "jihgfedcba"}
    graph = laid_out(uses)
    rows = list(graph.lanes)
    assert sorted(rows) == sorted(uses)
    assert set(graph.paths) == {(used, user) for user in uses for used in uses[user]}
    for used, user in graph.paths:
        assert rows.index(used) < rows.index(user)
        assert graph.lanes[used] not in [graph.lanes[node] for node in rows[rows.index(used) + 1 : rows.index(user)]]
