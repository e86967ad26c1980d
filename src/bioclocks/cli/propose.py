"""A first study file for a table, from its headers. What is unclear is left for the user to fill in."""

import json
import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from bioclocks.bundle import RESOURCES, read_resource
from bioclocks.clocks import danhi, gold
from bioclocks.clocks.registry import load_model, shipped_models
from bioclocks.cohort.columns import DISEASES, PER_YEAR, Sex
from bioclocks.cohort.recognise import DATES, known_headers, sex_codes
from bioclocks.cohort.translator import read_male
from bioclocks.errors import BioclocksError
from bioclocks.markers.choice import Choice
from bioclocks.markers.derived import derivable
from bioclocks.markers.dictionary import dictionary, named
from bioclocks.markers.units import look_alike_doubt
from bioclocks.reading.cells import Cells, code
from bioclocks.reading.headers import header_key
from bioclocks.reading.table import Table
from bioclocks.settings import FILL_IN

# Patterns for whole headers, in lower case and without separators.
_ROLES = {
    "id": r"id|seqn|rnindi|indidscmno|.{0,12}(?<!ac)(?<!lip)id",
    "visit": r"visit.*|wave|period|exam(ination)?(date)?",
    "died": r"died|death|dead|status|mortstat|event",
    "follow_up": r"followup.*|(fu|time)?(years|months|days)|fu(time)?|time(dth|death|todeath)?|permth.*",
}
PRESETS_RESOURCE = "presets"
FEWEST_PRESET_NAMES = 3


def propose_study(name: str, data: Path, path: str) -> str:
    proposal = _Proposal(data)
    columns = [*proposal.person(), *proposal.outcome(), *proposal.markers()]
    about = [*proposal.simulated(), *proposal.preset_advice()]
    unused = ", ".join(header for header in proposal.sample if header.strip() and header not in proposal.used)
    lines = [
        "# A study for bioclocks. Check each line against what you know of the data; config/README.md in the",
        "# bioclocks repository describes every key.",
        f"name: {_quoted(name)}",
        "",
        "cohorts:",
        "  cohort:",
        f"    path: {_quoted(path)}",
        *about,
        "    columns:",
        *(f"      {line}" for line in columns),
        *(f"    # {line}" for line in textwrap.wrap(f"Not mapped: {unused[:3000]}" if unused else "", 100)),
        "",
        *proposal.sections(),
    ]
    return "".join(f"{_printable(line)}\n" for line in lines)


class _Proposal:
    def __init__(self, data: Path) -> None:
        self.table = Table(data, known_headers())
        self.block = block = next(self.table.blocks(range(len(self.table.names))))
        self.sample = {cells.header: cells for cells in block.values()}
        self.choice = Choice(self.table.names)
        self.preset, self.preset_columns = self._likeliest_preset()
        self.used: set[str] = set()
        self.mapped: set[str] = set()
        self.sparse: set[str] = set()

    def person(self) -> Iterator[str]:
        ids = self._like("id")
        if ids:
            yield self._entry("id", ids)
        if len(ids) == 1 and len(ids[0].distinct()[0]) < len(ids[0].values):
            yield "# Ids repeat, so this is taken for a table of visits. Name its date, time or wave."
            yield self._entry("visit", self._like("visit"))
        yield self._age()
        sex = self._named("sex")
        if len(sex) == 1 and (fixed := sex_codes(sex[0].header)):
            yield self._entry("sex", sex, ", ".join(f"{key}: [{', '.join(fixed[key])}]" for key in fixed))
        elif sex:
            try:
                read_male(sex[0], Sex(column=[]), "", [])
                yield self._entry("sex", sex)
            except BioclocksError:
                codes = ", ".join(sorted({code(value) for value in sex[0].distinct()[0]})[:6])
                yield self._entry("sex", sex, f"male: {FILL_IN}, female: {FILL_IN}", f"its codes are {codes}")
        remark = "had at the examination; if the column is a later event, remove this line"
        yield from (
            self._entry(name, found, remark=remark) for name in DISEASES if (found := self._named(name))
        )

    def outcome(self) -> Iterator[str]:
        died, times = self._like("died"), self._like("follow_up")
        if not (died and times):
            yield "# To train GOLD, and to judge any clock, map the outcome:"
            yield "# follow_up: {column: ..., unit: years}"
            yield "# died: ..."
            return
        units = [unit for unit in PER_YEAR if len(times) == 1 and unit in header_key(times[0].header)]
        remark = "" if units else "the unit is years, months, weeks or days"
        yield self._entry("follow_up", times, f"unit: {units[0] if units else FILL_IN}", remark)
        yield self._entry("died", died)

    def markers(self) -> Iterator[str]:
        # A column such as `stroke` may as well be an outcome, so no answer is proposed.
        for name in (name for name, marker in dictionary().items() if not marker.answers):
            found = self.choice.best(name)
            if len(found) > 1 and self.choice.are_repeats(name, found):
                headers = [self.table.names[position] for position in found]
                self.mapped.add(name)
                self.used.update(headers)
                yield f"{name}: {{column: [{', '.join(map(_quoted, headers))}]}}  # averaged"
            elif found:
                yield self._marker(name, found)
            elif probable := self.choice.probable(name):
                headers = [self.table.names[position] for position in probable[:5]]
                yield f"# {name}: ...  # is it {' or '.join(headers)}?"

    def simulated(self) -> Iterator[str]:
        """The example, and the scores of a simulated cohort, say so in a column."""
        for cells in self._named("simulated"):
            if {code(value) for value in cells.distinct()[0]} & {"yes", "true", "1"}:
                self.used.add(cells.header)
                yield "    simulated: true  # from the column of that name; it marks every output"
                return

    def preset_advice(self) -> Iterator[str]:
        if self.preset:
            yield f"    # These headers are those of `preset: {self.preset}`, which can replace `columns`."

    def sections(self) -> Iterator[str]:
        held = {*self.mapped, *derivable(self.mapped)}
        if absent := [name for name in ("sex", *danhi.MARKERS) if name not in held]:
            yield f"# DAnHI also needs: {', '.join(absent)}."
            yield "# danhi: {cohort: cohort}"
        else:
            yield "danhi: {cohort: cohort}"
        if "died" not in held:
            yield "# GOLD is trained on an outcome. These clocks need none; `bioclocks models` lists others."
            published = [name for name in shipped_models(published=True) if not load_model(name).lacks(held)]
            yield f"clocks: [{', '.join(published)}]"
            yield "study: {cohort: cohort}  # add `exposures` and `adjustments` to ask a question"
        elif held >= set(gold.MARKERS) or held >= set(gold.LIGHT_MARKERS):
            yield "gold: {cohort: cohort}"
        else:
            yield "# The table lacks some of the paper's markers, so GOLD is trained on these. Only people"
            yield "# with all of them count: `bioclocks check` shows which are often missing."
            listed = ", ".join(name for name in dictionary() if name in self.mapped - self.sparse) or FILL_IN
            yield f"gold: {{cohort: cohort, markers: [{listed}]}}"

    def _age(self) -> str:
        age, (tested, born) = self._named("age"), map(self._named, DATES)
        if age or not born:
            return self._entry("age", age)
        self.used.add(born[0].header)
        birth = _quoted(born[0].header.strip()) if len(born) == 1 else FILL_IN
        return self._entry("age", tested, f"birth_date: {birth}", "the column is the date of the test")

    def _marker(self, name: str, positions: list[int]) -> str:
        marker, found = dictionary()[name], [self.block[position] for position in positions]
        in_header, fitting = self.choice.readings[positions[0]].unit, marker.accepted_units
        with suppress(BioclocksError):
            values = found[0].numbers(laboratory=True)
            self.sparse |= {name} if np.isnan(values).mean() > 0.5 else set()
            fitting = [unit for unit in fitting if not marker.unit_doubt(values, unit)]
        if len(found) == 1:
            if (beside := self.table.headers.unit_column(positions[0])) is not None:
                self.used.add(self.table.names[beside])
                return self._entry(name, found, remark=f"its units are in {self.table.names[beside]}")
            if in_header and marker.knows(in_header):
                return self._entry(name, found, f"unit: {_quoted(in_header)}")
            if doubt := look_alike_doubt(name, found[0]):
                instead = f" If so, change this key to {marker.count}." if marker.count else ""
                return self._entry(name, found, f"unit: {FILL_IN}", doubt + instead)
        if marker.state or in_header or marker.unit not in fitting:
            remark = f"{' or '.join(marker.accepted_units)}; the values fit {' or '.join(fitting) or 'none'}"
            return self._entry(name, found, f"unit: {FILL_IN}", remark)
        return self._entry(name, found, remark=f"in {marker.unit}")

    def _named(self, name: str) -> list[Cells]:
        found = self.choice.best(name) if name in named() else self.table.headers.like(name)
        return [self.block[position] for position in found] or self._in_preset(name)

    def _in_preset(self, key: str) -> list[Cells]:
        """The preset's column for a key, if it takes that column as it is."""
        entry = self.preset_columns.get(key)
        if isinstance(entry, dict) and not entry.keys() - {"column", "unit", "male", "female"}:
            entry = entry.get("column")
        if not isinstance(entry, str):
            return []
        found = next(filter(None, map(self.table.headers.like, entry.split("|"))), [])
        return [self.block[position] for position in found]

    def _likeliest_preset(self) -> tuple[str | None, dict[str, Any]]:
        """The one whose own names, which no other table would have, are most often here."""
        best: tuple[int, str | None, dict[str, Any]] = (FEWEST_PRESET_NAMES - 1, None, {})
        for path in sorted((RESOURCES / PRESETS_RESOURCE).glob("*.yaml")):
            columns = read_resource(f"{PRESETS_RESOURCE}/{path.name}").get("columns", {})
            entries = {k: v.get("column") if isinstance(v, dict) else v for k, v in columns.items()}
            own = [entry for key, entry in entries.items() if isinstance(entry, str) and entry != key]
            count = sum(any(map(self.table.headers.like, entry.split("|"))) for entry in own)
            if count > best[0] and count >= len(own) / 2 and not path.stem.startswith("simulated"):
                best = (count, path.stem, columns)
        return best[1:]

    def _like(self, role: str) -> list[Cells]:
        found = [
            cells for header, cells in self.sample.items() if re.fullmatch(_ROLES[role], header_key(header))
        ]
        return (self._in_preset(role) if role == "id" or not found else []) or found

    def _entry(self, key: str, found: list[Cells], settings: str = "", remark: str = "") -> str:
        column = _quoted(found[0].header.strip()) if len(found) == 1 else FILL_IN
        self.mapped.add(key)
        if len(found) == 1:
            self.used.add(found[0].header)
        elif found:
            remark = "; ".join(
                filter(None, [f"perhaps {' or '.join(cells.header for cells in found[:5])}", remark])
            )
        entry = f"{key}: {{column: {column}, {settings}}}" if settings else f"{key}: {column}"
        return f"{entry}  # {remark}" if remark else entry


def _quoted(text: str) -> str:
    is_plain = re.fullmatch(r"[A-Za-z][\w/.]*", text) and yaml.safe_load(text) == text
    return text if is_plain else json.dumps(text, ensure_ascii=False)


def _printable(line: str) -> str:
    """A line break in a header must not end the comment that quotes it."""
    return "".join(character if character.isprintable() else " " for character in line)
