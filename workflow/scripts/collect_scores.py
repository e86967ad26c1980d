from pathlib import Path

from bioclocks.cohort.store import write_blocks
from bioclocks.pipeline.job import job
from bioclocks.pipeline.scoring import collect_scores

with job(snakemake) as (table,):
    carried, simulated = snakemake.params.settings["carried"], snakemake.params.settings["simulated"]
    clocks = {Path(path).stem: Path(path) for path in snakemake.input.scores}
    write_blocks(collect_scores(Path(snakemake.input.cohort), carried, clocks, simulated), table, simulated)
