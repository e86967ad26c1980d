from pathlib import Path

import numpy as np

from bioclocks.clocks.danhi import assemble
from bioclocks.clocks.inputs import Input
from bioclocks.pipeline.job import job, read_json

with job(snakemake) as (model_path,):
    clock, section = snakemake.params.settings["clock"], snakemake.params.settings["section"]
    by_sex = {}
    for (sex, columns), path in zip(
        read_json(snakemake.input.columns).items(), snakemake.input.designs, strict=True
    ):
        matrix = np.asarray(np.load(path, mmap_mode="r"))
        fits = [read_json(fit) for fit in snakemake.input.fits if Path(fit).parent.name == sex]
        by_sex[sex] = {"design": matrix[:, :-1], "age": matrix[:, -1], "columns": columns, "fits": fits}
    model = assemble([Input(**entry) for entry in clock["inputs"]], section["model_ages"][0], by_sex)
    model.named(**clock["about"], settings=section).save(model_path)
