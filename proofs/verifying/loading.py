"""What the library or a user's file states. Loading runs no proof."""

import __future__

import ast
import inspect
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import patch

from proofs import library
from proofs.axioms import AXIOMS
from proofs.kernel import rules
from proofs.language.definitions import Definition, definitions
from proofs.tactics.statements import Conjecture, Statement
from proofs.tactics.theorems import Theorem, describe
from proofs.tactics.transcript import theorems_in
from proofs.verifying.blocks import Unparsed, top_level


@dataclass(frozen=True)
class LoadFailure:
    """`message` starts with the file and line. `theorem` names the theorem that could not be stated, if any."""

    message: str
    theorem: str | None = None


@dataclass(frozen=True)
class Source:
    """A topic of the library or a user's file, with what it states itself, in order."""

    name: str
    doc: str
    theorems: tuple[Theorem, ...]
    conjectures: tuple[Conjecture, ...]
    definitions: tuple[Definition, ...]
    failures: tuple[LoadFailure, ...]


def load_library() -> list[Source]:
    sources, seen = [], set[Definition]()
    for topic in library._TOPICS:
        module = import_module(f"{library.__name__}.{topic}")
        new = [value for value in vars(module).values() if isinstance(value, Definition) and value not in seen]
        seen.update(new)
        sources.append(Source(topic, inspect.getdoc(module) or "", tuple(theorems_in(vars(module))), (), (*new,), ()))
    return sources


def load_file(file: Path) -> Source:
    return _Run(file).source(file.read_bytes())


def foreign_axioms(since: int) -> str:
    """A complaint about the axioms that were declared after the first `since`; empty if there are none."""
    names = [str(fact.inputs[0]) for fact in rules.axioms[since:] if fact not in AXIOMS.values()]
    return f"it declares its own axiom ({', '.join(names)}): state that as a hypothesis in given=" if names else ""


@dataclass
class _Run:
    """One file, run a statement at a time so that a failure does not stop the rest."""

    file: Path
    failures: list[LoadFailure] = field(default_factory=list)
    future_flags: int = 0

    def source(self, content: bytes) -> Source:
        module = _new_module(self.file)
        with _recording(vars(module)) as made:
            for part in top_level(self._decoded(content), str(self.file)):
                if isinstance(part, Unparsed):
                    self._fail(part.error.lineno, _described(part.error, self.file), part.text)
                else:
                    self._execute(part, module)
        if not made and not self.failures:
            self._fail(None, "it holds nothing to check: state a @theorem or a @conjecture at its top level")
        of_library = [vars(loaded) for name, loaded in [*sys.modules.items()] if name.startswith(library.__name__)]
        imported = {id(value) for names in of_library if names is not vars(module) for value in names.values()}
        named = {id(value) for value in vars(module).values()} - imported
        return Source(
            self.file.name,
            inspect.getdoc(module) or "",
            tuple(statement for statement in made if isinstance(statement, Theorem)),
            tuple(statement for statement in made if isinstance(statement, Conjecture)),
            tuple(definition for definition in definitions.values() if id(definition) in named),
            tuple(self.failures),
        )

    def _decoded(self, content: bytes) -> str:
        try:
            if b"\0" in content:  # UTF-16 without its mark would pass for UTF-8.
                raise UnicodeError("it holds null bytes")
            return decode_source(content)
        except (SyntaxError, UnicodeError) as error:
            self._fail(None, f"it is not UTF-8 text: save it as UTF-8 ({error})")
            return ""

    def _execute(self, part: ast.stmt, module: ModuleType) -> None:
        axioms_before = len(rules.axioms)
        try:
            code = compile(ast.Module([part], []), self.file, "exec", self.future_flags, dont_inherit=True)
            self.future_flags |= code.co_flags & __future__.annotations.compiler_flag
            doc = module.__doc__
            exec(code, vars(module))
            module.__doc__ = doc or module.__doc__  # Run alone, any bare string passes for the docstring.
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(self.file)]
            line = lines[-1] if lines else getattr(error, "lineno", part.lineno)
            self._fail(line, _described(error, self.file), _function_at(part, lines[0] if lines else line))
        if complaint := foreign_axioms(axioms_before):
            self._fail(part.lineno, complaint)

    def _fail(self, line: int | None, message: str, code: str = "") -> None:
        place = f"{self.file.name}:{line}" if line else self.file.name
        stated = re.search(r"^\s*@(?:\w+\.)*(\w+).*?^\s*def\s+(\w+)", code, re.DOTALL | re.MULTILINE)
        theorem = stated[2] if stated and stated[1] == "theorem" else None
        self.failures.append(LoadFailure(f"{place}: {f'in {stated[2]}: ' if stated else ''}{message}", theorem))


def _described(error: BaseException, file: Path) -> str:
    if isinstance(error, SyntaxError):
        elsewhere = (
            f" in {Path(str(error.filename)).name}:{error.lineno}" if error.filename not in (None, str(file)) else ""
        )
        return f"syntax error{elsewhere}: {error.msg}"
    return "it calls sys.exit" if isinstance(error, SystemExit) else describe(error)


def _function_at(part: ast.stmt, line: int | None) -> str:
    """The text of the decorated function that spans a line."""
    for node in ast.walk(part):
        decorators = node.decorator_list if isinstance(node, ast.FunctionDef) else []
        if decorators and decorators[0].lineno <= (line or 0) <= getattr(node, "end_lineno", 0):
            return ast.unparse(node)
    return ""


def _new_module(file: Path) -> ModuleType:
    """A module that is not `__main__`, and that can import its neighbours."""
    packages: list[str] = []
    for folder in file.parents:
        if not (folder / "__init__.py").is_file():
            break
        packages.insert(0, folder.name)
    sys.path[:0] = [path for path in dict.fromkeys(map(str, (file.parent, folder))) if path not in sys.path]
    name = ".".join([*packages, file.stem])
    while name in sys.modules:
        name += "_"
    module = sys.modules[name] = ModuleType(name)
    module.__file__, module.__package__ = str(file), ".".join(packages)
    return module


@contextmanager
def _recording(namespace: dict[str, Any]) -> Iterator[list[Statement]]:
    """The statements that a module makes, even those whose name it reuses, and none that it imports."""
    made: list[Statement] = []

    def recorded(initialise: Any) -> Any:
        def __init__(statement: Statement, *fields: Any, **named: Any) -> None:
            initialise(statement, *fields, **named)
            frames = [frame for frame, _ in traceback.walk_stack(inspect.currentframe())]
            running = next((frame.f_globals for frame in frames if frame.f_code.co_name == "<module>"), None)
            if running is namespace and all(frame.f_code is not Statement.at.__code__ for frame in frames):
                made.append(statement)

        return __init__

    with (
        patch.object(Theorem, "__init__", recorded(Theorem.__init__)),
        patch.object(Conjecture, "__init__", recorded(Conjecture.__init__)),
    ):
        yield made
