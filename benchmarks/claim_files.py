"""A file of claims, beside the same claims one after another: python benchmarks/claim_files.py [COUNT]

Each way runs in a fresh interpreter, so both pay for starting their workers.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from etc_sim.support.machine import cores
from proofs.language.parsing import parse_claim

CASES = Path(__file__).parents[1] / "tests" / "cases" / "claims.jsonl"
WAYS = {
    "one after another": "verdicts = map(proofs.check, open(sys.argv[1], encoding='utf-8'))",
    "as a file": "verdicts = proofs.check_file(sys.argv[1]).claims",
}


def timed(code, file):
    program = f"import sys, proofs; {code}; print(sum(verdict.status != 'unknown' for verdict in verdicts))"
    start = time.perf_counter()
    settled = subprocess.run([sys.executable, "-c", program, file], check=True, stdout=subprocess.PIPE).stdout
    return time.perf_counter() - start, int(settled)


def main(count):
    cases = [json.loads(line) for line in CASES.read_text(encoding="utf-8").splitlines()[:count]]
    lines = [f"{parse_claim(case['claim'], case['given'], case['integers'])}\n" for case in cases]
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder) / "claims.txt").write_text("".join(lines), encoding="utf-8")
        results = [timed(code, file) for code in WAYS.values()]
    for way, (seconds, settled) in zip(WAYS, results, strict=True):
        print(f"{way:18} {seconds:6.1f} s, {settled} of {len(lines)} settled")
    print(f"On {cores()} cores the file takes {results[1][0] / results[0][0]:.2f} of the time.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100)
