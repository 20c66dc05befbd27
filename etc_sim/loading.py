"""Run a user's Python file or module, and say in one message what went wrong if that fails."""

import importlib
import sys
import sysconfig
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import dropwhile
from pathlib import Path
from types import ModuleType

from etc_sim.inputs import InputError

OWN_CODE = Path(__file__).parent
LIBRARIES = ("<frozen", *(sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")))


class LoadError(InputError):
    """A user's file exists, but has a syntax error or raises when it is run."""


def load_file(path: str | Path) -> ModuleType:
    """Run a file as a module that is not `__main__`. It can import its neighbours, then and later."""
    file = Path(path).expanduser().absolute()
    try:
        source = file.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    root, package = file.parent, list[str]()
    while (root / "__init__.py").is_file() and root != root.parent:
        root, package = root.parent, [root.name, *package]
    for folder in (root, file.parent):
        _search_first(folder)
    name = ".".join([*package, file.stem])
    while name in sys.modules:
        name += "_"
    module = sys.modules[name] = ModuleType(name)
    module.__file__, module.__package__ = str(file), ".".join(package)
    with _reporting(path):
        exec(compile(source, file, "exec", dont_inherit=True), vars(module))
    return module


def load_module(name: str) -> ModuleType:
    """Import a module that is installed or lies in the current folder."""
    _search_first(Path.cwd())
    with _reporting(name):
        return importlib.import_module(name)


def _search_first(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))


@contextmanager
def _reporting(source: object) -> Iterator[None]:
    try:
        yield
    except SyntaxError as error:
        place = f"{error.filename}:{error.lineno}" if error.lineno else source
        line = f"\n    {error.text.strip()}" if error.text and error.text.strip() else ""
        raise LoadError(f"{place}: syntax error: {error.msg}{line}") from error
    except (Exception, SystemExit) as error:
        raise LoadError(f"loading {source} {describe_exception(error)}") from error


def describe_exception(error: BaseException) -> str:
    summary = "".join(traceback.format_exception_only(error)).strip()
    return f"raised {summary}{whereabouts(traceback.extract_tb(error.__traceback__))}"


def whereabouts(frames: Iterable[traceback.FrameSummary]) -> str:
    """From a stack, outermost frame first: the user's innermost line, and a library's line below it if there is one."""
    foreign = [frame for frame in dropwhile(lambda frame: not _is_ours(frame), frames) if not _is_plumbing(frame)]
    users = [frame for frame in foreign if not frame.filename.startswith(LIBRARIES)]
    shown = users[-1:] + [frame for frame in foreign[-1:] if frame not in users]
    return "".join(
        f"\n    {frame.filename}:{frame.lineno}, in {frame.name}" + (f": {frame.line}" if frame.line else "")
        for frame in shown
    )


def _is_ours(frame: traceback.FrameSummary) -> bool:
    return any(Path(frame.filename).is_relative_to(OWN_CODE.with_name(package)) for package in ("etc_sim", "proofs"))


def _is_plumbing(frame: traceback.FrameSummary) -> bool:
    return _is_ours(frame) or frame.filename.startswith(("<frozen importlib", importlib.__file__))
