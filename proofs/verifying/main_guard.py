"""The part of a file's `if __name__ == "__main__":` that must run for its statements to be checked."""

import ast
from collections.abc import Iterable, Iterator, Sequence

_BLOCKS = (ast.FunctionDef, ast.ClassDef)


class MainGuard:
    def __init__(self, file: Sequence[ast.stmt]) -> None:
        nodes = [node for part in file for node in ast.walk(part)]
        names = {"theorem", "conjecture"}
        names |= {node.asname for node in nodes if isinstance(node, ast.alias) and node.name in names and node.asname}
        spellings, self._makers = names, set[str]()  # The names that may state something when they are called.
        while names:
            self._makers |= names
            names = {name for node in nodes for name in self._made_by(node)} - self._makers
        # An error on one of these lines costs a statement: it is part of one, or comes before one in a function.
        spans: list[tuple[ast.stmt | ast.expr, ast.expr]] = [(call, call) for call in _calls(file, spellings)]
        blocks = (node for node in nodes if isinstance(node, _BLOCKS))
        spans += [(node, call) for node in blocks for call in _calls(node.body, self._makers)]
        self.stating_lines = {line for start, end in spans for line in range(start.lineno, (end.end_lineno or 0) + 1)}

    def _made_by(self, node: ast.AST) -> list[str]:
        if isinstance(node, ast.Assign) and any(_name(part) in self._makers for part in ast.walk(node.value)):
            return [*filter(None, map(_name, node.targets))]
        return [node.name] if isinstance(node, _BLOCKS) and _calls(node.body, self._makers) else []

    def needed(self, part: ast.stmt) -> Iterator[ast.stmt]:
        """What `part` runs only as a script: its functions, and the rest up to the last line that may state."""
        for node in () if isinstance(part, _BLOCKS) else ast.walk(part):
            if isinstance(node, ast.If) and "'__main__'" in (test := ast.unparse(node.test)):
                branch = node.orelse if test.startswith("not ") or "!= '__main__'" in test else node.body
                if stating := [line for line in branch if _calls([line], self._makers)]:
                    yield from (
                        line for line in branch if line.lineno <= stating[-1].lineno or isinstance(line, _BLOCKS)
                    )


def _calls(parts: Iterable[ast.stmt], names: set[str]) -> list[ast.expr]:
    """The calls and the decorators that bear these names."""
    nodes = [node for part in parts for node in ast.walk(part)]
    decorators = [decorator for node in nodes if isinstance(node, _BLOCKS) for decorator in node.decorator_list]
    calls = [node for node in nodes if isinstance(node, ast.Call) and _name(node.func) in names]
    return [*calls, *(decorator for decorator in decorators if _name(decorator) in names)]


def _name(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""
