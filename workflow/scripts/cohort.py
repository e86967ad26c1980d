from bioclocks.cohort.build import build_cohort
from bioclocks.pipeline.job import input_files, job, write_json
from bioclocks.pipeline.memory import checksum

with job(snakemake) as (table, account):
    given, sources = snakemake.params, input_files(snakemake)["sources"]
    write_json(
        account, build_cohort(given.cohort, sources, table, given.seed, given.split, checksum=checksum)
    )
