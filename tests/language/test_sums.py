"""How sums, products, series, factorials and kl are read."""

import re

import pytest

from proofs.language.parsing import ReadingError, parse_claim

SPELLINGS = {
    "sum(1/t², t=1..n)": [
        "sum(1/t^2, t=1..n)",
        "Sum(1/t**2, (t, 1, n))",
        "sum(1/t^2, t, 1, n)",
        r"\sum_{t=1}^n \frac{1}{t^2}",
        r"\sum\limits^{n}_{t=1} 1/t^2",
        r"\sum_{1 \le t \le n} 1/t^2",
        "Σ_{t=1}^{n} 1/t²",
        "∑ₜ₌₁ⁿ 1/t²",
        "∑[t=1..n] 1/t²",
        "sum_{t=1}^n 1/t^2",
    ],
    "sum(2^(−t), t=1..∞)": ["sum(2^-t, t=1..oo)", r"\sum_{t=1}^{+\infty} 2^{-t}", r"\sum_{t \ge 1} 2^{-t}"],
    "sum(t + 1, t=m + 1..n − 1)": [r"\sum_{t=m+1}^{n-1} (t+1)", r"\sum_{m < t < n} (t + 1)"],
    "sum(t + 1, t=1..n) − n": [r"\sum_{t=1}^n(t+1) - n", r"\left(\sum_{t=1}^n (t+1)\right) - n"],
    "2·sum(sum(s·t, s=1..t), t=1..n)": [r"2\sum_{t=1}^n \sum_{s=1}^{t} s t", "2*Sum(s*t, (s, 1, t), (t, 1, n))"],
    "sum(t, t=1..n) + sum(t², t=0..n)": [r"\sum_{t=1}^n t + \sum_{t=0}^n t^2"],
    "sum(sum(j², j=1..t), t=1..n)": ["sum(sum(t^2, t=1..t), t=1..n)"],
    "prod(2·t, t=1..⌈n/2⌉)": [r"\prod_{t=1}^{\lceil \frac{n}{2} \rceil} 2t", "Product(2*t, (t, 1, ceiling(n/2)))"],
    "2·factorial(n)²/factorial(n − m)": ["2n!^2/(n-m)!", "2*math.factorial(n)**2/factorial(n - m)"],
    "log(factorial(n))": ["log(n!)", r"\log n!"],
    "binomial(n, 2)": [r"\binom{n}{2}", r"\binom n2", r"{n \choose 2}", "math.comb(n, 2)"],
    "kl(p, q)": ["KL(p, q)", r"\mathrm{kl}(p, q)", r"\operatorname{KL}\left(p, q\right)"],
    "kl + kl·(1 − p) + product + binomial": ["kl + kl(1-p) + product + binomial"],
}
REFUSALS = {
    "is ambiguous": [r"\sum_{t=1}^n (t) - t", r"\prod_{t=1}^n t \prod_{s=1}^n s", "2^n!", "log(n)!", "n! + (m!=1)"],
    "both its limits": [r"\sum_{t} t", "sum(t)", r"\sum_{t=1} t", "sum(e, e=1..n)"],
    r"write sum\(": [r"\sum t", r"\sum_t t", r"\sum_{t=1}^2n t", "sum_{t=1}^n-1 t", "sum + 1"],
    "needs brackets": [r"1/\sum_{t=1}^n t", r"\log \sum_{t=1}^n t", r"\sum_{t=1}^n -t"],
    "varies with the index": [r"\sum_{i=1}^n \Delta_i", "sum(x_{t+1}, t=1..n)", r"\sum_{j=1}^n a_{ij}"],
    "declare x an integer": ["sum(t, t=1..x)", "sum(sum(s, s=x..t), t=1..n)"],
    "partial sums": ["-sum(t, t=1..oo)", "1/sum(t, t=1..oo)", "sum(t, t=1..oo)^2", "prod(sum(t, t=1..oo), s=1..n)"],
    "infinite product": ["prod(t, t=1..oo)"],
    "not supported": ["n!!"],
}


def read(text, *givens):
    return parse_claim(text, givens, ["m", "n"])


@pytest.mark.parametrize(("shown", "typed"), [(shown, typed) for shown in SPELLINGS for typed in SPELLINGS[shown]])
def test_each_spelling_is_shown_as_text_that_reads_back(shown, typed):
    claim = read(f"{typed} <= 9")
    assert str(claim.statement) == f"{shown} ≤ 9"
    assert parse_claim(str(claim)).statement == claim.statement


@pytest.mark.parametrize(("cause", "typed"), [(cause, typed) for cause in REFUSALS for typed in REFUSALS[cause]])
def test_a_refusal_names_its_cause(cause, typed):
    with pytest.raises(ReadingError, match=cause):
        read(f"{typed} <= 9")


@pytest.mark.parametrize(
    ("typed", "meanings"),
    [
        (r"\sum_{t=1}^n 1/t + 1", ["sum(1/t + 1, t=1..n)", "sum(1/t, t=1..n) + 1"]),
        (r"\prod_{t=1}^n t/2", ["prod(t/2, t=1..n)", "prod(t, t=1..n)/2"]),
    ],
)
def test_an_open_extent_is_refused_with_both_spellings(typed, meanings):
    with pytest.raises(ReadingError) as refusal:
        read(f"{typed} <= 9")
    ways = re.search("write (.*) or (.*)", str(refusal.value)).groups()
    assert [read(f"{way} <= 9").statement for way in ways] == [read(f"{way} <= 9").statement for way in meanings]


@pytest.mark.parametrize(
    "texts", [["S >= 1"], ["S < 3"], ["S = 2"], ["S <= S"], ["not (S <= 1)"], ["x <= 1", "S <= x"]]
)
def test_a_series_is_refused_where_partial_sums_would_say_something_else(texts):
    with pytest.raises(ReadingError, match="partial sums"):
        read(*(text.replace("S", "sum(1/t^2, t=1..oo)") for text in texts))


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (["sum(d, t=1..n) <= 2", "d = 1/t^2"], "not about the index t"),
        (["kl(p, q) = kl(q, p)", "kl(a, b) = (a - b)^2/2"], "has a meaning already"),
    ],
)
def test_a_given_that_would_not_do_what_it_seems_to_is_refused(texts, cause):
    with pytest.raises(ReadingError, match=cause):
        read(*texts)


def test_an_exclamation_mark_before_an_equals_sign_is_unequal():
    assert [str(read(text).statement) for text in ("n!=3", "n! = 3")] == ["n ≠ 3", "factorial(n) = 3"]


def test_an_index_that_shadows_a_variable_is_pointed_out():
    assert "The variable t is not the index of that name." in read("sum(t, t=1..n) <= m", "t >= 2").remarks
