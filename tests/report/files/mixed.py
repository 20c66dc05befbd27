"""One of everything. <script>alert("file")</script>"""

from sympy import Add, exp

from proofs import Proof, conjecture, define, theorem, variables
from proofs.library import Regret, etc_two_arm
from proofs.library.symbols import Delta, m, n

x = variables("x")
double = define("double", [x], 2 * x, doc="<iframe src='twice'>")
too_wide = define("too_wide", [x], Add(*(x**power for power in range(1, 31))) / (1 + x**2))


@theorem('<img src="label"> {{ 6 * 7 }}', given=[x > 0], claim=double(x) > x)
def doubling(proof: Proof) -> None:
    """</details><link rel="stylesheet" href="doc"> & more"""


@theorem(given=[x > 1], claim=double(x) > 1)
def markov(proof: Proof) -> None:
    """It shares its name with a theorem of the library."""
    proof.have(x > 0)


@theorem("Theorem 2.2", given=[x > 2], claim=double(x) > 0)
def after_markov(proof: Proof) -> None:
    """The library has this label too."""
    proof.have(double(x) > 1, by=markov.at(x=x))


@theorem("Too good", given=[x > 0], claim=x**2 >= x)
def wrong(proof: Proof) -> None:
    """False below 1."""


@theorem(given=[x > 0], claim=x**2 + 1 >= x)
def rests_on_wrong(proof: Proof) -> None:
    proof.have(x**2 >= x, by=wrong)


@conjecture(claim=exp(x) >= x)
def hunch():
    """True, but not proved."""


@theorem(claim=exp(x) + 1 >= x)
def rests_on_hunch(proof: Proof) -> None:
    proof.conclude(by=hunch)


@conjecture(given=etc_two_arm.given, claim=Regret(n) <= m * Delta)
def free_commitment():
    """False: ETC may commit to the wrong arm."""


@theorem(claim=x + 0.5 > x)
def with_a_float(proof: Proof) -> None:
    """This cannot even be stated."""


raise RuntimeError("<object data='error'>")
