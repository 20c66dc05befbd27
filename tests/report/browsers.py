"""Headless browsers, driven through WebDriver BiDi, which both speak. Debian has no geckodriver for Selenium."""

import json
import os
import re
import shutil
import subprocess
from base64 import b64decode
from contextlib import contextmanager
from io import BytesIO
from itertools import count
from pathlib import Path
from xml.sax.saxutils import escape

import matplotlib
from matplotlib.image import imread

ENTER, ESCAPE, DOWN = "\ue007", "\ue00c", "\ue015"
_TEXT_FONTS = ("STIXGeneral.ttf", "STIXGeneralBol.ttf", "DejaVuSansMono.ttf")  # None has a MATH table.
_OUTPUT = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "pipesize": 2**20}  # Only its start is read.
_CHROMIUM_FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"),
    "--hide-scrollbars",  # A phone's take no room.
    *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
]
_FIREFOX_OFFLINE = 'user_pref("network.dns.disabled", true); user_pref("network.proxy.type", 0);'
_RECORD_COMPLAINTS = """() => {
  window.complaints = [];
  for (const kind of ["error", "securitypolicyviolation"])
    addEventListener(kind, (event) => complaints.push(event.message ?? event.blockedURI ?? kind), true);
}"""


class Browser:
    def __init__(self, socket, capabilities):
        self._socket, self._ids = socket, count()
        self.send("session.new", capabilities={"alwaysMatch": capabilities})
        self.context = self.send("browsingContext.create", type="tab")["context"]
        self.send("script.addPreloadScript", functionDeclaration=_RECORD_COMPLAINTS)

    def send(self, method, **parameters):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": parameters}))
        answer = json.loads(self._socket.recv(timeout=120))
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, file, width, anchor=""):
        self.send("browsingContext.setViewport", context=self.context, viewport={"width": width, "height": 800})
        for address in ("about:blank", file.as_uri() + anchor):  # An anchor alone would not load the page afresh.
            self.send("browsingContext.navigate", context=self.context, url=address, wait="complete")

    def ask(self, expression):
        """Its value, once the page has been drawn with its fonts. It may use the helpers of measure.js."""
        helpers = Path(__file__).with_name("measure.js").read_text(encoding="utf-8")
        script = (
            f"(async () => {{ {helpers}; await settled(); return JSON.stringify(await ({expression}) ?? null) }})()"
        )
        answer = self.send("script.evaluate", expression=script, target={"context": self.context}, awaitPromise=True)
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def ink(self, x, y, width, height):
        """Which pixels of this part of the window are dark."""
        clip = {"type": "box", "x": x, "y": y, "width": width, "height": height}
        picture = self.send("browsingContext.captureScreenshot", context=self.context, clip=clip)["data"]
        return imread(BytesIO(b64decode(picture)))[..., :3].mean(axis=2) < 0.7

    def press(self, keys):
        self._perform("key", [{"type": way, "value": key} for key in keys for way in ("keyDown", "keyUp")])

    def click(self, selector):
        x, y = self.ask(f"aim({json.dumps(selector)})")
        presses = [{"type": way, "button": 0} for way in ("pointerDown", "pointerUp")]
        self._perform("pointer", [{"type": "pointerMove", "x": x, "y": y}, *presses])

    def _perform(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self.send("input.performActions", context=self.context, actions=[source])


def without_maths_fonts(folder):
    """The environment of a browser that has only a few fonts for text."""
    for name in _TEXT_FONTS:
        shutil.copy(Path(matplotlib.get_data_path(), "fonts", "ttf", name), folder)
    place = escape(str(folder))
    families = {"serif": "STIXGeneral", "sans-serif": "STIXGeneral", "monospace": "DejaVu Sans Mono"}
    alias = "<alias><family>{}</family><prefer><family>{}</family></prefer></alias>"
    aliases = "".join(alias.format(*pair) for pair in families.items())
    settings = folder / "fonts.conf"
    settings.write_text(f"<fontconfig><dir>{place}</dir><cachedir>{place}</cachedir>{aliases}</fontconfig>")
    return os.environ | {"FONTCONFIG_FILE": str(settings)}


@contextmanager
def started(name, profile, environment):
    from websockets.sync.client import connect  # The `test` extra lacks it, and still collects the browser's tests.

    (profile / "user.js").write_text(_FIREFOX_OFFLINE)
    command = {
        "chromium": ["chromedriver", "--port=0"],
        "firefox": ["firefox-esr", "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"],
    }[name]
    options = {"binary": shutil.which("chromium"), "args": [*_CHROMIUM_FLAGS, f"--user-data-dir={profile}"]}
    with subprocess.Popen(command, env=environment, **_OUTPUT) as process:
        try:
            announced = (re.search(rb"(?:successfully on port |ws://127.0.0.1:)(\d+)", line) for line in process.stdout)
            port = int(next(filter(None, announced))[1])
            with connect(f"ws://127.0.0.1:{port}/session", max_size=None, proxy=None) as socket:
                browser = Browser(socket, {"goog:chromeOptions": options} if name == "chromium" else {})
                try:
                    yield browser
                finally:
                    browser.send("browser.close")
        finally:
            process.terminate()
