"""The page itself. Its templates escape everything but the formulas, whose printer has escaped their names."""

import re
import shlex
from base64 import b64encode
from collections import Counter
from hashlib import sha256
from importlib.metadata import version
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from etc_sim.support.display import counted
from proofs.numerics.compare import FALSE_ALARM_RATE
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


def render(contents: Contents, stamp: str) -> str:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    links, package = Links(contents), files(__package__)
    templates.filters |= {"counted": counted, "data_uri": _data_uri, "quoted": shlex.quote, "sentence": _sentence}
    templates.filters["anchor"] = links.anchors.__getitem__
    templates.globals |= {"links": links, "experiments": experiments, "comparison_false_alarm_rate": FALSE_ALARM_RATE}
    script = (package / "templates" / "page.js").read_text(encoding="utf-8")
    return templates.get_template("page.html").render(
        contents=contents,
        stamp=stamp,
        version=version("banditproof"),
        tally=Counter(entry.status for entry in links.anchors),
        axioms=[entry for entry in links.anchors if entry.status == "axiom"],
        axioms_used=len({name for entry in links.anchors for name in entry.axioms}),
        headlines=HEADLINES,
        graph=_graph(contents, links),
        font=(package / "font" / "math.woff2").read_bytes(),
        licence=(package / "font" / "LICENSE.txt").read_text(encoding="utf-8"),
        script=script,
        script_digest=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _graph(contents: Contents, links: Links) -> graph.Graph[Entry]:
    """The library's labelled results and the users' theorems."""
    shown = [entry for topics in contents.areas.values() for topic in topics for entry in topic.entries if entry.label]
    shown += [entry for entry in links.files if entry.status in ("proved", "failed")]
    return graph.laid_out(graph.reduced(links.uses, shown))


def _sentence(doc: str) -> str:
    """The first, as a heading."""
    return re.split(r"\.(?:\s|$)", doc)[0]


def _data_uri(content: bytes, kind: str) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"
