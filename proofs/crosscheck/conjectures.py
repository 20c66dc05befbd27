"""The search for an instance that refutes a statement. Finding none proves nothing."""

import random
import time
from collections.abc import Iterator
from functools import reduce
from itertools import product
from typing import Any

from proofs.crosscheck.checks import against_simulation
from proofs.crosscheck.models.games import ARMS
from proofs.crosscheck.parameters import LAW, Parameter, Setting
from proofs.crosscheck.results import Check, ConjectureResult
from proofs.crosscheck.trials import Examiner, Trial, tally
from proofs.language.sequents import Sequent
from proofs.tactics.statements import Statement

DIGITS = 20
INSTANCES, MAX_DRAWS = 1000, 8000
CLIMBS, STEPS_PER_CLIMB = 25, 40
SECONDS_OF_CHECK = 10


def attack(statement: Statement, certify: bool = False) -> tuple[ConjectureResult, list[Check]]:
    """The verdict, and if it is open the checks on instances that can only be simulated, which certify nothing."""
    examiner = Examiner(statement._sequent, DIGITS)

    def left_open(message: str) -> ConjectureResult:
        return ConjectureResult(statement.name, statement.label, "open", message)

    if examiner.space.strangers:
        return left_open(f"not tried: {examiner.obstacle()}"), []
    search = _Search(examiner)
    found = search.counterexample()
    failure = (
        f"false {examiner.failure(search.smallest(found).instance)}"
        if found
        else _by_arithmetic(examiner.sequent, certify)
    )
    if failure:
        return ConjectureResult(statement.name, statement.label, "refuted", failure), []
    checks = against_simulation(statement.name, examiner)
    untried = "no instance with exact values was found, so it was only held to simulation" if checks else ""
    return left_open(search.summary() or untried or f"not tried: {examiner.obstacle()}"), checks


def _by_arithmetic(sequent: Sequent, certify: bool) -> str | None:
    """`check` reaches points that are not round, if the statement is one that it reads."""
    from proofs.claims.term_input import claim_of  # A file whose theorems are proved need not wait for the parser.
    from proofs.claims.workers import decide_by
    from proofs.language.parsing import ReadingError

    try:
        claim = claim_of(sequent.claim, sequent.givens)
    except ReadingError:
        return None
    verdict = decide_by(time.monotonic() + SECONDS_OF_CHECK, claim, certify)
    return f"false\n{verdict.explanation}" if verdict.status == "refuted" else None


class _Search:
    def __init__(self, examiner: Examiner) -> None:
        self._examiner, self._rng = examiner, random.Random(0)
        self._seen: dict[tuple[object, ...], Trial | None] = {}
        self._parameters = examiner.space.parameters
        counts = [each for each in self._parameters if type(each.values[0]) is int]
        self._counts = sorted(counts, key=lambda each: (each is not ARMS, each.name != "n"))
        self._others = [each for each in self._parameters if each not in counts]

    def _try(self, setting: Setting) -> Trial | None:
        if (key := (*setting.values(),)) not in self._seen:
            instance = self._examiner.admitted(setting)
            self._seen[key] = self._examiner.trial(instance) if instance else None
        return self._seen[key]

    def counterexample(self) -> Trial | None:
        return next((trial for trial in self._trials() if trial.holds is False), None)

    def _trials(self) -> Iterator[Trial]:
        """Random instances, then climbs from some of them towards where the bound is tightest."""
        drawn: list[Trial] = []
        cost = self._examiner.space.cost
        for _ in range(MAX_DRAWS):
            if len(drawn) * cost < INSTANCES and (trial := self._try(self._examiner.space.draw(self._rng))):
                drawn.append(trial)
                yield trial
        scales = [each for each in self._parameters if len(each.values) > 10]
        # The tightest instances are often degenerate, so most climbs start elsewhere.
        drawn.sort(key=lambda trial: -trial.tightness)
        for best in drawn[: len(drawn) // 2 : max(1, len(drawn) * cost // (2 * CLIMBS))] if scales else ():
            for _ in range(STEPS_PER_CLIMB):
                moved = self._rng.sample(scales, self._rng.randint(1, min(2, len(scales))))
                step = {each: self._rng.choice([*each.near(best.instance.setting[each], 6)]) for each in moved}
                if trial := self._try({**best.instance.setting, **step}):
                    yield trial
                    best = max(best, trial, key=lambda trial: trial.tightness)

    def smallest(self, found: Trial) -> Trial:
        """Fewer arms, then a shorter horizon and smaller counts, then rounder numbers, while the claim stays false."""
        while True:
            trials = filter(None, map(self._try, self._simpler(found.instance.setting)))
            if not (smaller := next((trial for trial in trials if trial.holds is False), None)):
                return reduce(self._between_round_values, self._counts, found)
            found = smaller

    def _between_round_values(self, found: Trial, count: Parameter) -> Trial:
        """Bisect for a smaller count above the last round one, at which the claim was not false."""
        high = found.instance.setting[count]
        low = max((value for value in count.values if value < high), default=high)
        while high - low > 1:
            middle = (low + high) // 2
            if (trial := self._try({**found.instance.setting, count: middle})) and trial.holds is False:
                found, high = trial, middle
            else:
                low = middle
        return found

    def _simpler(self, setting: Setting) -> Iterator[Setting]:
        def simpler(parameter: Parameter) -> tuple[Any, ...]:
            return parameter.simplest[: parameter.simplest.index(setting[parameter])]

        order = [*self._counts, *self._others]
        for each in order:
            yield from ({**setting, each: value} for value in simpler(each))
        # A count often falls only if later parameters move with it, as the gap must grow when the horizon shrinks.
        for place, count in enumerate(self._counts):
            later = order[place + 1 :]
            for value in [value for value in simpler(count) if value > 0][-2:]:
                for each in later:
                    yield from ({**setting, count: value, each: other} for other in each.near(setting[each], 14))
                for second, each in product(self._counts[place + 1 :], self._others):
                    for less, other in product(simpler(second)[-2:], each.near(setting[each], 3)):
                        yield {**setting, count: value, second: less, each: other}

    def summary(self) -> str:
        """What was tried, if anything."""
        trials = [trial for trial in self._seen.values() if trial]
        if not trials:
            return ""
        ranges = []
        for each in self._parameters:
            values = {trial.instance.setting[each] for trial in trials}
            if each is LAW:
                laws = sorted({law.partition(",")[0].title() for law in values}, reverse=True)
                ranges.append(f"{' and '.join(laws)} rewards")
            elif each in self._counts or len(each.values) > 10:
                low, high = (f"{float(end(values)):g}" for end in (min, max))
                ranges.append(f"{each.name} = {low}" if low == high else f"{each.name} from {low} to {high}")
        return "\n".join(filter(None, [f"no counterexample in {tally(trials)}", ", ".join(ranges)]))
