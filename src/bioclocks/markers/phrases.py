"""Cutting a header into the phrases that the dictionary knows: names, codes, units and other words."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from bioclocks.markers.dictionary import dictionary, named
from bioclocks.markers.spelling import loose_key, resource

LONGEST_PHRASE = 9  # in pieces
_PIECES = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_]+")
_RUNS = re.compile(r"[^\W\d_]+|\d+-\d|\d+")
# It keeps its hyphen, so that 777-3 is not the 7773 of some probe's name.
_LOINC = re.compile(r"(?<!\d)(\d{3,5})[-._](\d)(?!\d)|-")
_ACCENTS = re.compile("[\u0300-\u036f]")
_PERCENT = re.compile(r"%|percent(?:age)?", re.IGNORECASE)


class Code(NamedTuple):
    name: str
    unit: str | None
    place: int


def _runs(text: str) -> list[str]:
    """Runs of letters or of digits. R's janitor writes % as percent and # as number, so we do as well."""
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    text = unicodedata.normalize("NFC", text).replace("#", " number ")
    text = _LOINC.sub(lambda match: f"{match[1]}-{match[2]}" if match[1] else " ", text)
    return _RUNS.findall(_PERCENT.sub(" pct ", text).replace("pct ile", "percentile"))


@cache
def key(text: str) -> str:
    return "".join(_runs(text)).casefold()


def keys(texts: Iterable[str]) -> set[str]:
    return set(map(key, texts))


class Vocabulary:
    def __init__(self) -> None:
        data, entries = resource(), named().values()
        self.words = {kind: keys(words) for kind, words in data["words"].items()}
        self.names = {key(name): entry.name for entry in entries for name in (entry.name, *entry.aliases)}
        for entry in entries:
            if entry.count:  # in lymphocyte_pct and lymphocyte_count, the last word is evidence
                del self.names[key(entry.name)], self.names[key(entry.count)]
        self.short = {key(name): entry.name for entry in entries for name in entry.short}
        self.codes = {
            key(code): Code(entry.name, unit, place)
            for entry in entries
            for codes in (entry.nhanes, entry.loinc)
            for place, (code, unit) in enumerate(codes.items())
        }
        self.fields = {
            str(number): Code(entry.name, unit, place)
            for entry in entries
            for place, (number, unit) in enumerate(entry.ukb.items())
        }
        meanings = self.names | {word: code.name for word, code in self.codes.items()}
        apart = {marker.name for marker in dictionary().values() if marker.apart}
        self.words["other"] |= {word for word, name in meanings.items() if name in apart}
        self.naming = {*self.names, *self.short, *self.codes}
        own = keys(word for entry in entries for word in (*entry.beside, *entry.better, *entry.unlike))
        self.phrases = self.naming.union(own, *self.words.values())
        self.starts = {name[:end] for name in self.naming for end in range(1, len(name) + 1)}

        converted = [unit for marker in dictionary().values() for unit in marker.accepted_units if unit]
        spelt = [(unit, unit) for unit in (*converted, *data["spellings"], *data["unconverted"])]
        spelt += [(other, unit) for unit, others in data["spellings"].items() for other in others]
        self.units: dict[str, list[str]] = {}
        for spelling, unit in dict.fromkeys(spelt):
            self.units.setdefault(loose_key(spelling), []).append(unit)


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary()


def pieces(header: str) -> list[str]:
    return [piece for run in _runs(header) for piece in ((run,) if run.isdigit() else _cut(run))]


@lru_cache(maxsize=4096)
def _cut(run: str) -> tuple[str, ...]:
    """Letters that were run together: SerumAlbumin, or Stata's albumingdl."""
    known, word = vocabulary(), run.casefold()
    if word in known.phrases:
        return (word,)
    for at in range(2, len(word) - 1):
        head, tail = word[:at], word[at:]
        if at > 2 and head in known.names and (tail in known.phrases or tail in known.units):
            return head, tail
        # Many words end in 'age'.
        if len(tail) > 2 and tail != "age" and tail in known.names and head in known.phrases:
            return head, tail
    return tuple(piece.casefold() for piece in _PIECES.findall(run)) if run.isascii() else (word,)


def names_something(parts: list[str]) -> bool:
    """A quick test, which nearly all of an omics table's headers fail."""
    known = vocabulary()
    for start in range(len(parts)):
        joined = ""
        for part in parts[start:]:
            joined += part
            if joined in known.naming:
                return True
            if joined not in known.starts:
                break
    return False


def phrases(parts: list[str]) -> Iterator[str]:
    """The longest known phrase at each place, or else the piece that is there."""
    known, start = vocabulary(), 0
    while start < len(parts):
        for end in range(min(len(parts), start + LONGEST_PHRASE), start, -1):
            phrase = "".join(parts[start:end])
            if phrase in known.phrases or loose_key(phrase) in known.units:
                break
        yield phrase
        start = end
