from pathlib import Path

from bioclocks.pipeline.job import job
from bioclocks.pipeline.tables import item_table

with job(snakemake) as (table,):
    settings = snakemake.params.settings
    files = dict(zip(settings["files"], map(Path, snakemake.input), strict=True))
    item_table(settings["analyses"], files, settings["suppress_below"]).to_csv(table, index=False)
