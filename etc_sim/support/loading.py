"""Run a user's Python file or module, and say in one message what went wrong if that fails."""

import difflib
import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from etc_sim.support.inputs import InputError
from etc_sim.support.tracebacks import describe_exception


def load_factory(target: str) -> Any:
    """The function that FILE.py:FACTORY or MODULE:FACTORY names."""
    source, name = split_target(target, "factory")
    if not callable(found := load_named(source, name)):
        raise InputError(f"{name} in {source} is not a function")
    return found


def split_target(target: str, noun: str) -> tuple[str, str]:
    """The file or module, and the name in it."""
    source, _, name = (part.strip() for part in target.rpartition(":"))
    source = source.removesuffix(":")  # pytest's habit: FILE.py::NAME
    if not source or not all(part.isidentifier() for part in name.split(".")):
        raise InputError(f"name the {noun} as FILE.py:{noun.upper()} or MODULE:{noun.upper()}, not {target!r}")
    return source, name


def load_named(source: str, name: str) -> Any:
    """What a file or module has under this name. It sees no command-line arguments."""
    is_module = all(part.isidentifier() for part in source.split(".")) and not source.lower().endswith(".py")
    sys.argv = [source]
    found: Any = _load_module(source) if is_module else load_file(source)
    for part in name.split("."):
        if not hasattr(found, part):
            close = difflib.get_close_matches(part, dir(found), n=1)
            raise InputError(f"{source} has no {name}" + "".join(f": did you mean {each}?" for each in close))
        found = getattr(found, part)
    return found


def load_file(path: str | Path, text: bytes | None = None) -> ModuleType:
    """With its `text`, the file need not exist."""
    file = Path(path).expanduser().absolute()
    try:
        source = text or file.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    module = new_module(file)
    with _reporting(path):
        exec(compile(source, file, "exec", dont_inherit=True), vars(module))
    return module


def new_module(file: Path) -> ModuleType:
    """An empty module for a file. It is not `__main__`, and can import its neighbours, then and later."""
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
    return module


def _load_module(name: str) -> ModuleType:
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
        raise InputError(f"{place}: syntax error: {error.msg}{line}") from error
    except (Exception, SystemExit) as error:
        raise InputError(f"loading {source} {describe_exception(error)}") from error
