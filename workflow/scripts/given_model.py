from bioclocks.pipeline.job import job
from bioclocks.pipeline.steps import due

with job(snakemake) as outputs:
    for step, (model,) in due(snakemake, outputs):
        model.write_text(step.given, encoding="utf-8")
