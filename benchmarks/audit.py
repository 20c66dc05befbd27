"""Audit the test suite's policies under many seeds: python -m benchmarks.audit [SEEDS] [GROUP]..."""

import statistics
import sys
import time

from etc_sim import audit
from tests.auditing import implementations, index_policies, thompson_policies


def shifted(factory, offset):
    """Change the policy's own randomness too, in the scripted stage, whose seeds are fixed."""
    return lambda *arguments: factory(*arguments[:-1], arguments[-1] + 1000 * offset)


def cases():
    """The name, a maker of the factory, the options, the kinds of finding and words that they must have."""
    for name, factory in implementations.VALID.items():
        yield name, lambda factory=factory: factory, {}, set(), ""
    for name, (factory, kinds) in implementations.FAULTY.items():
        yield name, lambda factory=factory: factory, {}, kinds, ""
    for name, (factory, options) in index_policies.VALID.items():
        yield name, lambda factory=factory: factory, options, set(), ""
    for name, (factory, options, kind, words) in index_policies.FAULTY.items():
        yield name, lambda factory=factory: factory, options, {kind}, words
    yield "SharesItsCounts", index_policies.sharing, {"policy": "ucb1"}, {"shares-state"}, ""
    yield "SharesItsPosterior", thompson_policies.sharing, {"policy": "thompson"}, {"shares-state"}, ""


def measure(title, group, seeds):
    seconds, wrong, renamed = [], 0, 0
    for name, make, options, kinds, words in group:
        for seed in range(seeds):
            start = time.process_time()
            result = audit(shifted(make(), seed), seed=seed, timeout=600, **options)
            seconds.append(time.process_time() - start)
            found = {finding.kind for finding in result.findings}
            misnamed = found != kinds or words not in str(result) or ("choices fit" in str(result) and not words)
            wrong += bool(found) != bool(kinds)
            renamed += bool(found and kinds) and misnamed
            if misnamed:
                print(f"  {name}, seed {seed}, for {sorted(kinds)}:", *result.findings, flush=True)
    print(
        f"{title}: {len(group)} policies, {len(seconds)} audits, {wrong} wrong verdicts, {renamed} under another name; "
        f"CPU median {statistics.median(seconds):.2f} s, most {max(seconds):.2f} s",
        flush=True,
    )
    return wrong


def main(seeds="10", *titles):
    groups = {}
    for case in cases():
        _, _, options, kinds, _ = case
        family = {None: "etc", "thompson": "thompson"}.get(options.get("policy"), "index")
        groups.setdefault(f"{'faulty' if kinds else 'valid'}-{family}", []).append(case)
    return bool(sum(measure(title, groups[title], int(seeds)) for title in titles or groups))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
