"""Where steps are kept: the library's beside its scripts, a file a topic, and users' in the cache, a file a step."""

import gzip
import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from uuid import uuid4

from platformdirs import user_cache_path

from proofs.storage.tables import Entry, Table, Writer

LIBRARY = Path(__file__).parents[1] / "library"
STEPS = LIBRARY / "steps"
MAX_CACHE = 64 * 2**20  # Bytes, shared equally by one folder for each first digit of a key.
_BLOCK = 4096  # What the smallest file takes.


def topic_file(script: Path) -> Path:
    return STEPS / f"{'.'.join(script.relative_to(LIBRARY).with_suffix('').parts)}.json.gz"


@cache
def shipped(script: Path) -> Table:
    """The steps of the theorems in a Python file. Only the library has any."""
    return Table.read(topic_file(script)) if script.is_relative_to(LIBRARY) else Table({}, [])


def save(file: Path, writer: Writer) -> None:
    """Whoever reads the file meanwhile sees the old one or the new one."""
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f"{uuid4().hex}.draft")
    try:
        draft.write_bytes(gzip.compress(writer.text(), mtime=0))
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def cached(key: str) -> Table:
    table = Table({}, [])
    with suppress(OSError, RuntimeError):  # The cache may be read-only, and there may be no home folder.
        table = Table.read(file := _cache_file(key))
        os.utime(file)
    return table


def remember(key: str, entry: Entry) -> None:
    """Cache a step if that can be done, and drop those that have gone unused for longest."""
    with suppress(OSError, RuntimeError, ValueError):  # JSON refuses an integer of thousands of digits.
        (writer := Writer()).add(key, entry)
        save(file := _cache_file(key), writer)
        room = MAX_CACHE // 16
        found = [(other, other.stat()) for other in file.parent.iterdir() if other.is_file()]
        for other, status in sorted(found, key=lambda pair: -pair[1].st_mtime):
            if (room := room - max(status.st_size, _BLOCK)) < 0:
                other.unlink(missing_ok=True)


def _cache_file(key: str) -> Path:
    return user_cache_path("banditproof", appauthor=False) / "steps" / key[0] / f"{key}.json.gz"
