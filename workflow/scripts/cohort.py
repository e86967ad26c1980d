from bioclocks.cohort.build import build_cohort, with_source
from bioclocks.pipeline.job import input_files, job, read_json, write_json
from bioclocks.pipeline.memory import checksum

with job(snakemake) as (table, account_path):
    given, files = snakemake.params, input_files(snakemake)
    account = build_cohort(given.cohort, files["sources"], table, given.seed, given.split, checksum=checksum)
    for path in files["source_accounts"]:
        account = with_source(account, read_json(path))
    write_json(account_path, account)
