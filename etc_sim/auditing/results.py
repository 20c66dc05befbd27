"""What an audit returns."""

from dataclasses import dataclass, field

from etc_sim.support.display import Displayed, counted

NAMES = {"etc": "ETC", "ucb1": "UCB1", "ucb": "UCB", "moss": "MOSS", "thompson": "Thompson sampling"}


@dataclass(frozen=True)
class Finding(Displayed):
    """One kind of fault, and the scenario that shows it.

    The fields after `message` replay it: arm `i` pays `rewards[i]` pull by pull, the last value repeating, after
    one episode and a reset for each table in `earlier`. They are None or empty where no single episode shows the fault.
    """

    kind: str
    message: str
    arms: int | None = None
    explore: int | None = None
    horizon: int | None = None
    seed: int | None = None
    rewards: tuple[tuple[float, ...], ...] = field(default=(), repr=False)
    earlier: tuple[tuple[tuple[float, ...], ...], ...] = field(default=(), repr=False)
    played: tuple[int, ...] = field(default=(), repr=False)
    expected: tuple[int, ...] = field(default=(), repr=False)
    seeds: tuple[int, ...] = field(default=(), repr=False)
    """Those of all the runs, where the fault is a count over runs of Thompson sampling. `played` is the first run."""

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class Audit(Displayed):
    """The faults found, and what was tried. An audit is a search for faults, so `ok` is evidence and not proof."""

    findings: tuple[Finding, ...]
    notes: tuple[str, ...]
    """Valid choices that the code makes, such as its tie rule, and anything that the audit had to leave out."""
    tried: tuple[str, ...]
    false_alarm_rate: float
    """The most that the chance of accusing correct code can be."""
    detectable_effect: float | None
    """The smallest error in the chance of a choice that is caught 99 times in 100. None if no count was tested."""
    timed_out: bool = False
    """Whether the code was so slow that a stage had to be cut short. Without a finding, the audit is undecided."""
    policy: str = "etc"
    """What the code was held to."""

    @property
    def ok(self) -> bool:
        """Whether the audit ran to its end and found nothing."""
        return not (self.findings or self.timed_out)

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        verdict = "No fault found." if self.ok else "Undecided: time ran out before everything was tried."
        if self.findings:
            verdict = f"Not {NAMES[self.policy]}: {counted(len(self.findings), 'finding')}."
        lists = [
            "\n".join([f"{title}:", *(f"- {line}" for line in lines)])
            for title, lines in (("Notes", self.notes), ("Tried", self.tried))
            if lines
        ]
        return "\n\n".join([verdict, *map(str, self.findings), *lists])
