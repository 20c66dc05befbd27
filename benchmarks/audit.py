"""Audit every valid and faulty policy of the test suite under many seeds: python -m benchmarks.audit [SEEDS]"""

import statistics
import sys
import time

from etc_sim import audit
from tests.auditing.implementations import FAULTY, VALID


def shifted(factory, offset):
    """Change the policy's own randomness too, in the scripted stage, whose seeds are fixed."""
    return lambda k, m, n, seed: factory(k, m, n, seed + 1000 * offset)


def main(seeds):
    groups = {"valid": {name: (factory, set()) for name, factory in VALID.items()}, "faulty": FAULTY}
    mistakes = 0
    for title, group in groups.items():
        seconds, wrong, renamed = [], 0, 0
        for name, (factory, kinds) in group.items():
            for seed in range(seeds):
                start = time.process_time()
                result = audit(shifted(factory, seed), seed=seed)
                seconds.append(time.process_time() - start)
                found = {finding.kind for finding in result.findings}
                wrong += bool(found) != bool(kinds)
                renamed += bool(found and kinds) and found != kinds
                if found != kinds:
                    print(f"  {name}, seed {seed}: {sorted(found)} for {sorted(kinds)}", flush=True)
        print(
            f"{len(group)} {title} policies, {len(seconds)} audits: {wrong} wrong verdicts, {renamed} under another "
            f"name; CPU median {statistics.median(seconds):.2f} s, most {max(seconds):.2f} s",
            flush=True,
        )
        mistakes += wrong
    return bool(mistakes)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 10))
