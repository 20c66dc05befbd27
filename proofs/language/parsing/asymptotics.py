"""Claims that leave a constant open, such as those for n large enough. They are refused, with the way to ask."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from proofs.language.parsing.limits import MAX_LENGTH, ReadingError

ORDERS = r"[Oo](_(cal|tilde|cal_tilde|tilde_cal))?|(Omega|Theta)(_tilde)?|omega"  # The names of O(·) and its kin.
ADVICE = (
    "leaves a constant open. Give it a name and ask with --best C, as in 'log(n) <= C sqrt(n) for n >= 1' or "
    "'log(n)^2 <= sqrt(n) for n >= C'"
)

_PHRASES = [
    r"(?i:\b(?:(?:sufficiently|suitably) \w+|(?:large|big|small) enough)\b)|(?<![\\\w])(?:large|small)\b",
    r"(?i:\b(?:for some|there (?:is|are|exists?)|eventually|asymptotically)\b)",
    r"(?i:\b(?:(?:universal|absolute|numerical|positive|a|some|up to) constants?|up to log\w*)\b)",
    r"(?:→|->|\\to|\\rightarrow) *\+?(?:∞|\\?inf(?:ty|inity)?\b|oo\b)",
    r"[≲≳≪≫≍∃]|<<|>>|\\(?:ll|gg|lesssim|gtrsim|lessapprox|gtrapprox|asymp|exists)\b",
    r"\\math(?:cal|rm|scr) *\{? *O\b\}?",
    r"(?<![A-Za-z_])(?:[OoÕ𝒪ΩΘ]|\\?Omega|\\?Theta)(?=\}? *(?:\\left|\\[Bb]igg?l?)?\()",
]


@contextmanager
def explained(texts: Sequence[str]) -> Iterator[None]:
    """Blames an open constant, if there is one, for a failure to read. So these words can still be variables."""
    try:
        yield
    except ReadingError:
        for text in texts:
            if match := re.search("|".join(_PHRASES), text[:MAX_LENGTH]):
                raise ReadingError(f"'{match[0]}' {ADVICE}") from None
        raise
