"""Substituting into a term gives the very term that is built with the values in place from the start."""

from hypothesis import given, settings
from hypothesis import strategies as st

from proofs.kernel.rules import assume, specialise
from proofs.kernel.sorts import INT
from proofs.kernel.terms import ADD, LE, Lambda, Var, forall, fresh, substitute
from proofs.language.constants import SUM

i, j, f = Var("i", INT), Var("'0", INT), Var("f", INT.of(INT))  # The kernel likes to open lambdas with '0.

shapes = st.recursive(
    st.integers(0, 3),
    lambda parts: st.tuples(st.sampled_from(["add", "sum"]), parts, parts) | st.tuples(st.just("call"), parts),
    max_leaves=8,
)


def build(shape, scope, function):
    match shape:
        case "add", left, right:
            return ADD(build(left, scope, function), build(right, scope, function))
        case "sum", count, body:
            index = fresh(INT)
            return SUM(build(count, scope, function), Lambda(index, build(body, [index, *scope], function)))
        case "call", argument:
            return function(build(argument, scope, function))
    return scope[shape % len(scope)]


@settings(max_examples=150)
@given(shapes, shapes, shapes, shapes)
def test_substitution(shape, first, second, body):
    def function(argument):
        return build(body, [argument, i, j], f)

    values = [build(first, [i, j], f), build(second, [i, j], f)]
    term, index = build(shape, [i, j], f), fresh(INT)
    assert substitute(term, {i: values[0], j: values[1]}) is build(shape, values, f)

    everywhere, expected = assume(forall([i, f, j], LE(term, j))), LE(build(shape, values, function), values[1])
    arguments = values[0], Lambda(index, function(index)), values[1]
    assert specialise(everywhere, *arguments).claim is expected
    assert specialise(specialise(everywhere, arguments[0]), *arguments[1:]).claim is expected
