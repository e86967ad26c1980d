"""A long table for scoring: its layout is found from what it holds, and each date is a visit."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np

from bioclocks.cohort.columns import Measurement
from bioclocks.cohort.long.columns import USUAL, Melted, column_of_tests, find_roles
from bioclocks.cohort.long.pivot import Pivot
from bioclocks.cohort.long.qualifiers import is_given
from bioclocks.cohort.long.records import Records, Target
from bioclocks.cohort.measurements import Measurements
from bioclocks.cohort.recognise import Statements
from bioclocks.cohort.wording import Wording
from bioclocks.markers.dictionary import OWN, dictionary, yields_its_name
from bioclocks.markers.names import identify, rank
from bioclocks.reading.headers import header_key
from bioclocks.reading.table import Block, Table

ROLES = ("id", "date", "test", "value", "unit")
HEADERS = [header for role in ROLES for header in USUAL[role]]
_ABOUT_THE_PERSON = ("age", "sex", "birth_date")


@dataclass(frozen=True)
class Wanted:
    """`markers` are those of the dictionary that may be needed, and `own` gives each other one's unit."""

    markers: Collection[str]
    own: Mapping[str, str | None]
    stated: Statements

    def name_of(self, test: str, unit: str | None = None) -> str | None:
        spelt = {**{name: name for name in self.own}, **self.stated.columns}
        for name, spelling in spelt.items():
            if name not in ROLES and header_key(spelling) == header_key(test):
                return name
        found = identify(test, unit)
        return found if found in (*self.markers, *_ABOUT_THE_PERSON) and found not in spelt else None

    def marker_of(self, test: str) -> str | None:
        return name if (name := self.name_of(test)) not in _ABOUT_THE_PERSON else None

    def targets_of(self, test: str, unit: str | None) -> list[Target]:
        if not (name := self.name_of(test, unit)):
            return []
        if name in _ABOUT_THE_PERSON:
            return [Target(name, name)]
        known_unit = self.stated.units.get(name) or self.own.get(name)
        spec = Measurement(column=[test], unit=known_unit, check_unit=not self.stated.trust_units)
        is_a_namesake = name in self.own and name in dictionary()  # the protein CRP is not the marker
        prefix = OWN if yields_its_name(name) else "feature:"
        return [Target(name, prefix + name if is_a_namesake else name, spec, rank(test))]


def widened(table: Table, wanted: Wanted, wording: Wording) -> tuple[Table, Statements]:
    """The table as it is if it is wide. Otherwise its pivot, and what is left of the user's statements."""
    stated = wanted.stated
    named = {role: stated.columns.get(role) for role in ROLES}
    roles = find_roles(table, [role for role in ROLES if role != "test"], named, wording.column)
    if not (named["test"] or "value" in roles) and any(map(wanted.marker_of, table.names)):
        return table, stated
    with table.previewed():
        first = next(table.blocks(range(len(table.names))))
    if named["test"]:
        roles |= find_roles(table, ["test"], named, wording.column)
    else:
        position, found = column_of_tests(first, wanted.marker_of)
        if found <= len(set(filter(None, map(wanted.marker_of, table.names)))):
            return table, stated
        roles = {role: other for role, other in roles.items() if other != position} | {"test": position}
    if "value" in roles:
        carried = _constant_within_visits(table, first, roles)
        used = ", ".join(f"{role} in '{table.names[at].strip()}'" for role, at in roles.items())
        table.dialect.remarks.append(f"Read as a row for each test, with {used}.")
    else:
        table, carried = Melted(table, roles), []
        roles = table.roles
        table.dialect.remarks.append(f"Read as tests down the side, with each {table.names[0]} across.")
    missing = list(map(str, stated.missing))
    records = Records(table, roles, wanted.targets_of, Measurements(wording), missing, carried)
    table.dialect.remarks.append(f"{table.dialect.rows_read:,} rows were read.")
    pivot = Pivot(records, nearest=False, timing=None, remedy=wording.column)
    units = {name: unit for name, unit in stated.units.items() if name not in records.markers}
    columns = {name: at for name, at in stated.columns.items() if name not in (*ROLES, *pivot.columns)}
    return pivot, replace(stated, units=units, columns=columns | {"id": pivot.names[0]})


def _constant_within_visits(table: Table, first: Block, roles: Mapping[str, int]) -> list[int]:
    """Such as age or sex, which the wide table keeps. One that changes with the test has no place there."""
    keys = [first[roles[role]].distinct()[1] for role in ("id", "date") if role in roles]
    visits = np.column_stack([np.zeros(len(first[roles["value"]].rows), int), *keys])

    def is_constant(position: int) -> bool:
        if identify(table.names[position]) in _ABOUT_THE_PERSON:
            return True  # a visit whose ages differ is then counted, and not scored
        present = is_given(first[position])
        with_it = np.column_stack([visits, first[position].distinct()[1]])[present]
        return 0 < len(np.unique(with_it, axis=0)) == len(np.unique(visits[present], axis=0))

    others = [at for at in first if at not in roles.values() and table.names[at].strip()]
    constant = list(filter(is_constant, others))
    if dropped := ", ".join(table.names[at].strip() for at in others if at not in constant):
        table.dialect.remarks.append(f"Not kept, as they are empty or differ within a visit: {dropped}.")
    return constant
