"""For each axiom, a strategy for a model and for values of its variables, in the order that it quantifies them."""

import itertools

from hypothesis import strategies as st

from tests.axioms.model import Model, mp

SPECIAL = [mp.mpf(x) / 4 for x in (0, 4, -4, 3, -2, 8, -12)] + [mp.mpf(-7) / 20]
reals = st.sampled_from(SPECIAL) | st.fractions(-6, 6, max_denominator=12).map(
    lambda x: mp.mpf(x.numerator) / x.denominator
)


def cycle(values):
    return lambda index: values[index % len(values)]


sequences = st.lists(reals, min_size=1, max_size=4).map(cycle)

# Each with its derivative where it has one. The last two have none at 0.
CURVES = [
    (lambda t: t**3 - t, lambda t: 3 * t**2 - 1),
    (mp.exp, mp.exp),
    (lambda t: t / (1 + t**2), lambda t: (1 - t**2) / (1 + t**2) ** 2),
    (abs, mp.sign),
    (lambda t: t + (t > 0), lambda t: 1),
]
curves = st.sampled_from(CURVES)
errors = st.sampled_from([0, 0, 1])


def plainly(*values):
    return st.tuples(st.builds(Model), st.tuples(*values))


@st.composite
def two_curves(draw, *, composed=False):
    x, (f, df), (g, dg) = draw(reals), draw(curves), draw(curves)
    return Model(), (x, df(x) + draw(errors), dg(f(x) if composed else x) + draw(errors), f, g)


@st.composite
def chords(draw):
    """The quantifier over reals must try any kink, and the point at which the slope is the chord's."""
    (f, df), error, a, b = draw(curves), draw(errors), draw(reals), draw(reals)
    points = [mp.mpf(0), *mp.linspace(a, b, 8)]
    if a < b and (f, df) in CURVES[:3]:

        def excess(x):
            return df(x) - (f(b) - f(a)) / (b - a)

        crossings = (
            ends for ends in itertools.pairwise(mp.linspace(a, b, 48)) if excess(ends[0]) * excess(ends[1]) <= 0
        )
        points.append(mp.findroot(excess, next(crossings), solver="anderson", verify=False))
    return Model(reals=points), (f, lambda x: df(x) + error, a, b)


# On the endless space, outcome ω has probability about 1000^−ω, so 2000^ω is not integrable.
ENDLESS = Model([mp.mpf(1000) ** -outcome for outcome in range(16)], endless=True)
spaces = st.just(ENDLESS) | st.lists(st.integers(1, 5), min_size=1, max_size=4).map(Model)


@st.composite
def random_variables(draw):
    bounded, growth = draw(sequences), draw(st.sampled_from([1, 2000]))
    return lambda outcome: (bounded(outcome) + (growth > 1)) * growth**outcome


@st.composite
def dominated_pairs(draw):
    top, share = draw(random_variables()), draw(st.sampled_from([1, 0, mp.mpf(1) / 2, -1, 2]))
    return draw(spaces), (lambda outcome: share * abs(top(outcome)), lambda outcome: abs(top(outcome)))


# These fail at one integer or from some integer on, which may lie beyond those that the model tries.
predicates = st.builds(
    lambda first, length: lambda n: not first <= n < first + length, st.integers(-2, 20), st.sampled_from([1, 100])
)

INSTANCES = {
    **dict.fromkeys(["inverse", "square_root", "exp_tangent", "logarithm", "floor", "lambert_w"], plainly(reals)),
    "exp_of_sum": plainly(reals, reals),
    "induction": plainly(predicates),
    **dict.fromkeys(["sum_recursion", "product_recursion"], plainly(st.integers(-2, 6), sequences)),
    "expectation_constant": st.tuples(spaces, st.tuples(reals)),
    "expectation_linear": st.tuples(spaces, st.tuples(reals, random_variables(), random_variables())),
    "expectation_dominated": dominated_pairs(),
    "derivative_of_constant": plainly(reals, reals),
    **{f"derivative_of_{name}": plainly(reals) for name in ("identity", "exp", "inverse", "log", "sqrt", "phi")},
    **dict.fromkeys(["sum_rule", "product_rule"], two_curves()),
    "chain_rule": two_curves(composed=True),
    "mean_value": chords(),
    **dict.fromkeys(["phi_symmetry", "phi_supremum"], plainly(reals)),
    "pi_digits": plainly(),
}
