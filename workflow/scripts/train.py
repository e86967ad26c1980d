from pathlib import Path

from bioclocks.pipeline.job import first_path, job
from bioclocks.pipeline.training import train_clock

with job(snakemake) as (model,):
    files, settings = snakemake.input, snakemake.params.settings
    omics, selection = first_path(files.omics), first_path(files.selection)
    train_clock(Path(files.cohort), omics, selection, settings["rows"], settings["clock"], model)
