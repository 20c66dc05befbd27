"""What the library or a user's file states. Loading runs no proof."""

import __future__

import ast
import inspect
import os
import re
import sys
import traceback
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType

from etc_sim.support.loading import new_module
from proofs import library
from proofs.axioms import AXIOMS
from proofs.kernel import rules
from proofs.language.definitions import Definition
from proofs.tactics.failures import file_names, place
from proofs.tactics.statements import STATED, Conjecture
from proofs.tactics.theorems import Theorem, describe
from proofs.tactics.transcript import theorems_in
from proofs.verifying.blocks import Unparsed, top_level
from proofs.verifying.main_guard import MainGuard
from proofs.verifying.results import TheoremResult

Failure = TheoremResult | str  # A theorem that could not be stated, or any other error.
_AS_SCRIPT = "BANDITPROOF_AS_SCRIPT"  # The file whose guard is running, which may well verify itself.


@dataclass(frozen=True)
class Source:
    """A topic of the library or a user's file, with what it states itself, in order."""

    name: str
    doc: str
    theorems: tuple[Theorem, ...]
    conjectures: tuple[Conjecture, ...]
    definitions: tuple[Definition, ...]
    failures: tuple[Failure, ...]

    @property
    def errors(self) -> list[str]:
        return [failure if isinstance(failure, str) else failure.message for failure in self.failures]


def load_library(names: Sequence[str] = ()) -> list[Source]:
    """Every topic, or only those that hold the `names`, if all of these are public."""
    homes = {library._HOMES.get(name) for name in names}
    sources, seen = [], set[Definition]()
    for topic in (topic for topic in library._TOPICS if not homes or None in homes or topic in homes):
        module = import_module(f"{library.__name__}.{topic}")
        new = [value for value in vars(module).values() if isinstance(value, Definition) and value not in seen]
        seen.update(new)
        sources.append(Source(topic, inspect.getdoc(module) or "", tuple(theorems_in(vars(module))), (), (*new,), ()))
    return sources


def load_file(file: Path, name: str = "") -> Source:
    file_names[str(file)] = name or file.name
    return _Run(file).source(file.read_bytes())


def foreign_axioms(since: int) -> str:
    """A complaint about the axioms that were declared after the first `since`; empty if there are none."""
    names = [str(fact.inputs[0]) for fact in rules.axioms[since:] if fact not in AXIOMS.values()]
    return f"it declares its own axiom ({', '.join(names)}): state that as a hypothesis in given=" if names else ""


@dataclass
class _Run:
    """One file, run a statement at a time so that a failure does not stop the rest."""

    file: Path
    failures: list[Failure] = field(default_factory=list)
    future_flags: int = 0

    def source(self, content: bytes) -> Source:
        module = new_module(self.file)
        parts = list(top_level(self._decoded(content), str(self.file)))
        guard = MainGuard([part for part in parts if isinstance(part, ast.stmt)])
        for part in parts:
            if isinstance(part, Unparsed):
                self._fail(part.error.lineno, _described(part.error, self.file), part.text)
            else:
                self._execute(part, module)
                self._as_script(part, guard, module)
        made = vars(module).get(STATED, [])
        self.failures += [complaint for complaint in made if isinstance(complaint, str)]
        if not made and not self.failures:
            self._fail(None, "it holds nothing to check: state a @theorem or a @conjecture at its top level")
        of_library = [vars(loaded) for name, loaded in [*sys.modules.items()] if name.startswith(library.__name__)]
        imported = {id(value) for names in of_library if names is not vars(module) for value in names.values()}
        named = [value for value in vars(module).values() if id(value) not in imported]
        return Source(
            file_names[str(self.file)],
            inspect.getdoc(module) or "",
            tuple(statement for statement in made if isinstance(statement, Theorem)),
            tuple(statement for statement in made if isinstance(statement, Conjecture)),
            tuple(dict.fromkeys(value for value in named if isinstance(value, Definition))),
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

    def _as_script(self, part: ast.stmt, guard: MainGuard, module: ModuleType) -> None:
        """A script may exit, and what else goes wrong in it counts only if that costs a statement."""
        if os.environ.get(_AS_SCRIPT) == str(self.file) or not (needed := list(guard.needed(part))):
            return
        os.environ[_AS_SCRIPT], sys.argv, before = str(self.file), [str(self.file)], len(self.failures)
        harmed = [line for each in needed for line in self._execute(each, module) if line in guard.stating_lines]
        del os.environ[_AS_SCRIPT]
        if not harmed:
            del self.failures[before:]

    def _execute(self, part: ast.stmt, module: ModuleType) -> list[int | None]:
        """The lines that an exception has touched."""
        axioms_before, lines = len(rules.axioms), []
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
            lines = [] if isinstance(error, SystemExit) else [*lines, *range(part.lineno, (part.end_lineno or 0) + 1)]
        if complaint := foreign_axioms(axioms_before):
            self._fail(part.lineno, complaint)
        return lines

    def _fail(self, line: int | None, message: str, code: str = "") -> None:
        decorated = re.search(r"^\s*@(?:\w+\.)*(\w+).*?^\s*def\s+(\w+)", code, re.DOTALL | re.MULTILINE)
        message = ": ".join([place(str(self.file), line), *([f"in {decorated[2]}"] if decorated else []), message])
        name = decorated[2] if decorated and decorated[1] == "theorem" else ""
        self.failures.append(TheoremResult(name, "", "failed", message=message) if name else message)


def _described(error: BaseException, file: Path) -> str:
    if isinstance(error, SyntaxError):
        elsewhere = f" in {place(str(error.filename), error.lineno)}" if error.filename not in (None, str(file)) else ""
        return f"syntax error{elsewhere}: {error.msg}"
    return "it calls sys.exit" if isinstance(error, SystemExit) else describe(error)


def _function_at(part: ast.stmt, line: int | None) -> str:
    """The text of the decorated function that spans a line."""
    for node in ast.walk(part):
        decorators = node.decorator_list if isinstance(node, ast.FunctionDef) else []
        if decorators and decorators[0].lineno <= (line or 0) <= getattr(node, "end_lineno", 0):
            return ast.unparse(node)
    return ""
