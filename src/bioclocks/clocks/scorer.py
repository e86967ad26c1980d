"""Scoring a table by its headers, for the command line and the Python API."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from bioclocks.clocks.inputs import Input
from bioclocks.clocks.model import Model, Scores
from bioclocks.clocks.optional_sex import OptionalSex
from bioclocks.cohort.long.columns import find_roles
from bioclocks.cohort.long.unaided import Wanted, widened
from bioclocks.cohort.recognise import Recogniser, Statements
from bioclocks.cohort.source import Source
from bioclocks.cohort.translator import Translator
from bioclocks.cohort.wording import Wording
from bioclocks.errors import BioclocksError
from bioclocks.markers.derived import DERIVED, derivable
from bioclocks.reading.arrow import from_numbers, from_texts
from bioclocks.reading.table import Block, Table
from bioclocks.stats.arrays import Mask

# Below this, sums of floats differ with the size of the block that a row happens to be in.
DECIMALS = 10


def map_inputs(recogniser: Recogniser, inputs: Sequence[Input], required: bool = True) -> None:
    for marker in inputs:
        if marker.kind == "marker":
            recogniser.add_marker(marker.name, required and not marker.optional)
            if marker.optional and marker.name not in (*recogniser.markers, *derivable(recogniser.markers)):
                recogniser.ask_before_imputing(marker.name)
        else:
            exact = [marker.name, *(marker.also or ())] if marker.kind == "feature" else []
            recogniser.add_own(marker.column, marker.name, marker.unit, exact, required)


def map_model(recogniser: Recogniser, model: Model) -> None:
    """Adds what the model needs to the column map. The recogniser keeps what is lacking, to say it once."""
    if model.sexes:
        recogniser.add("sex")
    map_inputs(recogniser, model.inputs, required=not model.max_missing)
    if not model.max_missing:
        return
    held = [*recogniser.markers, *derivable(recogniser.markers)]
    for marker in model.inputs:
        if marker.kind == "marker" and marker.name not in held:
            recogniser.ask_before_imputing(marker.name)
    if absent := model.lacks([*held, *recogniser.questions]):
        recogniser.questions[model.name] = (
            f"{recogniser.headers.file} lacks {len(absent)} of the {len(model.inputs)} markers of "
            f"{model.name}, which needs any {model.fewest_inputs}: {', '.join(absent[:20])}. "
            f"{recogniser.wording.column.format(name=absent[0])}"
        )


class Scorer:
    """Gives each block with its new columns, and counts who was scored and why others were not."""

    def __init__(
        self, models: Sequence[Model], table: Table, stated: Statements, wording: Wording, explain: bool
    ) -> None:
        """A long `table` is pivoted, so the rows that are scored are those of `self.table`."""
        self.stated = stated
        table, stated = widened(table, _wanted(models, stated), wording)
        self.models, self.table, self.explain = models, table, explain
        own = [marker.name for model in models for marker in model.inputs]
        recogniser = Recogniser(table.headers, stated, wording, [*own, "date"])
        # Only so that one person's many results count once when a unit is judged.
        for position in find_roles(table, ["id"], stated.columns, wording.column).values():
            if len(table.headers.like(table.names[position])) == 1:
                recogniser.columns["id"] = table.names[position]
        for model in models:
            for ending in ("age", "diff", "flag", *(["percentile"] if model.reference else [])):
                if (name := f"{model.name}_{ending}") in table.names:
                    file = table.dialect.file
                    raise BioclocksError(f"{file} already has a column '{name}'. Remove or rename it.")
            map_model(recogniser, model)
        only_ranks = any(model.reference for model in models) and not any(model.sexes for model in models)
        self.optional_sex = OptionalSex(recogniser, table.dialect.remarks) if only_ranks else None
        cohort = recogniser.cohort()
        columns = cohort.columns.model_copy(update={"sex": None}) if only_ranks else cohort.columns
        self.source = Source(cohort, table)
        self.translate = Translator(cohort, columns, wording, with_ids=False)
        self.rows = 0
        self.scored: Counter[str] = Counter()
        self.reasons: dict[str, Counter[str]] = {model.name: Counter() for model in models}

    def blocks(self, carried: Sequence[int] = ()) -> Iterator[tuple[Block, dict[str, pa.Array]]]:
        """Each block comes one step late, so that a short file is refused before any of it is given."""
        needed = self.source.columns_of(self.table)
        waiting: list[tuple[Block, dict[str, pa.Array]]] = []
        for block in self.table.blocks([*carried, *needed], numeric=needed):
            yield from waiting
            waiting = [(block, self._added(block))]
        self.translate.finish()
        yield from waiting

    def read(self, block: Block) -> tuple[dict[str, Any], dict[str, Mask]]:
        """The people of a block in the dictionary's units, and the rows of each impossible value."""
        people, impossible = self.translate(rows := self.source.rows({self.table: block}))
        if self.optional_sex and (sex := self.source.cohort.columns.sex):
            people["male"] = self.optional_sex.read(rows, sex)
        return people, impossible

    def _added(self, block: Block) -> dict[str, pa.Array]:
        people, impossible = self.read(block)
        added: dict[str, pa.Array] = {}
        for model in self.models:
            scores = model.score(view := model.view(people), self.explain, impossible)
            self.scored[model.name] += int(np.isfinite(scores.diff).sum())
            self.reasons[model.name].update(scores.flags.counts)
            if model.reference:
                for reason, count in model.reference.why_blank(
                    scores.diff, view["age"], view["male"]
                ).items():
                    self.table.dialect.counts[f"{model.name}_percentile is blank, {reason}"] += count
            added |= {f"{model.name}_{name}": values for name, values in _columns(model, scores).items()}
        self.rows += len(people["age"])
        return added


def _wanted(models: Sequence[Model], stated: Statements) -> Wanted:
    inputs = [marker for model in models for marker in model.inputs]
    markers = {marker.name for marker in inputs if marker.kind == "marker"}
    for _ in range(2):  # a part may itself be derived
        markers |= {part for name in markers & DERIVED.keys() for part in DERIVED[name].parts}
    return Wanted(markers, {marker.name: marker.unit for marker in inputs if marker.kind != "marker"}, stated)


def _columns(model: Model, scores: Scores) -> dict[str, pa.Array]:
    columns = {
        "age": from_numbers(scores.age.round(DECIMALS)),
        "diff": from_numbers(scores.diff.round(DECIMALS)),
        "flag": scores.flags.texts(),
    }
    columns |= {name: from_numbers(values.round(DECIMALS)) for name, values in scores.extras.items()}
    columns |= {name: own.texts() for name, own in scores.texts.items()}
    if model.provenance.simulated:
        columns["trained_on"] = from_texts(["simulated data"], np.zeros(len(scores.age), dtype=np.int32))
    return columns
