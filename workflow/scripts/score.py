from bioclocks.pipeline.job import job
from bioclocks.pipeline.scoring import score_cohort
from bioclocks.pipeline.steps import due

with job(snakemake) as outputs:
    for step, (scores,) in due(snakemake, outputs):
        score_cohort(step.given, step.files, scores)
