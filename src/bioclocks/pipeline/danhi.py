"""DAnHI's jobs on either side of its fits: the exclusions, the matrices that they map, and the model."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bioclocks.clocks.danhi import assemble, check_model_ages, standardise_into
from bioclocks.clocks.training import Training
from bioclocks.cohort.filters import Exclusions
from bioclocks.cohort.split import trains
from bioclocks.cohort.store import read_columns, write_blocks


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
    columns: dict[str, list[dict[str, float]]] = {}
    for (sex, own), output in zip(rows.items(), outputs, strict=True):
        # In order of each person's draw, the model does not depend on the order of the file.
        own = own[np.argsort(draw[own])]
        design = np.ones((len(own), len(training.inputs) + 2), order="F")
        design[:, -1] = age[own]
        columns[sex] = [
            standardise_into(
                design, i, marker, read([marker.name])[marker.name].to_numpy()[own], training.fewest
            )
            for i, marker in enumerate(training.inputs)
        ]
        np.save(output, design)
        del design
    return columns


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
