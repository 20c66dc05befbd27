"""What pasting, line breaks and unmarked exponents do to a claim: it is read as meant, or refused with the cause."""

import re

import pytest

from proofs import check
from proofs.language.parsing import ReadingError, parse_claim
from tests.cases import load

READINGS = {
    # Stars, hats and other look-alikes
    "µ∗ − µ ≤ 0": "μ_star − μ ≤ 0",
    "µ ∗ − µ ≤ 0": "μ_star − μ ≤ 0",
    "μ₁∗ − μ^∗ ≤ |μ − μ⋆|": "μ_star_1 − μ_star ≤ |μ − μ_star|",
    "x_1* - y <= 0": "x_star_1 − y ≤ 0",
    r"\mu\ast - \mu \le a \ast b": "μ_star − μ ≤ a·b",
    r"x\ast y \le \mu_\ast + \mu_{i*}": "x·y ≤ μ_ast + μ_{i*}",
    "a ∗ b ≤ 2∗a∗b": "a·b ≤ 2·a·b",
    "x*-1 <= x * -y": "x·(−1) ≤ x·(−y)",
    "mu*n <= mu^* * n": "μ·n ≤ μ_star·n",
    "μˆ − μ ≤ xˆ2": "μ_hat − μ ≤ x²",
    "x \u0338= 0": "x ≠ 0",
    "m\u2062k ≥ 2\u2062x": "m·k ≥ 2·x",
    r"x~\le~y": "x ≤ y",
    # No script is lost
    "(1-p)2^n > (e−2)x²": "(1 − p)·2^n > (e − 2)·x²",
    "x1 + x2 + x3 ≥ x + e1 + e2": "x_1 + x_2 + x_3 ≥ x + e_1 + e_2",
    "1e−3x ≤ 5e−4": "1/1000·x ≤ 1/2000",
    "λi ≤ λ n for i ≤ n": "λ·i ≤ λ·n given i ≤ n",
    "SP^2 + S2^2 >= 0": "SP² + S_2² ≥ 0",
    "lr + l2 >= 0 for lr > 0": "lr + l_2 ≥ 0 given lr > 0",
    "2 (0.01)^2 (1000) > (0.5) (10)": "2·(1/100)²·1000 > 1/2·10",
    "if (x > 0, y > 0, z > 0) then max(1, if(x > y, 1, 2)) >= z": (
        "max(1, if(y < x, 1, 2)) ≥ z given x > 0 and y > 0 and z > 0"
    ),
    # One claim on several lines
    "a <=\r\nb +\r\nc\r\n": "a ≤ b + c",
    "a\n<= b\n+ c <= d": "a ≤ b + c ≤ d",
    "a <= 2 n\nexp(-x)\n- c for c > 0": "a ≤ 2·n·exp(−x) − c given c > 0",
    "x^2 >= 0\n(x >= 1)": "x² ≥ 0 given x ≥ 1",
    "x^2 >= 0\nand x >= 1": "x² ≥ 0 and x ≥ 1",
    "x y >= 0 for x > 0,\ny >= 1": "x·y ≥ 0 given x > 0 and y ≥ 1",
    "x y >= 0 where\nx > 0\ny >= 1": "x·y ≥ 0 given x > 0 and y ≥ 1",
    "for x > 0, y > 0\nx y > 0": "x·y > 0 given x > 0 and y > 0",
    "if x > 0\ny > x\nthen y > 0": "y > 0 given x > 0 and y > x",
    "\\ln x < x,\n\\quad x > 0": "log(x) < x given x > 0",
    r"\ln x &< x && \text{for } x > 0": "log(x) < x given x > 0",
    "\\begin{align}\n a &\\le b \\\\[0.5em]\n &\\quad - c \\\\\n &\\le d \\\\\n\\end{align}": "a ≤ b − c ≤ d",
    r"\begin{array}{rcl} a & \le & b \\ & \le & c \end{array}": "a ≤ b ≤ c",
    r"\begin{alignat}{2} x &\ge 0 \end{alignat}": "x ≥ 0",
    # Exponents whose end everyone agrees on
    "x^2y + nΔ^2t >= 4σ^2log(t) + (a+b)^2c": "x²·y + n·Δ²·t ≥ 4·σ²·log(t) + (a + b)²·c",
    "p^αq^β >= p^k(1-p)^(n-k)": "p^α·q^β ≥ p^k·(1 − p)^(n − k)",
    "e^x(1-x) <= 2^n-1": "exp(x)·(1 − x) ≤ 2^n − 1",
    "t**-2/2 <= x^2/2 + e^x/x": "t^(−2)/2 ≤ x²/2 + exp(x)/x",
    r"D^2n \ge e^x(1-y)": "D²·n ≥ exp(x)·(1 − y)",
}

REFUSALS = {
    "starred name": ["µ∗−µ ≤ 0", "µ ∗ −µ ≤ 0", "μ* -μ ≤ 0", "Δ∗ n ≥ 1", "p*(1-p*) <= 1", "p∗q ≤ 1 for p∗ > 0"],
    "a hat or a power": ["μˆ1 ≥ 0", "n ˆμ ≥ 0"],
    "pastes ≠": ["x6= 0", "(x − 1) 6= 0"],
    "soft hyphen": ["x \xad y ≥ 0"],
    "cannot read ~": ["~(x > 0)", "x <~ y"],
    "not supported": ["Σ x_i ≥ 0", r"\begin{pmatrix} n \\ k \end{pmatrix} \ge 1"],
    "is ambiguous": ["(a + b) 2 ≥ 0", "|x|2 ≥ 0", "log(t)2 ≥ 0", "(1-p)^2n >= 0", "log(t)^-2a <= 1", "e^λ(x-1) > λ²"],
    "a power or a name": ["x3 ≥ x", "n1/3 ≤ n", "π2/6 > 1", "e2 > 7"],
    "lost a superscript": ["e−x ≤ 1", "e-x >= 1 - x", "2e−2nε² ≤ 2", "2e-2n <= 2", "eλx ≥ 1", "x ≤ 10−3", "Φ−1(x) ≥ 0"],
    "lost a subscript": ["Δ2i ≥ 0", "μ∗ − μi ≥ 0"],
    "could be one variable": ["x2 + xy >= 0"],
    "hide a fraction": ["x ≤ 2\nn"],
    "starts with a minus": ["x^2 >= 0\n-x >= 1"],
    "is missing": ["a <= b^2 (1)\n<= c", "x <= y^2 (3.1) for x > 0"],
    "a claim or a condition": [
        "x^2 >= 0,\r\n\r\nx >= 1",
        "a >= 2\u2028x >= 1",
        "a >= 2\tx >= 1",
        "x^2 >= 0 for x > 0\nx >= 1",
        "for x > 0, log x < x\nx >= 1",
        "for x > 0\nx > 2\nx > 1",
        "x > 2\nx > 0 => x > 1",
        r"$a \ge 2$ $x \ge 1$",
        r"a &\ge b & c &\ge d",
        "a &\\ge 2 \\\\\n x\n &\\ge 1",
    ],
}

# A refused side, and what its writer may have meant. Each must be among the rewrites that are advised.
MEANINGS = {
    "t^-2a": ["t^(-2*a)", "t^(-2)*a"],
    "t^αβ": ["t^(α*β)", "t^(α)*β"],
    "t^-1/2": ["t^(-1/2)", "t^(-1)/2"],
    "t^1-a": ["t^(1-a)", "t^(1) - a"],
    "x^1/n": ["x^(1/n)"],
    "e^-2nε^2": ["exp(-2*n*ε^2)"],
    "e^-nΔ^2/2": ["exp(-n*Δ^2/2)", "exp(-n*Δ^2)/2"],
    "e^-(a+b)t": ["exp(-(a+b)*t)"],
    "log 2n/δ": ["log(2*n/δ)", "log(2*n)/δ"],
    "√2πn": ["sqrt(2*π*n)"],
    "log3(x)": ["log(x, 3)", "log(x)^3"],
    "(a + b)2": ["(a + b)^2", "(a + b)*2"],
}


@pytest.mark.parametrize("case", load("misread"), ids=lambda case: ascii(case["claim"][:30]))
def test_a_reported_input_gets_an_accepted_answer(case):
    try:
        status = check(case["claim"], case["given"], case["integers"], timeout=60).status
    except ValueError:
        status = "error"
    assert status in case["accept"]


@pytest.mark.parametrize("typed", READINGS, ids=ascii)
def test_text_is_read_as_meant(typed):
    assert str(parse_claim(typed)) == READINGS[typed]


@pytest.mark.parametrize(("typed", "cause"), [(t, cause) for cause in REFUSALS for t in REFUSALS[cause]], ids=ascii)
def test_text_is_refused_with_the_cause(typed, cause):
    with pytest.raises(ReadingError, match=re.escape(cause)):
        parse_claim(typed)


def test_each_line_of_a_given_is_a_condition():
    assert str(parse_claim("x < y", ["x < 0\ny > 0"])) == "x < y given x < 0 and y > 0"


def refusal(*texts):
    with pytest.raises(ReadingError) as raised:
        parse_claim(texts[0], texts[1:])
    return str(raised.value)


@pytest.mark.parametrize("typed", MEANINGS, ids=ascii)
def test_the_advised_rewrites_include_what_was_meant(typed):
    advised = re.split(", | or ", refusal(f"{typed} > 0").partition(": write ")[2])
    readings = {str(parse_claim(f"{side} > 0")) for side in advised}
    assert {str(parse_claim(f"{side} > 0")) for side in MEANINGS[typed]} <= readings


@pytest.mark.parametrize(
    ("texts", "harmful"),
    [
        (["x <= 0", "x <= eps for all eps > 0"], "=>"),
        (["f(x) >= 0"], "*"),
        (["x[i+1] >= 1"], "*"),
        (["TV(p, q) >= T"], "*"),
        ([r"\pi(a) \le 1"], "*"),
        (["1/mk <= m + k"], "write m*k"),
        (["mk_1 <= m + k"], "m*k,"),
        (["ex >= 1 + x"], "e*x"),
        (["x - 2½ > 0"], "write 2 +"),
        ([r"\Phi^3(x) \le 1"], "^2"),
        (["a <= b\n- c <= d"], "comma"),
        (["2 | n"], "abs("),
        (["x > 0 for some x"], "in symbols"),
    ],
    ids=ascii,
)
def test_no_refusal_advises_another_meaning(texts, harmful):
    assert harmful not in refusal(*texts)
