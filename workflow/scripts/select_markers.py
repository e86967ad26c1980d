from pathlib import Path

from bioclocks.pipeline.job import job
from bioclocks.pipeline.training import select_markers

with job(snakemake) as (selection,):
    settings, omics = snakemake.params.settings, list(map(Path, snakemake.input.omics))
    select_markers(Path(snakemake.input.cohort), omics, settings["rows"], settings["selection"], selection)
