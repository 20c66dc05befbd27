"""Putting files into a folder that may hold an earlier set of them, and other people's files.

A set has one page, whose stamp says whether everything in it held, and the digest of each file that came with it.
A report's page is the one that people read. Any other set gets a hidden one.
"""

import hashlib
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from etc_sim.support.inputs import InputError

PAGE = "index.html"
_STAMP = re.compile(rb'(?:<meta name="banditproof-report" content="|\Abanditproof: )(passed|failed)([ 0-9a-f]*)')


def stamp(ok: bool, files: Mapping[str, bytes]) -> str:
    """The content of the page's "banditproof-report" meta element."""
    return " ".join(["passed" if ok else "failed", *map(_digest, files.values())])


@dataclass(frozen=True)
class Folder:
    path: Path
    what: str = "report"
    page: str = PAGE

    @classmethod
    def named(cls, path: object, what: str) -> "Folder":
        """The folder that a user chose for a set with a hidden page, such as a "Coq project"."""
        if not isinstance(path, str | os.PathLike) or path == "":
            raise InputError(f"the {what} needs the path of a folder, not {path!r}")
        return cls(Path(os.path.expanduser(path)), what, f".banditproof-{what.lower().replace(' ', '-')}")

    def check(self, names: Sequence[str] = ()) -> None:
        """Refuse, before any work is done, a folder that cannot take the page and the files of these names."""
        with self._reporting():
            nearest = next(folder for folder in (self.path, *self.path.parents) if os.path.lexists(folder))
            if not nearest.is_dir():
                raise InputError(f"{nearest} is not a folder: the {self.what} needs one")
            if not os.access(nearest, os.W_OK | os.X_OK):
                raise InputError(f"cannot write the {self.what} to {self.path}: Permission denied")
            if not self._stamp():
                self._refuse_stranger(self.page, set())
            # A whole set that has lost its page may be ours. Only the new files can tell.
            if self._stamp()[1:] or not all((self.path / name).is_file() for name in names):
                for name in names:
                    self._refuse_stranger(name, {*self._stamp()})

    def holds_passed_report(self) -> bool:
        with self._reporting():
            return self._stamp()[:1] == ["passed"]

    def write(self, files: Mapping[str, bytes]) -> list[Path]:
        """Publish under a hidden page. It keeps the old digests, for the files that this set does not replace."""
        with self._reporting():
            digests = sorted({*self._stamp()[1:], *map(_digest, files.values())})
        return self.publish(f"banditproof: passed {' '.join(digests)}\n", files)[:-1]

    def publish(self, page: str, files: Mapping[str, bytes]) -> list[Path]:
        """Write everything aside, and only then move it into place, the page last."""
        self.check()
        contents = {**files, self.page: page.encode(errors="backslashreplace")}
        with self._reporting():
            for name, content in files.items():
                self._refuse_stranger(name, {*self._stamp(), _digest(content)})
            self.path.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=self.path, prefix=".banditproof-") as aside:
                # A file that is already right keeps its time, so that make need not work on it again.
                new = [name for name, content in contents.items() if content != _plain_content(self.path / name)]
                for name in new:
                    Path(aside, name).write_bytes(contents[name])
                for name in new:
                    Path(aside, name).replace(self.path / name)
        return [self.path / name for name in contents]

    def _stamp(self) -> list[str]:
        found = _STAMP.search(_plain_content(self.path / self.page) or b"")
        return (found[1] + found[2]).decode().split() if found else []

    def _refuse_stranger(self, name: str, ours: set[str]) -> None:
        file = self.path / name
        content = _plain_content(file)
        if os.path.lexists(file) and (content is None or _digest(content) not in ours):
            raise InputError(f"{file} is not as a {self.what} left it, so it stays: move it, or choose another folder")

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"cannot write the {self.what} to {self.path}: {error.strerror}") from error


def _plain_content(file: Path) -> bytes | None:
    """None for a link or a folder, which no set leaves."""
    return file.read_bytes() if file.is_file() and not file.is_symlink() else None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
