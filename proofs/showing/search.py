"""Finding things by the words of their names, labels and docstrings."""

from collections.abc import Sequence
from itertools import pairwise

from proofs.showing.listing import Item
from proofs.verifying.naming import nearest, words

_LIKENESS = 0.7  # Among so many words, any less would take "bernstein" for a slip of "jensen".


def matching(query: str, items: Sequence[Item]) -> list[Item]:
    """Those that have each word of the query, in any order, and those of the topic whose title it is."""
    wanted = words(query)
    return [item for item in items if wanted and (_is_title(item.topic, wanted) or _has(_words_of(item), wanted))]


def near_misses(query: str, items: Sequence[Item]) -> list[str]:
    """Names and labels like the query, and the query with its spelling put right if that finds something."""
    vocabulary = {word for item in items for word in _words_of(item)}
    corrected = " ".join([*nearest(word, vocabulary, _LIKENESS), word][0] for word in words(query))
    known = [spelling for item in items for spelling in (item.name, item.label) if spelling]
    is_new = words(corrected) not in map(words, known)
    return nearest(query, [*known, corrected] if is_new and matching(corrected, items) else known, _LIKENESS)


def _is_title(topic: str, wanted: Sequence[str]) -> bool:
    return "".join(words(topic)).removesuffix("s") == "".join(wanted).removesuffix("s")


def _words_of(item: Item) -> list[str]:
    return words(f"{item.name} {item.label} {item.doc}")


def _has(text: Sequence[str], wanted: Sequence[str]) -> bool:
    # Either side may write two words as one: "sub-gaussian" and "subgaussian", "UCB 1" and "UCB1".
    joined = {"".join(text[start : start + count]) for start in range(len(text)) for count in (2, 3)}

    def occurs(word: str) -> bool:
        singular = word.removesuffix("s") if len(word) > len("has") else word
        return word in joined or singular in text or any(each.startswith(word) for each in text)

    return all(occurs(word) or occurs(before + word) for before, word in pairwise(["", *wanted]))
