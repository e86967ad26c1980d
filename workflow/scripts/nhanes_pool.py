import pandas as pd

from bioclocks.pipeline.job import job

with job(snakemake) as (table,):
    pd.concat(map(pd.read_parquet, snakemake.input)).to_parquet(table, index=False)
