from bioclocks.pipeline.job import job
from bioclocks.pipeline.steps import due
from bioclocks.pipeline.training import select_markers

with job(snakemake) as outputs:
    for step, (selection,) in due(snakemake, outputs):
        selecting, fold = step.given
        select_markers(selecting, step.files, fold, selection)
