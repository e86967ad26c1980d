"""Running an analysis over its samples, clocks, outcomes and groups, to one tidy table."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from inspect import signature
from typing import Any

import pandas as pd

from bioclocks.clocks.registry import Untrained
from bioclocks.errors import BioclocksError, TooThin
from bioclocks.evaluation.disclosure import Disclosure
from bioclocks.evaluation.groups import Group, subsets
from bioclocks.evaluation.regression import Collinear
from bioclocks.evaluation.request import Request, Results
from bioclocks.evaluation.sample import Sample
from bioclocks.evaluation.tidy import require_events

Keys = dict[str, Any]
BY_DEFAULT = Disclosure()


@dataclass(frozen=True)
class Analysis:
    """`function` is run for each request, clock, outcome and group `by`.

    Its tables leave only through `Disclosure`, whose threshold a function with a parameter `fewest` is told.

    reads        what it is given besides `arguments`: a sample, a model, a selection, or who is `left_out`
    together     it is given all of a request's clocks at once
    prepare      a function that first reshapes the sample
    keys         constant columns that tell its rows from those of the item's other analyses
    users_model  collinear terms are then a mistake in the study, and stop the run
    finish       a function of its whole table, such as one that allows for many tests
    panels       the letters of the panels that draw it
    """

    function: Callable[..., pd.DataFrame]
    requests: list[Request]
    by: Sequence[Group]
    columns: list[str]
    reads: Sequence[str]
    together: bool
    arguments: Keys
    prepare: Callable[[Sample], Sample] | None
    keys: Keys
    min_events: int
    users_model: bool
    lacks: str | None
    finish: Callable[[pd.DataFrame], pd.DataFrame] | None = None
    panels: str = ""

    def tables(self, results: Results, rule: Disclosure = BY_DEFAULT) -> Iterator[pd.DataFrame]:
        for request in self.requests:
            about = {"cohort": request.cohort} | ({"set": request.name} if request.name else {}) | self.keys
            about |= request.keys
            for keys, table in self._for_request(request, results, rule):
                table = _keyed(about | keys, rule.protect(table))
                clock = table.get("clock", table.get("predictor"))
                if request.outcomes and clock is not None:
                    table["basis"] = clock.map(request.basis)
                yield table.assign(data="simulated") if request.simulated else table

    def _for_request(
        self, request: Request, results: Results, rule: Disclosure
    ) -> Iterator[tuple[Keys, pd.DataFrame]]:
        try:
            sample = request.load(results, self.columns) if "sample" in self.reads else None
        except TooThin as reason:
            yield {"clock": request.clocks[0]} if len(request.clocks) == 1 else {}, _note(reason)
            return
        clocks = request.clocks if sample is None else list(sample.scores)
        stored = [name for name in (*self.reads, *request.reads) if name != "sample"]
        for clock in [None] if self.together or not clocks else clocks:
            keys = {"clock": clock} if clock else {}
            try:
                given = {**self.arguments, **request.arguments}
                of = {name: request.cohort if name == "left_out" else clock for name in stored}
                given |= {name: getattr(results, name)(owner) for name, owner in of.items()}
                if "fewest" in signature(self.function).parameters:
                    given["fewest"] = rule.fewest
                if sample is None:
                    yield keys, self.function(**given)
                    continue
                own = sample.of(clock) if clock else sample
                for more, table in self._cells(
                    self.prepare(own) if self.prepare else own, request, results, given, rule
                ):
                    yield keys | more, table
            except (TooThin, Untrained) as reason:
                yield keys, _note(reason)

    def _cells(
        self, sample: Sample, request: Request, results: Results, given: Keys, rule: Disclosure
    ) -> Iterator[tuple[Keys, pd.DataFrame]]:
        """A cell that is too thin says so, with its counts, and the others go on."""
        # That someone is aged 103, or went to some centre, is their own value: such a cell goes unnamed.
        own_values = [g.name or g.column for g in self.by if not g.labels and g.column != "sex"]
        for outcome in list(request.outcomes) or [""]:
            if home := request.home:
                given = given | {"home": home.at_risk(home.load(results), outcome)}
            about, withheld = {"outcome": outcome} if outcome else {}, {}
            for keys, members in subsets(request.at_risk(sample, outcome) if outcome else sample, self.by):
                if len(members) < rule.fewest:
                    named = {name: level for name, level in keys.items() if name not in own_values}
                    if named == keys:
                        yield about | keys, _note(rule.too_few)
                    else:
                        withheld[tuple(named.values())] = named
                    continue
                try:
                    if outcome:
                        require_events(members.outcome.events, self.min_events)
                    table = self.function(members, **given)
                except TooThin as reason:
                    if isinstance(reason, Collinear) and self.users_model:
                        raise BioclocksError(f"study: in cohort '{request.cohort}', {reason}.") from None
                    table = _note(reason).assign(**members.counts())
                yield about | keys, table
            for keys in withheld.values():
                yield about | keys, _note(f"groups of under {rule.fewest} people are left out")


@dataclass(frozen=True)
class Tabulation:
    """All of one figure's or table's numbers."""

    analyses: Sequence[Analysis]
    suppress_below: int | None = None

    def table(self, results: Results, rule: Disclosure | None = None) -> pd.DataFrame:
        """`rule` replaces the study's own, to compare unmerged curves with other software's."""
        tables, rule = [], rule or Disclosure.of(self.suppress_below)
        for analysis in self.analyses:
            parts = list(analysis.tables(results, rule))
            table = _stack(parts) if parts else _note("nobody is in these groups")
            table = analysis.finish(table) if analysis.finish else table
            tables.append(_keyed({"panel": analysis.panels} if analysis.panels else {}, table))
        table = _stack(tables)
        last = [name for name in ("note", "data") if name in table and table[name].notna().any()]
        return table[[*table.columns.drop(["note", "data"], errors="ignore"), *last]]

    def redrawn(self, table: pd.DataFrame) -> pd.DataFrame:
        """For a figure whose numbers are those of a table that has been made."""
        return _keyed({"panel": self.analyses[0].panels}, table)


def _note(reason: object) -> pd.DataFrame:
    return pd.DataFrame({"note": [str(reason)]})


def _keyed(keys: Mapping[str, Any], table: pd.DataFrame) -> pd.DataFrame:
    table = table.reset_index(drop=True)
    return pd.concat([pd.DataFrame(dict(keys), table.index), table], axis=1) if keys else table


def _without_empty_columns(table: pd.DataFrame) -> pd.DataFrame:
    """Their type would otherwise decide that of the stacked column."""
    empty = pd.isna(table.to_numpy()).all(axis=0)
    return table.loc[:, ~empty] if empty.any() else table


def _stack(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Columns in the order of the fullest table, and counts still whole numbers where some rows lack them."""
    columns = dict.fromkeys(name for table in sorted(tables, key=lambda t: -t.shape[1]) for name in table)
    stacked = pd.concat(list(map(_without_empty_columns, tables)), ignore_index=True)
    stacked = stacked.reindex(columns=list(columns))
    numbers = stacked.select_dtypes("float")
    whole = [
        name
        for name, values in numbers.items()
        if (values.dropna() % 1 == 0).all() and not values.abs().max() > 1e15
    ]
    return stacked.astype(dict.fromkeys(whole, "Int64"))
