import pytest

from proofs import show, verify

OWN_ETC = """
from proofs import Always, E, ForAll, conjecture, define
from proofs.library.symbols import A, m, t

ETC = define("ETC", [m], Always(ForAll(t, A(t) >= m)), context=[A])

@conjecture(given=[ETC(m), m >= 1], claim=E(A(1)) >= m)
def mine(): ...
"""


def test_a_file_that_defines_its_own_etc(tmp_path):
    file = tmp_path / "own.py"
    file.write_text(OWN_ETC)
    assert verify(file).conjectures[0].status == "open"
    with pytest.raises(ValueError, match=r"own\.py has nothing called 'mien'.*ETC is already defined"):
        show("mien", file=file)
