"""Headers to a column map, as a study file would give it. Nothing is read here: the translator does that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from bioclocks.cohort.cohort import Cohort
from bioclocks.cohort.columns import PER_YEAR
from bioclocks.cohort.wording import Wording
from bioclocks.errors import BioclocksError, did_you_mean
from bioclocks.markers.choice import Choice
from bioclocks.markers.derived import DERIVED
from bioclocks.markers.dictionary import dictionary, named, unit_key
from bioclocks.markers.names import read
from bioclocks.markers.units import YEARS, header_unit
from bioclocks.reading.cells import code
from bioclocks.reading.headers import Headers

# As a marker's column, it says that the table has none.
NO_COLUMN = "none"
MOST_QUESTIONS = 50
DATES = ("test_date", "birth_date")
_NHANES_SEX = {"male": ["1", "male", "m"], "female": ["2", "female", "f"]}
_UKB_SEX = {"male": ["1", "male", "m"], "female": ["0", "female", "f"]}


@dataclass(frozen=True)
class Statements:
    """What the user says about a table, by options or arguments."""

    units: Mapping[str, str] = field(default_factory=dict)
    columns: Mapping[str, str] = field(default_factory=dict)
    sex: Mapping[str, Any] = field(default_factory=dict)
    missing: Sequence[object] = ()
    trust_units: bool = False


def spellings(name: str) -> list[str]:
    """Those that show a row to be the header. A letter or two could as well be a value."""
    if not (entry := named().get(name)):
        return [name]
    return [name, *(other for other in (*entry.aliases, *entry.nhanes, *entry.loinc) if len(other) > 2)]


def known_headers() -> list[str]:
    return [spelling for name in ("age", "sex", *dictionary()) for spelling in spellings(name)]


def sex_codes(header: str) -> dict[str, list[str]]:
    """Those that a study's own name for the variable fixes."""
    reading = read(header)
    if reading.name != "sex" or not reading.code:
        return {}
    return _NHANES_SEX if "riagendr" in reading.words else {} if reading.words else _UKB_SEX


class Recogniser:
    """Builds a column map, an entry at a time. `cohort` then asks about all that is lacking or unclear."""

    def __init__(
        self, headers: Headers, stated: Statements, wording: Wording, own: Sequence[str] = ()
    ) -> None:
        """`own` are names outside the dictionary that the user's statements may be about."""
        self.headers, self.stated, self.wording = headers, stated, wording
        known = [*named(), *own, "id"]
        for name in (*stated.units, *stated.columns):
            if name not in known:
                hint = did_you_mean(name, known)
                raise BioclocksError(f"'{name}' is not a marker.{hint} See `bioclocks markers`.")
        if unknown := set(stated.sex) - {"male", "female"}:
            raise BioclocksError(f"'{min(unknown)}' is not male or female. {wording.sex}")
        self.choice = Choice(headers.headers)
        self.questions: dict[str, str] = {}
        self.markers: dict[str, Any] = {}
        self.columns: dict[str, Any] = {"markers": self.markers}
        self._unexplained = False
        self._require_stated_unit("age", YEARS)
        self._add_age()

    def add(self, name: str, required: bool = True) -> None:
        """One of the map's fixed keys, such as sex."""
        if found := self._settled(name, required):
            header = self.headers.headers[found[0]]
            self.columns[name] = {"column": header, **(self._sex_codes(header) if name == "sex" else {})}

    def add_marker(self, name: str, required: bool = True) -> None:
        """A marker of the dictionary, or else those that it follows from."""
        parts = DERIVED[name].parts if name in DERIVED and name not in self.stated.columns else ()
        if parts and not self._found(name) and (self._found(parts[0]) or parts[0] in self.stated.columns):
            if required or all(map(self._found, parts)):
                for part in parts:
                    self.add_marker(part)
        elif found := self._settled(name, required):
            headers, unit = [self.headers.headers[position] for position in found], self._stated_unit(name)
            self.markers[name] = {"column": headers, "unit": unit, "check_unit": not self.stated.trust_units}
            if self.headers.unit_column(found[0]) is None:
                try:
                    header_unit(name, unit, headers[0], self.wording.unit.format(name=name))
                except BioclocksError as problem:
                    self.questions[name] = f"{self.headers.file}, column '{headers[0].strip()}': {problem}"

    def add_own(
        self, key: str, name: str, unit: str | None, exact: Sequence[str], required: bool = True
    ) -> None:
        """A user's own marker, which must already be in `unit`. A feature has `exact` spellings."""
        if unit:
            self._require_stated_unit(name, (unit,))
        if exact and name not in self.stated.columns:  # GAB2 is not Gab2
            headers = self.headers.headers
            found = [i for text in exact for i in self.headers.like(text) if headers[i].strip() == text][:1]
            if required and not found:
                self._lack(name)
        else:
            found = self._settled(name, required, is_own=True)
        if found:
            self.markers[key] = {"column": self.headers.headers[found[0]], "unit": unit}

    def add_deaths(self, follow_up: str, unit: str | None, died: str) -> None:
        if unit not in PER_YEAR:
            self.questions["follow_up_unit"] = f"state `follow_up_unit`: {', '.join(PER_YEAR)}."
        for name in (follow_up, died):
            if not self.headers.find(name):
                self._lack(name, "Name the outcome's columns with `follow_up=` and `died=`.")
        self.columns |= {"follow_up": {"column": follow_up, "unit": unit}, "died": died}

    def ask_before_imputing(self, name: str) -> None:
        """A model that can do without a marker must not do without one that the table has."""
        if name in self.stated.columns or name in self.questions:
            return
        for candidate in (name, *(DERIVED[name].parts[:1] if name in DERIVED and name != "bmi" else ())):
            if candidate not in self.stated.columns and (probable := self._probable(candidate)):
                self.questions[name] = (
                    f"{self.headers.file}: is {probable} {candidate}? "
                    f"{self.wording.column.format(name=candidate)} If the table has none, give "
                    f"'{NO_COLUMN}' as the header, and the model will do without it."
                )
                return

    def cohort(self, **more: Any) -> Cohort:
        if questions := list(self.questions.values())[:MOST_QUESTIONS]:
            if self._unexplained:
                names = self.headers.headers
                shown = ", ".join(names[:12])[:300] + (", ..." if len(names) > 12 else "")
                questions[-1] += ("\n" if len(questions) > 1 else " ") + f"Its columns are: {shown}."
            if len(questions) > 1:
                file = self.headers.file
                listed = (text.removeprefix(file).lstrip(",: ").removeprefix("has ") for text in questions)
                questions = [f"{file}: {len(self.questions)} things are lacking or unclear.", *listed]
            raise BioclocksError("\n- ".join(questions))
        self.columns["age"]["check_unit"] = not self.stated.trust_units
        return Cohort.parse(
            {"path": self.headers.file, "columns": self.columns, "missing": self.stated.missing, **more}
        )

    def _add_age(self) -> None:
        is_stated = any(name in self.stated.columns for name in DATES)
        has_age = "age" in self.stated.columns or (self._found("age") and not is_stated)
        if has_age or not (is_stated or self._found("birth_date")):
            self.add("age")
            return
        tested, born = (self._settled(name, required=True) for name in DATES)
        if tested and born:
            headers = self.headers.headers
            self.columns["age"] = {"column": headers[tested[0]], "birth_date": headers[born[0]]}
        elif not self._found("test_date") and not is_stated:
            self._lack("age")
            self.questions["age"] += f" Or it can follow from two dates: {self.questions.pop('test_date')}"

    def _found(self, name: str, is_own: bool = False) -> list[int]:
        """The columns that could be `name`."""
        if name in self.stated.columns:
            header = self.stated.columns[name]
            return self.headers.find(header) if header else []
        if is_own or name not in named():
            return self.headers.like(name)
        readings = self.choice.readings
        found = self.choice.best(name, self._stated_unit(name))
        # By stating the count's unit or column, the user has said what a bare 'Lymphocytes' is.
        if (count := named()[name].count) and self._is_about(count) and not self._is_about(name):
            found = [position for position in found if not readings[position].bare]
        if not found and name in self.stated.units:
            percentage = next((entry.name for entry in named().values() if entry.count == name), None)
            found = [i for i in self.choice.best(percentage) if readings[i].bare] if percentage else []
        return found

    def _settled(self, name: str, required: bool, is_own: bool = False) -> list[int]:
        """The column that is `name`, or its repeated readings. Anything else leaves a question."""
        found, stated = self._found(name, is_own), self.stated.columns.get(name)
        if len(found) > 1 and not self.choice.are_repeats(name, found):
            rivals = " and ".join(f"'{self.headers.headers[position]}'" for position in found[:5])
            each = "both" if len(found) == 2 else "each"
            remedy = self.wording.column.format(name=name)
            self.questions[name] = f"{self.headers.file}: {rivals} could {each} be {name}. {remedy}"
            return []
        if not found and (required or (stated and stated.casefold() != NO_COLUMN)):
            self._lack(name)
        return found

    def _lack(self, name: str, remedy: str | None = None) -> None:
        wanted = self.stated.columns.get(name) or name
        hint = self._explanation(name) if wanted == name and name in named() else ""
        if (
            not hint and len(self.questions) < MOST_QUESTIONS
        ):  # likeness is slow, and an omics model can lack thousands
            unread = zip(self.headers.headers, self.choice.readings, strict=True)
            hint = did_you_mean(wanted, (h for h, reading in unread if wanted != name or not reading.is_sure))
        self._unexplained |= not hint
        remedy = remedy or self.wording.column.format(name=name)
        self.questions[name] = f"{self.headers.file} has no column '{wanted}'.{hint} {remedy}"

    def _explanation(self, name: str) -> str:
        """Why a header that comes near was not taken."""
        if probable := self._probable(name):
            return f" Did you mean {probable}?"
        for header, reading in zip(self.headers.headers, self.choice.readings, strict=True):
            if reading.name == name and reading.other:
                mistaken = dictionary()[name].mistaken if name == "rdw" else None
                example = f", such as {mistaken}" if mistaken else ""
                return f" By its '{reading.other}', '{header}' is another test{example}."
            if (name, reading.name) == ("fasting_glucose", "glucose") and reading.is_sure:
                return f" '{header}' serves only if it was measured fasting."
        return ""

    def _probable(self, name: str) -> str:
        taken = set(self.stated.columns.values())
        headers = [self.headers.headers[position] for position in self.choice.probable(name)]
        return " or ".join([f"'{header}'" for header in headers if header not in taken][:3])

    def _sex_codes(self, header: str) -> Mapping[str, Any]:
        fixed, male = sex_codes(header), self.stated.sex.get("male", [])
        stated_male = set(map(code, male if isinstance(male, list | tuple) else [male]))
        if stated_male.intersection(fixed.get("female", ())):
            self.questions["sex"] = (
                f"{self.headers.file}: in '{header}', {fixed['female'][0]} is female, but the opposite is "
                "stated. If the column was recoded, rename it."
            )
        return self.stated.sex or fixed

    def _is_about(self, name: str) -> bool:
        return name in self.stated.units or name in self.stated.columns

    def _stated_unit(self, name: str) -> str | None:
        units = self.stated.units
        if name == "fasting_glucose" and name not in units and not self._found("glucose"):
            return units.get("glucose")  # it is serving as glucose
        return units.get(name)

    def _require_stated_unit(self, name: str, spellings: Sequence[str]) -> None:
        stated = self.stated.units.get(name)
        if stated and unit_key(stated) not in map(unit_key, spellings):
            self.questions[f"unit of {name}"] = (
                f"{self.headers.file}: {name} must be in {spellings[-1]}, not {stated}. Convert it."
            )
