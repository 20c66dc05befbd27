"""The policies that `compare` is asked for, from their names as people type them."""

import difflib
import re
import reprlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from etc_sim import (
    ETC,
    KLUCB,
    MOSS,
    UCB,
    UCB1,
    AdaptiveETC,
    Bandit,
    BetaThompson,
    Elimination,
    EpsilonGreedy,
    GaussianThompson,
    InputError,
    Policy,
    best_explore,
)
from etc_sim.policies.built_in import is_built_in
from etc_sim.policies.from_file import load_policy
from etc_sim.simulation.policy_regret import try_out

Request = str | Policy | Iterable[str | Policy] | Mapping[str, str | Policy] | None

NAMES = ("etc", "ucb", "ucb1", "moss", "kl-ucb", "thompson", "elimination", "adaptive-etc", "epsilon-greedy")
_TUNED = {"ucb": UCB, "ucb1": UCB1, "moss": MOSS, "elimination": Elimination, "adaptive-etc": AdaptiveETC}
_WITH_A_NUMBER: dict[str, Callable[..., Policy]] = {"etc": ETC, "epsilon-greedy": EpsilonGreedy}
_SPELLINGS = {name.replace("-", ""): name for name in NAMES} | {
    "explorethencommit": "etc",
    "thompsonsampling": "thompson",
    "ts": "thompson",
    "successiveelimination": "elimination",
    **dict.fromkeys(["epsgreedy", "egreedy", "εgreedy", "ϵgreedy"], "epsilon-greedy"),
}


class Contender(NamedTuple):
    name: str
    policy: Policy


def contenders(request: Request, bandit: Bandit, horizon: int) -> tuple[list[Contender], list[str]]:
    """Those that were asked for, each of which must fit. If none were: all that fit, and why the others do not."""
    asked = [*_numbered(_requested(request))]
    found, left_out = dict[int, Contender](), dict[int, str]()
    entries = asked or [(name, name) for name in NAMES]
    # The search for ETC's best m may be long, so every refusal comes before it.
    for place, (label, entry) in sorted(enumerate(entries), key=lambda item: item[1][1] == "etc"):
        try:
            with blaming(label):
                policy = _named(entry, bandit, horizon) if isinstance(entry, str) else entry
                try_out(policy, bandit, horizon)
            found[place] = Contender(label, policy)
        except InputError as error:
            if asked:
                raise
            left_out[place] = str(error)
    return [found[place] for place in sorted(found)], [left_out[place] for place in sorted(left_out)]


@contextmanager
def blaming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from error.__cause__


def _requested(request: Request) -> Iterator[tuple[str, str | Policy]]:
    """Each label, with a policy or its name in the usual spelling."""
    if isinstance(request, Mapping):
        yield from ((str(label), entry) for label, value in request.items() for _, entry in _requested([value]))
    elif isinstance(request, Iterable) and not isinstance(request, str):
        yield from (entry for each in request for entry in _one_request(each))
    elif request is not None:
        yield from _one_request(request)


def _numbered(entries: Iterable[tuple[str, str | Policy]]) -> Iterator[tuple[str, str | Policy]]:
    """Functions from one factory share a name, and their curves could not be told apart."""
    seen = Counter[str]()
    for label, entry in entries:
        seen[label] += 1
        yield label if seen[label] == 1 or label == entry else f"{label} ({seen[label]})", entry


def _one_request(request: object) -> Iterator[tuple[str, str | Policy]]:
    if isinstance(request, str):
        parts = [request] if ".py" in request.lower() else re.split(r",(?=\s*[^\d\s])", request)
        yield from ((name, name) for name in map(_respelt, parts))
    elif callable(request):
        yield repr(request) if is_built_in(request) else getattr(request, "__name__", type(request).__name__), request
    else:
        raise InputError(f"a policy is a name or a generator function, not {reprlib.repr(request)}")


def _respelt(text: str) -> str:
    word, colon, rest = (part.strip() for part in text.partition(":"))
    letters = re.sub(r"[\s_\-‐-―−]", "", word.lower())
    name = _SPELLINGS.get(letters)
    if ".py" in text.lower() or (colon and not name):
        return text.strip()
    if not name:
        close = [f"did you mean {_SPELLINGS[each]}? " for each in difflib.get_close_matches(letters, _SPELLINGS, n=1)]
        raise InputError(
            f"there is no policy {reprlib.repr(text)}: {''.join(close)}"
            f"{'The' if close else 'the'} choices are {', '.join(NAMES)}, and FILE.py:NAME for your own"
        )
    if colon and name not in _WITH_A_NUMBER:
        raise InputError(f"{name} takes no number: only etc and epsilon-greedy do, as in etc:141")
    return name + colon + rest


def _named(text: str, bandit: Bandit, horizon: int) -> Policy:
    name, _, number = text.partition(":")
    if text in _TUNED:
        return _TUNED[text](sigma=float(bandit.sigma))
    match text:
        case "etc":
            return ETC(_best_m(bandit, horizon))
        case "kl-ucb":
            return KLUCB()
        case "thompson":
            return BetaThompson() if bandit.rewards == "bernoulli" else GaussianThompson(sigma=float(bandit.sigma))
        case "epsilon-greedy":
            return EpsilonGreedy()
    return _WITH_A_NUMBER[name](number) if name in _WITH_A_NUMBER else load_policy(text)


def _best_m(bandit: Bandit, horizon: int) -> int:
    try:
        return best_explore(bandit, horizon)
    except InputError as error:
        advice = "; choose an m yourself, as in etc:10" if horizon >= bandit.k else ""
        raise InputError(f"{error}{advice}") from None
