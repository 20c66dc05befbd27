"""A page as a tree of elements."""

from html.parser import HTMLParser
from pathlib import Path
from xml.etree.ElementTree import TreeBuilder

MIXED = Path(__file__).parent / "files" / "mixed.py"
_VOID = {"meta", "link", "img", "input", "source"}


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self._builder = TreeBuilder()
        self.feed(path.read_text(encoding="utf-8"))
        self.root = self._builder.close()
        self.by_id = {element.get("id"): element for element in self.root.iter() if element.get("id")}

    def handle_starttag(self, tag, attrs):
        self._builder.start(tag, dict(attrs))
        if tag in _VOID:
            self._builder.end(tag)

    def handle_endtag(self, tag):
        assert self._builder.end(tag).tag == tag

    def handle_data(self, data):
        self._builder.data(data)


def words(element):
    return " ".join("".join(element.itertext()).split())


def targets(element):
    return [link.get("href")[1:] for link in element.iter("a") if link.get("href").startswith("#")]
