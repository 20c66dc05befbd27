"""Coq accepts what is written, and refuses it once it is spoiled."""

import re

import pytest

from proofs import check_file, library, verify
from proofs.axioms import AXIOMS
from proofs.certifying.facts import certified
from proofs.coq import project as projects
from proofs.coq.exporting import Sentence, Wanted, closed, export
from proofs.coq.pieces import Topic
from proofs.kernel import rules
from proofs.kernel.sorts import BOOL, INT, OUTCOME, REAL
from proofs.kernel.terms import ABS, EQ, IF, IMPLIES, LE, LT, MAX, MIN, NOT, OR, POW, Lambda, Var, forall
from proofs.language.constants import FLOOR, PRODUCT, SUM
from proofs.oracle.solver import derived
from tests.commands import ROOT

pytestmark = [pytest.mark.coq, pytest.mark.xdist_group("coq")]

STANDARD_AXIOMS = {
    "sig_forall_dec",
    "sig_not_dec",
    "functional_extensionality_dep",
    "propositional_extensionality",
    "classic",
    "constructive_definite_description",
}
CLAIMS = [
    "e^x >= 1 + x",
    "log(1 + x) >= 2x/(2 + x) given x >= 0",
    "sum(t, t=1..n) = n(n + 1)/2 given n >= 0 and n in Z",
    "sum(1/t^2, t=1..oo) <= 2",
    "Phi(-x) <= exp(-x^2/2) given x >= 0",
    "kl(p, q) >= 2(p - q)^2 given 0 < p < 1 and 0 < q < 1",
    "pi < 22/7",
    "W(x) <= x given x >= 0",
    "floor(x) <= ceil(x)",
    "T(n) <= T(m) given n = m",
    "max(a, b) + min(a, b) = a + b given not (a > 3 and 1/b > 2)",
    "sqrt(x y) <= (x + y)/2 given x >= 0 and y >= 0",
]


def theorems(project):
    return re.findall(r"^Theorem (\S+)", project.read("Statements.v"), re.MULTILINE)


def assumptions(project, module, names):
    """Of all these together, since Coq walks the whole library for each question."""
    pairs = "".join(f"(let _ := @{name} in " for name in names)
    script = f"Definition all := {pairs}tt{')' * len(names)}. Print Assumptions all."
    is_accepted, output = project.ask(f"From Banditproof Require Import {module}. {script}")
    assert is_accepted, output
    return {name.rpartition(".")[2] for name in re.findall(r"^(?!Axioms:)([\w.']+)", output, re.MULTILINE)}


@pytest.fixture(scope="module")
def whole(new_project):
    project = new_project()
    project.found = verify(coq=project.folder)
    assert project.found.ok
    assert project.make() == ""
    return project


def test_the_whole_library_keeps_its_names(whole):
    assert theorems(whole) == [theorem.name for theorem in whole.found.theorems]
    assert {"etc_regret", "moss_regret", "minimax_lower_bound"} <= {*theorems(whole)} & {*library.__all__}


def test_every_theorem_rests_on_the_standard_axioms_alone(whole):
    guards = re.findall(r"^Lemma (\S+)", whole.read("Definedness.v"), re.MULTILINE)
    assert len(guards) > 100
    assert assumptions(whole, "Statements Definedness", [*theorems(whole), *guards]) == STANDARD_AXIOMS


def test_nothing_is_assumed_or_admitted(whole):
    words = r"\b(Axioms?|Parameters?|Conjectures?|Hypothes[ie]s|Variables?|Admitted|admit|Abort|Unset)\b"
    assert [file.name for file in whole.folder.glob("*.v") if re.search(words, whole.read(file.name))] == []


def test_the_worked_instance_yields_a_number(whole):
    assert re.search(r"Regret .* <= \d", whole.read("Example.v"))
    assert (
        assumptions(whole, "Example", re.findall(r"^Theorem (\w+)", whole.read("Example.v"), re.M)) <= STANDARD_AXIOMS
    )


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("etc_regret", "(1 / 4)", "(1 / 2)"),
        ("etc_regret", "  1 <= m ->\n", ""),
        ("pinsker", "2", "3"),
        ("minimax_lower_bound", "27", "26"),
    ],
)
def test_a_spoiled_statement_is_refused(whole, name, old, new):
    source = whole.read("Statements.v")
    head = source[: source.index("(** *")]
    statement = re.search(rf"^Theorem {name} .*?Qed\.", source, re.MULTILINE | re.DOTALL)[0]
    assert whole.ask(head + statement)[0]
    is_accepted, output = whole.ask(head + statement.replace(old, new, 1))
    assert not is_accepted
    assert "while it is expected to have type" in " ".join(output.split())


def test_a_users_file_is_accepted(project):
    assert verify(ROOT / "examples" / "my_bound.py", coq=project.folder).ok
    assert (project.make(), theorems(project)) == ("", ["etc_rational"])


def test_claims_are_accepted(project, tmp_path):
    (file := tmp_path / "claims.txt").write_text("\n".join(CLAIMS))
    assert check_file(file, timeout=300, coq=project.folder).ok
    assert (project.make(), len(theorems(project))) == ("", len(CLAIMS))


def test_awkward_names_and_prose_stay_what_they_are(project):
    """Twice, so that each name is met again in another process."""
    (copy := project.folder / "again.py").write_bytes((ROOT / "tests" / "coq" / "awkward.py").read_bytes())
    assert verify(ROOT / "tests" / "coq" / "awkward.py", copy, coq=project.folder).ok
    assert project.make() == ""
    assert theorems(project)[:6] == ["forall_", "exp_", "théorème", "twice", "step", "forall_'2"]
    assert project.ask("From Banditproof Require Import Definitions Statements. Check twice. Fail Check leaked.")[0]


def written(project, facts):
    sentences = {name: Sentence("", [], fact.claim, closed([], certified(fact))) for name, fact in facts.items()}
    wanted = [Wanted(name, Topic(0, "Proofs", ""), sentence, []) for name, sentence in sentences.items()]
    projects.write(projects.folder_for(project.folder), [export(wanted, {}, {})])


def test_each_axiom_is_proved_as_the_kernel_states_it(project):
    written(project, {f"kernel_{name}": fact for name, fact in AXIOMS.items()})
    assert (project.make(), len(theorems(project))) == ("", len(AXIOMS))


def test_records_that_the_library_does_not_have_are_accepted(project):
    x, n, j, omega, other = Var("x"), Var("n", INT), Var("j", INT), Var("omega", OUTCOME), Var("other", OUTCOME)
    f, g, h = (Var(name, INT.of(INT, REAL)) for name in "fgh")
    X, mu, p, Q = Var("X", REAL.of(OUTCOME)), Var("mu", REAL.of(INT)), Var("p", BOOL), Var("Q", BOOL.of(INT))
    of_integers, of_truth = Var("F", INT.of(f.sort)), Var("G", BOOL.of(BOOL))
    whole = MAX(ABS(n), POW(n - 2, 3)) * MIN(FLOOR(-x), IF(LT(x, n), 1, -n)) + PRODUCT(
        n, Lambda(j, SUM(j, Lambda(n, n)))
    )

    def without(variable):
        """A proof that mentions a variable, of a statement that does not."""
        same = derived(EQ(variable, variable))
        return rules.modus_ponens(rules.discharge(same.claim, derived(LE(0, 1))), same)

    deep = derived(LE(x, x))
    for _ in range(2000):
        deep = rules.specialise(rules.generalise(x, deep), x)
    facts = {
        "functions": derived(IMPLIES(EQ(f, g), IMPLIES(EQ(h, g), EQ(of_integers(f), of_integers(h))))),
        "outcomes": derived(IMPLIES(EQ(omega, other), EQ(X(other), X(omega)))),
        "truths": derived(EQ(of_truth(p), of_truth(NOT(NOT(p))))),
        "quantifiers": derived(IMPLIES(EQ(Q, Lambda(j, p)), EQ(forall([j], Q(j)), forall([j], p)))),
        "predicates": rules.extensionality(j, derived(EQ(Q(j), NOT(NOT(Q(j)))))),
        "nested": rules.extensionality(j, rules.extensionality(x, derived(EQ(f(j, x), f(j + 0, x))))),
        "integers": rules.specialise(rules.generalise(j, derived(OR(LE(j, 0), LE(mu(j) + 1, mu(j) + j)))), whole),
        "long": derived(LT(10**400, 10**400 + 1)),
        "deep": deep,
        **{f"without_{variable.name}": without(variable) for variable in (x, n, omega, p, X, f)},
    }
    written(project, facts)
    assert project.make() == ""


@pytest.mark.parametrize(
    ("step", "is_valid"),
    [
        ("Cancels (Plus (Square (Unknown 0)) (Fails square))", True),
        ("Cancels (Plus (Weight 1) (Fails square))", False),
        ("Resolvent [Le (Whole 0) square]", False),
    ],
)
def test_the_checker_wants_a_true_certificate(prelude, step, is_valid):
    script = f"""From Banditproof Require Import Language Certificates.
        Definition square := Mul (Unknown 0) (Unknown 0).
        Compute check [] (Le (Whole 0) square) [{step}]."""
    assert f"= {str(is_valid).lower()}" in prelude.ask(script)[1]
