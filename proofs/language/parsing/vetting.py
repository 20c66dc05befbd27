"""What only a whole claim shows to be wrong with its sums, or with its use of kl and the like."""

from dataclasses import replace

from proofs.kernel.sorts import INT, REAL
from proofs.kernel.terms import EQ, Term, Var
from proofs.language.functions import function_of
from proofs.language.parsing.limits import ReadingError
from proofs.language.parsing.statements import Claim
from proofs.language.printing import text
from proofs.language.ranges import INFINITY, index_names, ranges
from proofs.language.series import provisos
from proofs.language.structure import arguments, head_of, variables


def with_sums_checked(claim: Claim) -> Claim:
    """The claim, with remarks on how its sums are read."""
    formula, givens = claim.statement.term, [given.term for given in claim.givens]
    if provisos(formula) is None or INFINITY in variables(givens):
        raise ReadingError(
            "a series can be checked only through its partial sums, so only as `series ≤ bound` in the claim, where it "
            "may be scaled or added to: otherwise write a sum up to n, or up to a number"
        )
    for term in ranges([formula, *givens]):
        _check_limits(term)
    indices = {name for term in (formula, *givens) for name in index_names(term)}
    remarks = ["A series of nonnegative terms is read as each of its partial sums."] * (INFINITY in formula.free)
    for variable in (variable for variable in claim.variables if variable.name in indices):
        _check_shadowed(variable, formula, givens)
        remarks.append(f"The variable {text(variable)} is not the index of that name.")
    return replace(claim, remarks=(*claim.remarks, *remarks))


def _check_limits(term: Term) -> None:
    for limit in arguments(term)[:2]:
        if limit.sort != INT and (real := [v for v in variables([limit]) if v.sort == REAL]):
            raise ReadingError(
                f"the limit {text(limit)} must be a whole number: declare {text(real[0])} an integer, or round the "
                "limit with floor or ceil"
            )


def _check_shadowed(variable: Var, formula: Term, givens: list[Term]) -> None:
    """Whoever gives d = 1/t, and sums d over t, hardly means one number d."""
    inside = {v for term in ranges([formula]) for v in arguments(term)[2].free} - {variable}
    for given in givens:
        if head_of(given) is EQ and variable in given.free and not inside.isdisjoint(given.free):
            raise ReadingError(
                f"{text(given)} is not about the index {text(variable)}: put the formula into the sum, or define a "
                f"function such as f({text(variable)}) = …"
            )


def check_not_redefined(claim: Claim) -> None:
    """A given such as kl(a, b) = (a − b)²/2 would be an equation at one point, and leave kl as it is."""
    for given in (given.term for given in claim.givens if head_of(given.term) is EQ):
        call, body = arguments(given)
        function = function_of(head_of(call))
        others = [part.term for part in claim.givens if not (function.calls and head_of(part.term) is EQ)]
        elsewhere = variables(term for term in (claim.statement.term, *others) if term is not given)
        if (function.calls or function.letters) and body.free.difference(elsewhere).issuperset(arguments(call)):
            raise ReadingError(f"{text(call)} has a meaning already: give your own function another name")
