"""The lines of a stack that matter to the user whose code it ran."""

import importlib
import sysconfig
import traceback
from collections.abc import Iterable
from itertools import dropwhile
from pathlib import Path

OWN_CODE = Path(__file__).parents[1]
LIBRARIES = ("<frozen", *(sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")))


def describe_exception(error: BaseException) -> str:
    summary = "".join(traceback.format_exception_only(error)).strip()
    return f"raised {summary}{whereabouts(traceback.extract_tb(error.__traceback__))}"


def whereabouts(frames: Iterable[traceback.FrameSummary]) -> str:
    """From a stack, outermost frame first: the user's innermost line, and a library's line below it if there is one."""
    foreign = [frame for frame in dropwhile(lambda frame: not _is_ours(frame), frames) if not _is_plumbing(frame)]
    users = [frame for frame in foreign if not _is_a_librarys(frame)]
    shown = users[-1:] + [frame for frame in foreign[-1:] if frame not in users]
    return "".join(
        f"\n    {frame.filename}:{frame.lineno}, in {frame.name}" + (f": {frame.line}" if frame.line else "")
        for frame in shown
    )


def _is_ours(frame: traceback.FrameSummary) -> bool:
    return any(Path(frame.filename).is_relative_to(OWN_CODE.with_name(package)) for package in ("etc_sim", "proofs"))


def _is_a_librarys(frame: traceback.FrameSummary) -> bool:
    """Cython's frames, such as numpy's generators have, keep the path at which they were compiled."""
    return frame.filename.startswith(LIBRARIES) or frame.filename.endswith((".pyx", ".pxd", ".pxi"))


def _is_plumbing(frame: traceback.FrameSummary) -> bool:
    return _is_ours(frame) or frame.filename.startswith(("<frozen importlib", importlib.__file__))
