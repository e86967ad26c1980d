from pathlib import Path

from bioclocks.pipeline.danhi import write_design, write_exclusions
from bioclocks.pipeline.folder import fold_number
from bioclocks.pipeline.job import job, write_json

with job(snakemake) as (exclusions, *outputs):
    given, cohort = snakemake.params, Path(snakemake.input.cohort)
    write_exclusions(given.exclusions, cohort, exclusions)
    files, matrices = {"cohort": [cohort], "exclusions": [exclusions]}, iter(outputs[len(given.folds) :])
    for fold, columns in zip(given.folds, outputs, strict=False):
        designs = [next(matrices) for _ in given.training.settings["sexes"]]
        write_json(columns, write_design(given.training, files, fold_number(fold), designs))
