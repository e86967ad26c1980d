import pandas as pd

from bioclocks.figures.tables import write_result
from bioclocks.pipeline.job import job
from bioclocks.pipeline.steps import due
from bioclocks.pipeline.stored import StoredResults

with job(snakemake) as outputs:
    results = StoredResults(snakemake.params.folder)
    for step, (table, *copies) in due(snakemake, outputs):
        tabulation, *figures = step.given
        write_result(tabulation.table(results), table)
        for figure, copy in zip(figures, copies, strict=True):
            write_result(figure.redrawn(pd.read_csv(table, dtype=str, keep_default_na=False)), copy)
