from bioclocks.pipeline.job import job
from bioclocks.pipeline.steps import due
from bioclocks.pipeline.training import train_clock

with job(snakemake) as outputs:
    for step, (model,) in due(snakemake, outputs):
        training, fold = step.given
        train_clock(training, step.files, fold, model)
