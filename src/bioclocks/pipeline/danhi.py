"""DAnHI's jobs on either side of its fits: the exclusions, the matrices that they map, and the model."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
from numpy.lib.format import write_array_header_1_0

from bioclocks.clocks.danhi import assemble, check_model_ages, standardised
from bioclocks.clocks.inputs import Input
from bioclocks.clocks.training import Training
from bioclocks.cohort.filters import Exclusions
from bioclocks.cohort.split import trains
from bioclocks.cohort.store import read_columns, write_blocks
from bioclocks.stats.arrays import Vector
from bioclocks.stats.threads import two_at_a_time


def write_exclusions(exclusions: Exclusions, cohort: Path, output: Path) -> None:
    write_blocks([pd.DataFrame({"excluded_by": exclusions.reasons(partial(read_columns, cohort))})], output)


def write_design(
    training: Training, files: Mapping[str, Sequence[Path]], fold: int | None, outputs: Sequence[Path]
) -> dict[str, list[dict[str, float]]]:
    """For each sex, a .npy file of ones, the standardised markers, then age. Returns the columns' scales."""
    read, sexes = partial(read_columns, files["cohort"][0]), training.settings["sexes"]
    people = read(["age", "sex", "draw", "split", "fold", "wave"])
    chosen = (
        trains(people, False, fold) & read_columns(files["exclusions"][0])["excluded_by"].isna().to_numpy()
    )
    age, draw = people["age"].to_numpy(), people["draw"].to_numpy()
    rows = {sex: np.flatnonzero(chosen & (people["sex"] == sex).to_numpy()) for sex in sexes}
    check_model_ages({sex: age[own] for sex, own in rows.items()}, training.settings["model_ages"])
    # In order of each person's draw, the model does not depend on the order of the file.
    rows = {sex: own[np.argsort(draw[own])] for sex, own in rows.items()}
    columns: dict[str, list[dict[str, float]]] = {sex: [] for sex in sexes}

    def of_each_sex(marker: Input) -> dict[str, tuple[Vector, dict[str, float]]]:
        everyone = read([marker.name])[marker.name].to_numpy()
        return {sex: standardised(marker, everyone.take(own), training.fewest) for sex, own in rows.items()}

    with ExitStack() as stack:
        # Column by column, so that each marker is read once and no matrix is held whole.
        streams = {
            sex: stack.enter_context(path.open("wb")) for sex, path in zip(sexes, outputs, strict=True)
        }
        for sex, own in rows.items():
            shape = len(own), len(training.inputs) + 2
            write_array_header_1_0(streams[sex], {"descr": "<f8", "fortran_order": True, "shape": shape})
            _append(streams[sex], np.ones(len(own)))
        for by_sex in two_at_a_time(of_each_sex, training.inputs):
            for sex, (values, column) in by_sex.items():
                _append(streams[sex], values)
                columns[sex].append(column)
        for sex, own in rows.items():
            _append(streams[sex], age[own])
    return columns


def _append(stream: BinaryIO, values: Vector) -> None:
    stream.write(values.astype("<f8", copy=False).data)


def write_model(
    training: Training, columns: Mapping[str, Any], designs: Sequence[Path], fits: Sequence[Any], output: Path
) -> None:
    """`fits` are those of each sex in turn."""
    by_sex, each = {}, len(fits) // len(designs)
    for number, (sex, path) in enumerate(zip(columns, designs, strict=True)):
        matrix = np.asarray(np.load(path, mmap_mode="r"))
        own = fits[number * each : (number + 1) * each]
        by_sex[sex] = {"design": matrix[:, :-1], "age": matrix[:, -1], "columns": columns[sex], "fits": own}
    model = assemble(training.inputs, training.settings["model_ages"][0], by_sex, training.fewest)
    training.described(model, training.settings).save(output)
