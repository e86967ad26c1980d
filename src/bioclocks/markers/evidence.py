"""Weighing each word and unit of a header, for or against its being one marker. None is dropped."""

import re
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from bioclocks.markers.dictionary import Marker, Named, dictionary, named
from bioclocks.markers.phrases import Code, key, keys, phrases, pieces, vocabulary
from bioclocks.markers.spelling import loose_key
from bioclocks.reading.headers import split_unit

# Without its slash, this is the name of HDL cholesterol.
_CHOLESTEROL_RATIO = re.compile(r"chol[a-z]*\s*[/:]\s*[hl]dl|[hl]dl\s*[/:]\s*chol", re.IGNORECASE)
_NO_UNIT = ("", "1", "ratio", "na", "none")


@dataclass(frozen=True)
class Reading:
    name: str | None = None
    unit: str | None = None
    # The word or unit that makes it another specimen or kind of test.
    other: str | None = None
    # Words that are not understood, so that it is only probably `name`.
    unknown: tuple[str, ...] = ()
    # It is about a result, as its unit or its flag is.
    aside: bool = False
    better: bool = False
    # Nothing tells it from its look-alike: a count from a percentage, or RDW-SD from RDW-CV.
    bare: bool = False
    # The markers that it names, if they are several.
    perhaps: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    code: Code | None = None

    @property
    def is_sure(self) -> bool:
        return bool(self.name) and not (self.other or self.unknown or self.aside)

    def says(self, kind: str) -> str | None:
        return _first(self.words, kind)


class _Own(NamedTuple):
    """What words mean for one marker in particular."""

    names: set[str]
    beside: set[str]
    better: set[str]
    unlike: set[str]


@dataclass
class _Sorted:
    units: list[str] = field(default_factory=list)
    other: list[str] = field(default_factory=list)
    aside: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)


@cache
def particulars() -> dict[str, str]:
    """For a marker, the one that shares its names and is told from it by a further word."""
    return {"glucose": "fasting_glucose"} | {m.name: m.count for m in dictionary().values() if m.count}


def weigh(entry: Named, header: str, words: list[str], given: str | None) -> Reading:
    """`words` are the header's phrases, and `given` is a unit from outside it."""
    known, own = vocabulary(), _own(entry.name)
    given = given if given and (key(given) not in _NO_UNIT) else None
    found = _sort(entry, words)
    if _CHOLESTEROL_RATIO.search(header):
        found.other.append("ratio")
    if given and not (_is_apart(entry) and entry.knows(given)) and _is_unlike(given, own.unlike):
        found.other.append(given)

    name, contrary = _particular(entry, words, [*found.units, *filter(None, [given])])
    entry = named()[name]
    code = next((known.codes[word] for word in words if word in known.codes), None)
    unit = _unit(entry, header, found) or (code.unit if code else None)
    found.unknown += filter(None, [contrary])

    naming = [word for word in words if word in own.names]
    if naming and all(word in known.short or len(word) == 1 for word in naming):
        if found.unknown:  # the k of k_means
            return Reading(unit=unit, other=next(iter(found.other), None))
        has_unit = "pct" in words or any(entry.knows(text) for text in (unit, given) if text)
        if naming[0] in known.short and not (has_unit or _first(words, "count")):
            found.unknown.append(naming[0])
    is_told = unit or given or code or "pct" in words or _first(words, "percentage") or "cv" in words
    return Reading(
        name,
        unit,
        next(iter(found.other), None),
        tuple(found.unknown),
        bool(found.aside),
        better=bool(own.better.intersection(words)),
        bare=isinstance(entry, Marker) and bool(entry.bare) and not is_told,
        words=tuple(words),
        code=code,
    )


@cache
def _own(name: str) -> _Own:
    known, entry = vocabulary(), named()[name]
    general = next((named()[g] for g, particular in particulars().items() if particular == name), entry)
    kin = {general.name, name}
    names = {word for word, meant in (known.names | known.short).items() if meant in kin}
    names |= {word for word, code in known.codes.items() if code.name in kin}
    beside = keys([*entry.beside, *general.beside])
    if general.count:
        beside |= known.words["count"] | known.words["percentage"] | known.words["differential"]
    return _Own(names, beside, keys(entry.better), keys([*entry.unlike, *general.unlike]))


def _is_apart(entry: Named) -> bool:
    return isinstance(entry, Marker) and entry.apart


def _first(words: list[str] | tuple[str, ...], kind: str) -> str | None:
    return next((word for word in words if word in vocabulary().words[kind]), None)


def _sort(entry: Named, words: list[str]) -> _Sorted:
    kinds, own, found = vocabulary().words, _own(entry.name), _Sorted()
    for place, word in enumerate(words):
        unit = _as_unit(entry, word, is_last=place == len(words) - 1)
        if word in own.unlike or (word == "u" and place == 0):  # U-Albumin is in urine
            found.other.append(unit or word)
        elif word in own.names or word in own.beside or word in own.better:
            continue
        elif word in kinds["other"] and not (unit and entry.knows(unit)):
            found.other.append(word)
        elif word in kinds["aside"] and not (unit and entry.knows(unit)):
            found.aside.append(word)
        elif unit:
            found.units.append(unit)
        elif not (word in kinds["joining"] or (word in kinds["harmless"] and isinstance(entry, Marker))):
            found.unknown.append(word)
    return found


def _as_unit(entry: Named, word: str, is_last: bool) -> str | None:
    """The unit that a word spells. One that could be a mere word or letter must end the header, and fit."""
    units = vocabulary().units.get(loose_key(word), [])
    twin = named()[entry.count] if entry.count else entry
    fitting = [unit for unit in units if entry.knows(unit) or twin.knows(unit)]
    if len(word) == 1 or word in ("in", "pl", "nl"):
        return fitting[0] if fitting and is_last else None
    return next(iter(fitting or units), None)


def _unit(entry: Named, header: str, found: _Sorted) -> str | None:
    """As it is written in brackets, or else as its words spell it. This settles `found.unknown` too."""
    # lymphocyte_pct names the marker, and can hold a fraction.
    units = [unit for unit in found.units if not (unit == "%" and entry.count and "%" not in header)]
    if len({loose_key(unit) for unit in units if unit != "%"}) > 1:
        found.unknown.append(units[0])
        return units[-1]
    written = split_unit(header)[1] or ""
    is_known = bool(written) and entry.knows(written)
    within = set(phrases(pieces(written)))
    # Something like 10^2/uL is an unknown unit, and not /uL beside unknown words.
    is_strange = "/" in written and within & {*found.unknown}
    if is_known or (is_strange and (not units or all(len(word) < 3 for word in found.unknown))):
        found.unknown = [word for word in found.unknown if word not in within]
        return written
    return units[-1] if units else None


def _is_unlike(unit: str, unlike: set[str]) -> bool:
    words = list(phrases(pieces(unit)))
    spelt = {key(unit) for word in words for unit in vocabulary().units.get(loose_key(word), ())}
    return bool(unlike & {*words, *spelt} or _first(words, "other"))


def _particular(entry: Named, words: list[str], units: list[str]) -> tuple[str, str | None]:
    """Fasting glucose or glucose, and a count or a percentage; and any word that says the opposite."""
    if entry.name in ("glucose", "fasting_glucose"):
        is_fasting = _first(words, "fasting") or entry.name != "glucose"
        if denial := _first(words, "not_fasting"):
            return "glucose", denial if is_fasting else None
        return "fasting_glucose" if is_fasting else "glucose", None
    if not entry.count:
        return entry.name, None
    is_coded = any(word in vocabulary().codes for word in words)
    is_share = is_coded or _first(words, "percentage") or any(map(entry.knows, units))
    per_volume = next((unit for unit in units if "/" in unit and not entry.knows(unit)), None)
    if per_volume or (_first(words, "count") and not is_share):
        return entry.count, per_volume if is_share else None
    # A 'differential count' is given in percent, but an absolute one is not.
    return entry.name, next((word for word in words if word in ("absolute", "abs")), None)
