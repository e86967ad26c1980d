from bioclocks.pipeline.collecting import collect_scores
from bioclocks.pipeline.job import input_files, job

with job(snakemake) as (table,):
    files = input_files(snakemake)
    clocks = {path.stem: path for path in files["scores"]}
    collect_scores(files["cohort"][0], clocks=clocks, output=table, **snakemake.params.settings)
