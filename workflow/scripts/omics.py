from pathlib import Path

from bioclocks.cohort.omics import build_omics
from bioclocks.pipeline.job import job, write_json
from bioclocks.pipeline.memory import checksum

with job(snakemake) as (table, account):
    given = snakemake.params
    write_json(account, build_omics(given.omics, given.cohort, Path(snakemake.input.cohort), table, checksum))
