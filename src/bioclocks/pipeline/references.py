"""A model's reference and retest error from NHANES, by one rule for every model."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from bioclocks.clocks.model import FORMAT, Model
from bioclocks.clocks.reference import Reference, Retest
from bioclocks.clocks.reference_fit import fit_reference, fit_retest
from bioclocks.cohort.build import build_cohort
from bioclocks.cohort.cohort import WEIGHT_OF
from bioclocks.cohort.cycles import LINKED, PREPANDEMIC, Cycle
from bioclocks.cohort.store import read_columns
from bioclocks.errors import BioclocksError, TooThin
from bioclocks.pipeline.layout import Layout
from bioclocks.sources.nhanes import second_examination
from bioclocks.sources.nhanes.tidy import tidy_cohort
from bioclocks.study.config import Study

# 2017-2020 holds 2017-2018. 2021-2023 has no equations that put its chemistry on the others' scale.
CYCLES = [*LINKED[:-1], PREPANDEMIC]
ENOUGH_PEOPLE = 8000
# Many questions are asked only from this age.
YOUNGEST = 20
# For a model that can do without markers: a cycle's share of what the fullest cycle has, and a person's.
CYCLE_SHARE, PERSON_SHARE = 0.9, 2 / 3
# The weight is that of the smallest sample behind a marker that holds this share of those with a score.
SAMPLE_SHARE = 0.9
# The first year of a new instrument that CDC gives no equation for. A reference stays on one side of it.
STEPS = {"rdw": 2013}
_WEIGHT_NAMES = {"survey_weight": "examination weight", "survey_fasting_weight": "fasting weight"}


class Nhanes:
    """Its cycles, read once with all that the `clocks` need. `config` has `nhanes_dir` and the like."""

    def __init__(self, clocks: Sequence[str], cycles: Sequence[Cycle] = CYCLES, **config: Any) -> None:
        self.study = _study(clocks, cycles, config)
        self.cohort, self.cycles = self.study.cohorts["nhanes"], cycles
        place = Path(self.study.nhanes_dir), self.study.nhanes_mirror
        table = tidy_cohort(self.cohort, *place)[0]
        self.people = self._canonical(table)
        self.again, self.days = self.people[:0], 0.0
        if second_examination.CYCLE in cycles:
            second, self.days = second_examination.examined_again(table, *place)
            self.again = self._canonical(second)

    def completed(self, model: Model) -> Model:
        """With a new reference and retest error, or without either that NHANES cannot give."""
        found: dict[str, Any] = {"reference": None, "retest": None}
        with suppress(TooThin):
            found |= {"reference": self.reference(model), "format": FORMAT}
            found["retest"] = self.retest(model)
        return model.model_copy(update=found)

    def peers(self, model: Model) -> dict[Cycle, pd.DataFrame]:
        """In each cycle that suits the model, those who can stand in a reference, with their `peer_weight`.

        A top-coded age is no age to compare at, so those people are left out.
        """
        people = self.people[(self.people["age"] >= YOUNGEST) & (self.people["top_coded"] == 0)]
        people = people.assign(diff=model.score(model.view(people)).diff)
        present = _inputs(model, people).notna()
        measured = present.groupby(people["period"]).any().sum(axis=1)
        usable = people["diff"].notna() & (present.sum(axis=1) >= PERSON_SHARE * measured.max())
        called_for = self.cohort.weights_for(marker.column for marker in model.inputs)
        weights = [name for name in called_for if name in people]
        found = {}
        for cycle in self.cycles:
            examined = people["period"] == cycle.name
            rows = people[usable & examined]
            if len(rows) and measured[cycle.name] >= CYCLE_SHARE * measured.max():
                holding = [name for name in weights if (rows[name] > 0).mean() >= SAMPLE_SHARE]
                name = (people.loc[examined, holding] > 0).sum().idxmin()
                found[cycle] = rows[rows[name] > 0].assign(peer_weight=rows[name], weight_name=name)
        return found

    def reference(self, model: Model) -> Reference:
        peers = self.peers(model)
        if not (cycles := latest_cycles(model, peers)):
            raise TooThin("no cycle has its markers")
        people = pd.concat(peers[cycle] for cycle in cycles)
        measured = _inputs(model, people).notna().groupby(people["period"]).any().all()
        reference = fit_reference(
            model,
            people,
            people["peer_weight"].to_numpy(),
            population="NHANES",
            cycles=[cycle.label for cycle in cycles],
            weight=" and the ".join(map(_weight_name, people["weight_name"].unique())),
            lacking=[marker.name for marker in model.inputs if not measured[marker.name]],
        )
        others = {
            c.label: _median_percentile(reference, rows) for c, rows in peers.items() if c not in cycles
        }
        return reference.model_copy(update={"other_cycles": others})

    def retest(self, model: Model) -> Retest:
        """Both scores are from the same markers: those that a person had measured twice."""
        first, second = self.people.loc[self.again.index], self.again
        before, after = _inputs(model, first), _inputs(model, second)
        repeated = (after - before).abs().max() > 0
        twice = before.notna() & after.notna() & repeated
        return fit_retest(
            *(model.score(visit.where(twice).join(first[["age", "male"]])).diff for visit in (before, after)),
            days=self.days,
            source=f"NHANES {second_examination.CYCLE.label}",
            without=[marker.name for marker in model.inputs if not repeated[marker.name]],
        )

    def _canonical(self, table: pd.DataFrame) -> pd.DataFrame:
        with TemporaryDirectory() as folder:
            source, output = Path(folder, "source.parquet"), Path(folder, "cohort.parquet")
            table.to_parquet(source, index=False)
            build_cohort(self.cohort, [source], output, self.study.seed, self.study.split)
            return read_columns(output).set_index("id")


def why_not_scored(clock: str) -> str | None:
    """What NHANES lacks for a clock, which must then be left out of `Nhanes`."""
    try:
        _study([clock], CYCLES, {})
    except BioclocksError as reason:
        return str(reason)
    return None


def latest_cycles(model: Model, peers: dict[Cycle, pd.DataFrame]) -> list[Cycle]:
    """From the last backwards, until they have enough people. They are given in order of time."""
    steps = [STEPS[marker.name] for marker in model.inputs if marker.name in STEPS]
    chosen: list[Cycle] = []
    for cycle in reversed(peers):
        is_enough = sum(len(peers[one]) for one in chosen) >= ENOUGH_PEOPLE
        shares_weights = [cycle, *chosen[:1]] == LINKED[:2]
        crosses = chosen and any(cycle.first_year < year <= chosen[0].first_year for year in steps)
        if crosses or (is_enough and not shares_weights):
            break
        chosen.insert(0, cycle)
    return chosen


def _study(clocks: Sequence[str], cycles: Sequence[Cycle], config: dict[str, Any]) -> Study:
    cohorts = {"nhanes": {"source": "nhanes", "cycles": [cycle.name for cycle in cycles]}}
    return Layout({"name": "references", "clocks": list(clocks), "cohorts": cohorts, **config}).study


def _inputs(model: Model, people: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(model.view(people), people.index)[[marker.name for marker in model.inputs]]


def _weight_name(column: str) -> str:
    return _WEIGHT_NAMES.get(column, f"weight of the sample with {column.removeprefix(WEIGHT_OF)}")


def _median_percentile(reference: Reference, people: pd.DataFrame) -> float:
    found = reference.percentile(*(people[name].to_numpy(float) for name in ("diff", "age", "male")))
    known = ~np.isnan(found)
    weights = people["peer_weight"].to_numpy()[known]
    return float(np.quantile(found[known], 0.5, method="inverted_cdf", weights=weights).round())
