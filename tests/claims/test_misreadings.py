"""Functions and sums, typed in ways that invite a reading which their writer does not mean."""

import pytest

from proofs import check
from proofs.language.parsing import ReadingError, parse_claim


@pytest.mark.parametrize(
    ("claim", "given", "integers", "cause"),
    [
        ("f(x) = 0 => f(y) = 0", [], [], "may be a definition"),
        ("if f(a) = a then f(b) = b", [], [], "may be a definition"),
        ("N_i(t) >= 1", ["N_i(n) = m", "m >= 1"], ["n", "m"], "may be a definition"),
        ("h(x) >= -1", ["h(u) = u log(u)", "h(0) = 0", "x >= 0"], [], "may add a case"),
        ("T_1(t) = T_i(t)", ["i = 1", "T_1(u) = u"], [], "make the subscript an argument"),
        ("Phi(x) <= 1", ["Phi(u) = u^2"], [], "has a meaning already"),
        ("W(x) <= x", ["W(u) = 2u", "x >= 0"], [], "has a meaning already"),
        ("kl(p, q) >= g(p)", ["kl(u, v) = (u - v)^2/2", "g(u) = u"], [], "has a meaning already|may be a definition"),
        (r"\sum_{t_1=1}^n x_{t_1} = n x_{t_1}", [], ["n"], "varies with the index"),
        (r"\sum_{\tau=1}^n x_{i\tau}^2 \ge 0", [], ["n"], "varies with the index"),
        (r"\sum_{i=1}^n x_{i\tau}^2 \ge 0", [], ["n"], "varies with the index"),
        (r"\sum_{l=1}^n x_{ijkl}^2 \ge 0", [], ["n"], "varies with the index"),
        (r"\prod_{t=1}^3 t \cdot \frac{1}{\sum_{t=1}^3 t} = 1", [], [], "ambiguous"),
        (r"(\sum_{t=1}^3 1/t \wedge 1/2) <= 1", [], [], "ambiguous"),
        (r"\prod_{t=1}^3 t / prod(t, t=1..3) = 1", [], [], "ambiguous"),
    ],
)
def test_it_is_refused(claim, given, integers, cause):
    with pytest.raises(ReadingError, match=cause):
        parse_claim(claim, given, integers)


@pytest.mark.parametrize(
    ("claim", "given", "integers", "status"),
    [
        ("T_i(t-1) <= T_i(t+1)", ["T_i(t-1) >= 0", "t >= 2"], ["T_i", "t"], "refuted"),
        ("N(2t) >= N(t+1)", ["N(t+1) >= 1", "t >= 2"], ["N"], "refuted"),
        ("T(T-1) >= 0", [], ["T"], "proved"),
        ("N_i(sqrt(x))^2 + x >= 0", [], ["N"], "undefined"),
        ("h(x, log(x)) <= x", ["h(u, v) = u"], [], "undefined"),
        ("h(x) >= 0 where h(u) = u^2", [], [], "proved"),
        ("sum(mu_best^2, t=1..3) >= 0", [], [], "proved"),
    ],
)
def test_it_is_read_as_meant(claim, given, integers, status):
    assert check(claim, given, integers, timeout=60).status == status
