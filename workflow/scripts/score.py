from pathlib import Path

from bioclocks.cohort.store import write_blocks
from bioclocks.pipeline.job import first_path, job
from bioclocks.pipeline.scoring import score_cohort

with job(snakemake) as (scores,):
    files, min_age = snakemake.input, snakemake.params.settings["min_age"]
    omics, exclusions = first_path(files.omics), first_path(files.exclusions)
    write_blocks(
        score_cohort(Path(files.cohort), list(map(Path, files.models)), omics, exclusions, min_age), scores
    )
