"""Text as people type and paste it is read as they mean it, or refused with the cause."""

import re

import pytest

from proofs.language.parsing import ReadingError, parse_claim

READINGS = {
    # LaTeX
    r"R_n \le \min\left\{n\Delta,\ \frac{4}{\Delta}\right\}\,.": "R_n ≤ min(n·Δ, 4/Δ)",
    r"\sqrt{2nk\log k} \geq \tfrac12 x": "√(2·n·k·log(k)) ≥ 1/2·x",
    r"{\rm e}^{x} \ge \mathrm{e}^{-\frac{x^2}{2}}": "exp(x) ≥ exp(−x²/2)",
    r"\log{\left(x \right)}^{2} \le \log^2 x + \log x^2": "log(x)² ≤ log(x)² + log(x²)",
    r"\begin{align*} a &\overset{(i)}{\le} b \\ &\stackrel{(a)}{<} c \label{eq:1} \end{align*}": "a ≤ b < c",
    r"x \le y + 1 \qquad (3)": "x ≤ y + 1",
    r"\hat{\mu}_i - \mu^* \le \Delta_{\text{min}} \Delta^2_i": "μ_hat_i − μ_star ≤ Δ_min·Δ_i²",
    r"\log(1 \vee x) \le (n\Delta \wedge \sqrt n)": "log(max(1, x)) ≤ min(n·Δ, √n)",
    r"x^+ + y \ge (x - y)_+": "max(0, x) + y ≥ max(0, x − y)",
    r"\mathbb{1}\{x > 0\} \le 1\,000": "Indicator(x > 0) ≤ 1000",
    r"\ell \ge l": "ell ≥ l",
    r"mk \le n": "m·k ≤ n",
    # Unicode and plain text
    "𝑒⁻ˣ ≥ 1 − x₁·½": "exp(−x) ≥ 1 − x_1/2",
    "μ* − μ ≥ 0": "μ_star − μ ≥ 0",
    "“x ≥ 0”": "x ≥ 0",
    "xlogx >= -1": "x·log(x) ≥ −1",
    "xe^x >= -1": "x·exp(x) ≥ −1",
    "log_b(x) <= log2(x) + ln2": "log(x)/log(b) ≤ log(x)/log(2) + log(2)",
    "||x| - |y|| <= 2|x - y|": "||x| − |y|| ≤ 2·|x − y|",
    "p(1-p) <= 1/4": "p·(1 − p) ≤ 1/4",
    # Code
    "max_gap * n_arms >= log_term": "max_gap·n_arms ≥ log_term",
    "np.power(x, 2) >= math.e**-x": "x² ≥ exp(−x)",
    "Eq(m, 2) and Ne(x, 0)": "m = 2 and x ≠ 0",
    # Conditions
    r"\forall x > 0, \log x < x": "log(x) < x given x > 0",
    "If x > 0, ln x < x": "log(x) < x given x > 0",
    "ln x < x (x > 0)": "log(x) < x given x > 0",
    r"\ln x < x, \quad x > 0": "log(x) < x given x > 0",
    "m n >= 1 for all integers m, n >= 1": "m·n ≥ 1 given m ≥ 1 and n ≥ 1 and m ∈ ℤ and n ∈ ℤ",
    "For all real x, x <= x^2 + 1": "x ≤ x² + 1",
    "x*y > 0 where x, y are positive": "x·y > 0 given x > 0 and y > 0",
    r"i \ge 0 \text{ for } i \in \{0, \dots, K-1\}": "i ≥ 0 given 0 ≤ i ≤ K − 1 and K ∈ ℤ and i ∈ ℤ",
    "i >= 1 for i in [K]": "i ≥ 1 given 1 ≤ i ≤ K and K ∈ ℤ and i ∈ ℤ",
    "n >= 1 for n = 1, 2, ...": "n ≥ 1 given 1 ≤ n and n ∈ ℤ",
    "p < q for p, q ∈ (0, 1]": "p < q given 0 < p ≤ 1 and 0 < q ≤ 1",
}

REFUSALS = {
    "x/2y <= x": "write …/(2*y) or …/2*y",
    "mk <= m + k": "write m*k",
    "log t/n <= 1": "write log(t)/n or log(t/n)",
    "e^2x >= 1": "write e^(2*x) or e^2*x",
    "e^-x^2/2 <= 1": "write e^(-x^2/2) or e^(-x^2)/2",
    "ln2(1+x) <= x": "ambiguous",
    "mu*-mu >= 0": "starred name",
    "x > 0 y > 0": "comma is missing",
    "x + 1 <= 2 (3)": "is missing",
    "x > 0, y > 0": "comma",
    "x*y < 1 for 0 < x, y < 1": "may or may not bound both",
    "x <= 1,000": "without commas",
    "a => b": "write >=",
    "a ≤ b ≥ c": "does not run one way",
    "a ≰ b": "opposite comparison",
    r"\log{x}^2 \le 1": "ambiguous",
    r"\Phi^2(x) \le 1": "ambiguous",
    r"\log^+(x) \ge 0": "differs between authors",
    r"x > 0 \text{ for } x \in \mathbb{R}_+": "authors differ",
    r"\pi(a) \le 1": "not a function",
    r"x^{(i)} \ge 0": "a power or an index",
    r"2^10 \ge 0": "write ^{10}",
    r"\frac{2e-1}{e} \le 2": "ambiguous",
    r"\phi \ge \varphi": "would be one variable",
    r"x \le 1 \wedge y": "write min(a, b)",
    r"(a + b \wedge c) \le 1": "write min(…)",
    "n > 0 for n in {2, 4, ...}": "not a run of integers",
    "sin(x) <= x": "not supported",
    "__import__('os') > 0": "did not expect",
}

PAST_A_LIMIT = {
    "x > 0" + " " * 10_000: "10,000 characters",
    "(" * 5000 + "x" + ")" * 5000 + " > 0": "10,000 characters",
    "(" * 41 + "x" + ")" * 41 + " > 0": "40 deep",
    "1e999999999 > 0": "1,000 digits",
    "9" * 1001 + " > 0": "1,000 digits",
    "x^" * 2000 + "x > 0": "150 operations",
    "x+" * 200 + "x > 0": "150 operations",
    "cbrt(" * 30 + "x" + ")" * 30 + " > 0": "20,000 operations",
}


@pytest.mark.parametrize("typed", READINGS, ids=ascii)
def test_text_is_read_as_meant(typed):
    assert str(parse_claim(typed)) == READINGS[typed] == str(parse_claim(READINGS[typed]))


@pytest.mark.parametrize("typed", REFUSALS | PAST_A_LIMIT, ids=lambda typed: ascii(typed[:30]))
def test_text_is_refused_with_the_cause(typed):
    with pytest.raises(ReadingError, match=re.escape((REFUSALS | PAST_A_LIMIT)[typed])):
        parse_claim(typed)


def test_text_just_within_the_limits_is_read():
    for typed in ("(" * 40 + "x" + ")" * 40 + " > 0", "x+" * 140 + "x > 0", "9" * 1000 + " > x"):
        assert [variable.name for variable in parse_claim(typed).variables] == ["x"]


def test_every_spelling_of_a_name_is_one_variable():
    claim = parse_claim(r"\Delta_{1} \le \varepsilon", ["Δ₁ > 0", "eps > Delta1"], ["∆_1"])
    assert str(claim) == "Δ_1 ≤ ε given Δ_1 > 0 and ε > Δ_1 and Δ_1 ∈ ℤ"
