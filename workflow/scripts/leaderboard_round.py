from pathlib import Path

from bioclocks.pipeline.job import job
from bioclocks.pipeline.leaderboard import run_round

with job(snakemake) as outputs:
    run_round(*snakemake.params.round, dict(zip(map(Path, snakemake.output), outputs, strict=True)))
