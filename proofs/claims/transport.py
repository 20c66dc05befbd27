"""What passes between a caller and its worker. A term travels as the calls that build it again."""

import io
import pickle
from typing import Any

from proofs.claims.search.fast_balls import HEADS
from proofs.kernel.terms import App, Const, Number, Var

# A worker's last word on each claim.
READY, WORN_OUT = "ready", "worn out"


def _constant(name: str) -> Const:
    return next(head for head in HEADS if head.name == name)


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        match value:
            case App(head, args):
                return App, (head, args)
            case Number(number):
                return Number, (number,)
            case Var(name):
                return Var, (name, value.sort)
            case Const(name):
                return _constant, (name,)
        return NotImplemented


def dumps(value: object) -> bytes:
    stream = io.BytesIO()
    _Pickler(stream).dump(value)
    return stream.getvalue()
