"""Writing the whole library for Coq and having Coq check it, beside `verify` in the same run."""

import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory


def timed(*command, cwd=None):
    start = time.perf_counter()
    subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main():
    verify = sys.executable, "-m", "proofs", "verify"
    with TemporaryDirectory() as folder:
        plain, writing = timed(*verify), timed(*verify, "--coq", folder)
        size = sum(file.stat().st_size for file in Path(folder).glob("*.v"))
        timed("coq_makefile", "-f", "_CoqProject", "-o", "Makefile", cwd=folder)
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        building = timed("make", "-j2", cwd=folder)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"verify --coq {writing:6.1f} s  {writing / plain:5.1f} times verify, for {size / 1e6:.1f} MB")
    print(f"make -j2     {building:6.1f} s  {building / plain:5.1f} times verify, with {cpu:.0f} s of CPU")
    print(f"The largest process of all took {after.ru_maxrss / 1e3:.0f} MB")


if __name__ == "__main__":
    main()
