"""Each line of a file gets its own verdict."""

import io
import json
import time

import pytest

from proofs import check_file, processes
from proofs.claims.files import MAX_BYTES, MAX_CLAIMS
from proofs.claims.workers import _idle
from proofs.language.parsing import parse_claim
from tests.commands import run

TRUE, FALSE, OPEN, BAD = "x² ≥ 0", "x^2 > 0", "x < 0 given x + exp(x) = 2", "x/2y > 0"


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (file := tmp_path / "claims.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    return save


def statuses(checked):
    return [(claim.line, claim.status) for claim in checked.claims]


@pytest.mark.parametrize(("start", "end"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r"), ("", " \t\n")], ids=ascii)
def test_each_line_gets_a_verdict_however_the_file_was_saved(saved, start, end):
    seen = []
    text = start + end.join(["# Lemma 1", BAD, "", TRUE, "\xa0", "  # x <", FALSE])
    checked = check_file(saved(text), timeout=60, progress=lambda *counts: seen.append(counts))
    assert statuses(checked) == [(2, "error"), (4, "proved"), (7, "refuted")]
    assert checked.claims[2].witness == {"x": "0"}
    assert str(checked).endswith("3 claims: 1 proved, 1 refuted, 1 not read.")
    assert (seen[0], seen[-1], checked.ok, bool(checked)) == ((0, 3), (3, 3), False, False)


def test_a_stray_byte_spoils_only_its_own_line(saved):
    checked = check_file(saved("# Hölder\nx² >= 0\n1 > 0".encode("cp1252")), timeout=60)
    assert statuses(checked) == [(2, "error"), (3, "proved")]
    assert "UTF-8" in checked.claims[0].explanation


@pytest.mark.parametrize(
    ("line", "read_as"),
    [
        ("x > 0", "x > 0 given x > 1"),
        ("y > 0 for z > 0", "y > 0 given z > 0"),
        ("n > 0", "n > 0 given k ≥ 1 and k ≤ n and n ∈ ℤ"),
        ("y > 0 for y > x", "y > 0 given x > 1 and y > x"),
    ],
)
def test_a_line_takes_the_givens_that_bear_on_it(line, read_as):
    claim = parse_claim(line, ["x > 1, k >= 1", "k <= n", "0 < w < 0"], ["n", "j"], shared=True)
    assert (str(claim), claim.remarks) == (read_as, ())


@pytest.mark.parametrize(("lines", "code"), [([TRUE], 0), ([TRUE, FALSE], 1), ([FALSE, BAD], 2)])
def test_the_command_reads_standard_input_and_exits_with_the_worst_status(lines, code, capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("\n".join(lines).encode())))
    status, out, _ = run(capsys, "check", "--file", "-", "--certify", "--json")
    printed = json.loads(out)
    assert (status, printed["ok"], len(printed["claims"])) == (code, not code, len(lines))
    assert printed["claims"][0].keys() == {"line", "status", "read_as", "witness", "explanation", "oracles"}
    assert [claim["oracles"] for claim in printed["claims"]] == [[]] * len(lines)


@pytest.mark.exhaustive
@pytest.mark.parametrize(("other", "code"), [(TRUE, 3), (FALSE, 1)])
def test_an_unknown_claim_counts_for_less_than_a_false_one(other, code, saved, capsys):
    assert run(capsys, "check", "--file", saved(f"{OPEN}\n{other}"))[0] == code


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("#" * (MAX_BYTES + 1), [], "1,000,000 bytes"),
        ("x > 0\n" * (MAX_CLAIMS + 1), [], "2,000 claims"),
        ("# Nothing yet\n", [], "holds no claim"),
        (TRUE.encode("utf-16"), [], "not UTF-8"),
        (TRUE, ["--given", "x >"], "missing after 'x >'"),
        (TRUE, ["--timeout", "0"], "timeout"),
        (TRUE, ["--best", "x"], "one claim"),
        (TRUE, ["x > 0"], "either a CLAIM"),
        (TRUE, ["--file", "no such file"], "cannot read no such file"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_bad_input_gets_one_message(content, options, cause, saved, capsys):
    status, out, err = run(capsys, "check", "--file", saved(content), *options)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_standard_input_is_not_read_beyond_the_limit(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(stream := io.BytesIO(b"x > 0\n" * MAX_BYTES)))
    with pytest.raises(ValueError, match="standard input is too large"):
        check_file("-")
    assert stream.tell() == MAX_BYTES + 1


def test_ctrl_c_stops_every_busy_worker(saved):
    def busy():
        return processes._children.difference(*_idle.values()) - others

    def interrupt(done, total):
        while not (seen := busy()):
            time.sleep(0.01)
        workers.extend(seen)
        raise KeyboardInterrupt

    others, workers = processes._children.difference(*_idle.values()), []
    with pytest.raises(KeyboardInterrupt):
        check_file(saved(f"{OPEN}\n" * 500), timeout=600, progress=interrupt)
    assert not busy()
    assert all(worker.process.poll() is not None for worker in workers)
