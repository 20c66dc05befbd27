"""The page in headless Chromium, with every proof unfolded."""

import html
import json
import os
import re
import shutil
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

from tests.report.reading import MIXED

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("browser")]

LAPTOP, PHONE = 1280, 375
FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--hide-scrollbars", "--dump-dom"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
]


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    out = tmp_path_factory.mktemp("report")
    command = [sys.executable, "-m", "proofs", "report", MIXED, "--out", out, "--json"]
    run = subprocess.run(command, capture_output=True, timeout=900)
    assert run.returncode == 1, run.stderr
    return Path(json.loads(run.stdout)["page"])


@pytest.fixture(scope="module", params=[LAPTOP, PHONE])
def seen(request, written, tmp_path_factory):
    site, profile = tmp_path_factory.mktemp("site"), tmp_path_factory.mktemp("profile")
    shutil.copy(Path(__file__).with_name("measure.html"), site)
    # Without its policy, anything that the page asks for shows up as a request.
    page = re.sub(rb'<meta http-equiv="Content-Security-Policy".*', b"", written.read_bytes())
    (site / "index.html").write_bytes(page)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/measure.html?width={request.param}"
        command = ["chromium", *FLAGS, f"--user-data-dir={profile}", address]
        try:
            dumped = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True).stdout
        finally:
            server.shutdown()
    measured = json.loads(html.unescape(re.search("<pre>(.*)</pre>", dumped)[1]))
    assert measured["width"] == request.param
    return measured


def test_the_page_does_not_scroll_sideways(seen):
    assert seen["overflow"] == 0


def test_formulas_wrap(seen):
    """On a phone, a fraction or a root that is too wide cannot be broken, and scrolls by itself."""
    assert len(seen["scrolling"]) <= (0.05 * seen["formulas"] if seen["width"] == PHONE else 0), seen["scrolling"]


def test_mathml_is_laid_out(seen):
    assert seen["fractions"] > 100
    assert seen["unstacked"] == seen["invisible"] == []


def test_figures_show_and_the_graphs_names_fit(seen):
    assert (seen["images"], seen["spilling"]) == (3, 0)


def test_every_link_resolves(seen):
    assert seen["dangling"] == []


def test_nothing_is_loaded(seen):
    assert seen["loaded"] == []
