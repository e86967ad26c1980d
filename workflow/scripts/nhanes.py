from pathlib import Path

from bioclocks.pipeline.job import job, write_json
from bioclocks.sources.nhanes.tidy import tidy_cohort

with job(snakemake) as (table, account_path):
    given = snakemake.params
    people, account = tidy_cohort(given.cohort, Path(given.place["folder"]), given.place["mirror"])
    people.to_parquet(table, index=False)
    write_json(account_path, account)
