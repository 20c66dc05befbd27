"""The page itself. Its templates escape everything but the formulas, whose printer has escaped their names."""

import re
from base64 import b64encode
from collections import Counter
from importlib.metadata import version

from jinja2 import Environment, PackageLoader, StrictUndefined

from etc_sim.support.display import counted
from proofs.reporting import experiments, graph
from proofs.reporting.contents import Contents
from proofs.reporting.entries import Entry
from proofs.reporting.links import Links

HEADLINES = {
    "etc_regret": "The regret of ETC, for any k, m and n",
    "etc_tuned_regret": "Two arms, with m tuned to the gap",
    "etc_worst_case_sharp": "The same m in the worst case, with the constant 2",
    "ucb_regret": "The regret of UCB",
    "adaptive_etc_regret": "ETC that stops by itself, with no known gap",
    "minimax_lower_bound": "What no policy can beat",
}
_CHARACTER, _PADDING, _LONGEST = 6.6, 14, 34  # A box's text is 11px monospace, so its width is known.


def render(contents: Contents, stamp: str) -> str:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"counted": counted, "data_uri": _data_uri, "box_lines": _box_lines, "sentence": _sentence}
    links = Links(contents)
    templates.globals |= {"links": links, "experiments": experiments}
    return templates.get_template("page.html").render(
        contents=contents,
        stamp=stamp,
        version=version("banditproof"),
        tally=Counter(entry.status for entry in links.anchors),
        axioms_used=len({name for entry in links.anchors for name in entry.axioms}),
        headlines=HEADLINES,
        graph=_graph(contents, links),
    )


def _graph(contents: Contents, links: Links) -> graph.Graph[Entry] | None:
    """The library's named results and the users' theorems."""
    shown = [entry for topic in contents.topics for entry in topic.entries if entry.label]
    shown += [entry for file in contents.files for entry in file.entries if entry.status in ("proved", "failed")]
    widths = {entry: max(map(len, _box_lines(entry)), default=0) * _CHARACTER + _PADDING for entry in shown}
    return graph.laid_out(graph.reduced(links.uses(), shown), widths) if shown else None


def _box_lines(entry: Entry) -> list[str]:
    standing = "not proved" if entry.status != "proved" else "fails a cross-check" if entry.problems else entry.label
    return [line if len(line) <= _LONGEST else line[: _LONGEST - 1] + "…" for line in (standing, entry.name) if line]


def _sentence(doc: str) -> str:
    """The first, as a heading."""
    return re.split(r"\.(?:\s|$)", doc)[0]


def _data_uri(svg: bytes) -> str:
    return f"data:image/svg+xml;base64,{b64encode(svg).decode()}"
