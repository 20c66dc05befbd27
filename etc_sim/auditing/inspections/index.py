"""The audit of UCB1, UCB and MOSS."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from etc_sim.auditing import wording
from etc_sim.auditing.episodes import dealers
from etc_sim.auditing.episodes import reward_tables as tables
from etc_sim.auditing.episodes.indices import INDICES, IndexEpisode
from etc_sim.auditing.episodes.runner import Dealer, Factory, OutOfTime
from etc_sim.auditing.episodes.scenarios import Scenario, Size, Symptom
from etc_sim.auditing.inspections.engine import Inspection, Stages
from etc_sim.auditing.options import Options
from etc_sim.auditing.results import NAMES, Finding
from etc_sim.auditing.stages import index_fitting, leftover_state
from etc_sim.auditing.stages.table_search import CONSTANTS, SEED_LIMIT

SCRIPTED = (tables.clear_winners, tables.steady_winners, tables.all_tied, tables.some_tied, *CONSTANTS)

# (k, n), or (k, n, the rounds played).
SHORT = [(2, 12), (3, 20), (5, 30)]
PHOTO_FINISHES = [(arms, rounds) for rounds in (10, 17, 40, 111, 300) for arms in (2, 3, 2, 4, 2, 7)]
WIDE = [(2, 10**6, 200), (3, 50_000, 200), (12, 400), (33, 400), (130, 600), (300, 900)]
LONG = [(2, 1500), (3, 1500), (5, 2500)]
FITTING = [(2, 30), (3, 60), (2, 100), (4, 200), (2, 400), (3, 700)]


class IndexInspection(Inspection[IndexEpisode]):
    def __init__(self, factory: Factory, options: Options, sigma: float) -> None:
        self.index, self.name = replace(INDICES[options.policy], sigma=sigma), NAMES[options.policy]
        super().__init__(factory, options, partial(IndexEpisode, index=self.index))

    def _stages(self) -> Stages:
        self.notes.append(f"The index of {self.name} at σ = {self.index.sigma:g} is mean + {self.index}.")
        return {
            "scripted rewards": self._probe,
            "photo finishes": lambda: _until_one_fails(self._dealt(PHOTO_FINISHES, dealers.photo_finishes)),
            "large k and n": lambda: _until_one_fails(self._dealt(WIDE, dealers.photo_finishes)),
            "long episodes": lambda: _until_one_fails(self._long()),
            "episodes after reset()": lambda: _until_one_fails(self._reused()),
        }

    def _size(self, arms: int, horizon: int) -> Size:
        declared = self.options.arms or arms
        return Size(declared, 0, horizon + 2 * max(0, declared - arms))

    def _probe(self) -> None:
        sizes, support = [self._size(*shape) for shape in SHORT], self.runner.support
        if shared := leftover_state.shares_state(self.runner, sizes[0]):
            self._report("shares-state", shared)
            return
        scripts = ((size, family(size, support)) for size in sizes for family in SCRIPTED)
        _until_one_fails(
            episode for size, each in scripts for episode in self.runner.each(size, each, stop=size.horizon)
        )

    def _dealt(
        self, shapes: Iterable[tuple[int, ...]], dealer: Callable[..., Dealer], seconds: float = 0
    ) -> Iterator[IndexEpisode]:
        for arms, horizon, *stop in shapes:
            size, seed = self._size(arms, horizon), int(self.rng.integers(SEED_LIMIT))
            deal = dealer(self.index, size, self.runner.support, self.rng)
            yield self.runner.play(Scenario(size, (), seed, stop=min(stop, default=None)), dealer=deal, seconds=seconds)

    def _long(self) -> Iterator[IndexEpisode]:
        yield from self._dealt(LONG, dealers.photo_finishes)
        # One arm far ahead, and then far behind: a lapse stands out, and so does a memory that is too short.
        size, scaled = self._size(2, 3000), self.runner.support.scaled
        table = tables.one_against_rest(size, 1, scaled([1] * 1500 + [0]), scaled([0, 0, 0, 1, 0]))
        yield self.runner.play(Scenario(size, table))
        yield from self._dealt([(5, 12_000)], dealers.coins, seconds=0.5)
        yield from self._dealt([(2, 70_000)], dealers.coins, seconds=2)

    def _reused(self) -> Iterator[IndexEpisode]:
        for shape in PHOTO_FINISHES[12:18] if self.runner.has_reset else ():
            size = self._size(*shape)
            first, second, *_ = tables.clear_winners(size, self.runner.support)
            yield self.runner.play(Scenario(size, second, earlier=(first,)))
            deal = dealers.photo_finishes(self.index, size, self.runner.support, self.rng)
            yield self.runner.play(Scenario(size, (), earlier=(first, second)), dealer=deal)

    def _report_strays(self) -> None:
        if not self.findings and (fault := self.runner.first_fault):
            kind, explanation = self._diagnose(fault)
            self.findings[kind] = wording.index_finding(kind, fault, self.name, explanation)
        super()._report_strays()

    def _diagnose(self, fault: IndexEpisode) -> tuple[str, str]:
        if fault.symptom is Symptom.BUDGET:
            return "wrong-opening", f"{self.name} plays each arm once, in any order, before it plays any again."
        episodes = [fault]
        with suppress(OutOfTime):
            for dealer in (partial(dealers.noisy, fading=True), dealers.photo_finishes):
                episodes += self._dealt(FITTING, dealer)
            if diagnosis := index_fitting.diagnose([each for each in episodes if each.played], self.name):
                return diagnosis
        return "wrong-arm", f"{self.name} plays an arm of greatest index, under any tie rule."

    def _finding(self, kind: str, episode: IndexEpisode) -> Finding:
        return wording.index_finding(kind, episode, self.name, wording.EXPLANATIONS.get(kind, ""))


def _until_one_fails(episodes: Iterable[IndexEpisode]) -> None:
    """The runner remembers the one that does."""
    any(episode.symptom for episode in episodes)
