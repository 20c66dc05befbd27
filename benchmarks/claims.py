"""How many labelled claims `check` settles, beside z3, cvc5 and sympy on the same claims.

    python benchmarks/claims.py [FILE.jsonl] [--alone] [--timeout 10] [--rival-timeout 2]

The rivals are asked only whether the claim can fail, and not whether its terms are defined.
"""

import argparse
import json
import multiprocessing
import statistics
import time
from collections import Counter
from pathlib import Path

from proofs import check
from proofs.kernel.sorts import INT
from proofs.kernel.terms import NOT, Number, Var
from proofs.language.parsing import parse_claim
from proofs.language.structure import arguments, head_of, is_defined, unfolded
from proofs.language.to_sympy import to_sympy

CASES = Path(__file__).parents[1] / "tests" / "cases" / "claims.jsonl"

# What each solver is told. z3 has no exp or log, and neither has Φ or W: those stay uninterpreted.
SHARED = """
(define-fun f_inv ((x Real)) Real (/ 1.0 x))
(define-fun f_floor ((x Real)) Real (to_real (to_int x)))
(define-fun f_abs ((x Real)) Real (ite (< x 0.0) (- x) x))
(define-fun f_max ((x Real) (y Real)) Real (ite (< x y) y x))
(define-fun f_min ((x Real) (y Real)) Real (ite (< x y) x y))
(declare-fun f_log (Real) Real) (declare-fun f_Phi (Real) Real) (declare-fun f_LambertW (Real) Real)
"""
Z3 = "(define-fun f_sqrt ((x Real)) Real (^ x 0.5)) (declare-fun f_exp (Real) Real) (define-const f_pi Real pi)"
CVC5 = """(set-logic ALL) (define-fun f_sqrt ((x Real)) Real (sqrt x)) (define-fun f_exp ((x Real)) Real (exp x))
(define-const f_pi Real real.pi)"""
BUILT_IN = {name: name for name in ("+", "*", "<=", "<", "=", "and", "or", "=>", "not")} | {"if": "ite"}


def smt(term, facts):
    """A term in SMT-LIB. `facts` gets the equation that defines each logarithm and each W."""
    if isinstance(term, Number):
        size = f"(/ {abs(term.value.numerator)}.0 {term.value.denominator}.0)"
        return f"(- {size})" if term.value < 0 else size
    if isinstance(term, Var):
        return f"(to_real |v_{term.name}|)" if term.sort == INT else f"|v_{term.name}|"
    if is_defined(term):
        return smt(unfolded(term), facts)
    name, args = head_of(term).name, [smt(arg, facts) for arg in arguments(term)]
    if name == "^":
        return f"(* 1.0 1.0 {' '.join([args[0]] * int(term.args[1].value))})"
    text = f"({BUILT_IN.get(name, f'f_{name}')} {' '.join(args)})" if args else f"f_{name}"
    if name == "log":
        facts.append(f"(=> (< 0.0 {args[0]}) (= (f_exp {text}) {args[0]}))")
    if name == "LambertW":
        facts.append(f"(=> (<= 0.0 {args[0]}) (= (* {text} (f_exp {text})) {args[0]}))")
    return text


def script(claim, prelude):
    facts = []
    formulas = [smt(term, facts) for term in (NOT(claim.statement.term), *(given.term for given in claim.givens))]
    declarations = [f"(declare-const |v_{v.name}| {'Int' if v.sort == INT else 'Real'})" for v in claim.variables]
    return "\n".join([prelude, SHARED, *declarations, *(f"(assert {each})" for each in (*formulas, *facts))])


def status_of(answer, text, uninterpreted):
    """A model refutes nothing if it chooses the meaning of a function."""
    is_abstract = any(f"(f_{name} " in text.partition("(assert")[2] for name in uninterpreted)
    return "proved" if answer == "unsat" else "refuted" if answer == "sat" and not is_abstract else "unknown"


def ask_z3(claim):
    import z3

    solver, text = z3.Solver(), script(claim, Z3)
    solver.from_string(text)
    return status_of(str(solver.check()), text, ["exp", "log", "Phi", "LambertW"])


def ask_cvc5(claim):
    import cvc5

    solver, text = cvc5.Solver(cvc5.TermManager()), script(claim, CVC5)
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text, "claim")
    while not (command := parser.nextCommand()).isNull():
        if error := command.invoke(solver, parser.getSymbolManager()).strip():
            raise ValueError(error)
    return status_of(str(solver.checkSat()), text, ["Phi", "LambertW"])


def ask_sympy(claim):
    """Simplification under the signs that the givens state, then `ask`, then `solveset` for one real variable."""
    import sympy

    plain = {to_sympy(v): sympy.Symbol(v.name, real=True, integer=v.sort == INT or None) for v in claim.variables}
    goal, *givens = (to_sympy(part.term).xreplace(plain).doit() for part in (claim.statement, *claim.givens))
    signed = {}
    for symbol in plain.values():
        bounds = [given.as_set() for given in givens if given.free_symbols == {symbol}]
        lowest = sympy.Intersection(sympy.Reals, *bounds).inf
        if lowest >= 0:
            sign = "nonnegative" if all(0 in bound for bound in bounds) else "positive"
            signed[symbol] = sympy.Symbol(symbol.name, **symbol.assumptions0 | {sign: True})
    answer = sympy.simplify(goal.xreplace(signed))
    if answer not in (sympy.true, sympy.false) and len(plain) == 1 and claim.variables[0].sort != INT:
        region = sympy.Intersection(sympy.Reals, *(given.as_set() for given in givens))
        answer = sympy.solveset(~goal, *plain.values(), region).is_empty
    elif answer not in (sympy.true, sympy.false):
        answer = sympy.ask(goal, sympy.And(*givens))
    return "unknown" if answer is None else "proved" if answer else "refuted"


RIVALS = {"z3": ask_z3, "cvc5": ask_cvc5, "sympy": ask_sympy}


def answer_in_child(rival, case, pipe):
    try:
        pipe.send(RIVALS[rival](parse_claim(case["claim"], case["given"], case["integers"])))
    except Exception as error:
        pipe.send(f"gave up with {type(error).__name__}")


def ask_rival(rival, case, seconds):
    """In a process that is killed at the limit, which the solvers themselves overrun."""
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    process = context.Process(target=answer_in_child, args=(rival, case, theirs))
    process.start()
    try:
        return ours.recv() if ours.poll(seconds) else "unknown"
    finally:
        process.kill()
        process.join()


def measure(name, cases, ask):
    """Prints one row, and returns each claim's status."""
    statuses, seconds = [], []
    for case in cases:
        start = time.perf_counter()
        statuses.append(ask(case))
        seconds.append(time.perf_counter() - start)
    counts = Counter((case["truth"], status) for case, status in zip(cases, statuses, strict=True))
    true = sum(case["truth"] for case in cases)
    wrong = sum(counts[True, status] for status in ("refuted", "undefined", "vacuous"))
    wrong += counts[False, "proved"] + counts[False, "vacuous"]
    errors = sum(status.startswith("gave up") for status in statuses)
    print(
        f"{name:12}{counts[True, 'proved']:6}/{true:<4}{counts[False, 'refuted']:6}/{len(cases) - true:<4}"
        f"{wrong:6}{errors:8}{statistics.median(seconds):10.3f}{max(seconds):10.2f}",
        flush=True,
    )
    return statuses


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", nargs="?", type=Path, default=CASES)
    parser.add_argument("--alone", action="store_true", help="skip z3, cvc5 and sympy")
    parser.add_argument("--timeout", type=float, default=10)
    parser.add_argument("--rival-timeout", type=float, default=2)
    options = parser.parse_args()
    cases = [json.loads(line) for line in options.file.read_text(encoding="utf-8").splitlines()]

    check("exp(x) > 0")  # Start-up is not counted.
    print(f"{'':12}{'proved':>9}{'refuted':>11}{'wrong':>8}{'errors':>8}{'median s':>10}{'most s':>10}")
    statuses = measure(
        "banditproof", cases, lambda case: check(case["claim"], case["given"], case["integers"], options.timeout).status
    )
    for rival in () if options.alone else RIVALS:
        RIVALS[rival](parse_claim("x^2 >= 0"))  # Before the fork, so that imports are not timed.
        measure(rival, cases, lambda case, rival=rival: ask_rival(rival, case, options.rival_timeout))
    for case, status in zip(cases, statuses, strict=True):
        if status != ("proved" if case["truth"] else "refuted"):
            print(f"{status}: {case['id']}, which is {str(case['truth']).lower()}")


if __name__ == "__main__":
    main()
