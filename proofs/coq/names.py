"""Users' names as Coq may read them. They have no primes, so the printer's own cannot clash."""

import re
import unicodedata

# Coq's keywords, and the words of the prelude that statements use.
_RESERVED = """
    _ as at by cofix else end exists exists2 fix for forall fun if IF in is let match mod of return then using where
    with Axiom CoFixpoint Definition Fixpoint Hypothesis Parameter Prop SProp Set Theorem Type Variable
    real integer Space Omega some_outcome E Integrable If Sum Product Rabs Rmax Rmin floor sqrt exp ln PI Phi LambertW
    HasDerivative
""".split()  # noqa: SIM905
_SPELT = {"∞": "infinity", "+": "plus", "−": "minus", "'": "_prime", "′": "_prime"}


def identifier(name: str) -> str:
    """The name itself if Coq takes it. A reserved one gains an underscore, and other signs become one."""
    spelt = unicodedata.normalize("NFKC", re.sub(r"#\d+$", "", name).translate(str.maketrans(_SPELT)))
    word = "_".join("".join(sign if _is_allowed(sign) else " " for sign in spelt).split()) or "_"
    return "_" * word[0].isdigit() + word + "_" * (word in _RESERVED)


def _is_allowed(sign: str) -> bool:
    # Coq's table of letters is older than Python's.
    return sign in "0123456789_" or (sign.isalpha() and unicodedata.ucd_3_2_0.category(sign) in ("Lu", "Ll", "Lo"))
