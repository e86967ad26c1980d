from pathlib import Path

import pandas as pd

from bioclocks.cohort.filters import exclusions
from bioclocks.cohort.store import write_blocks
from bioclocks.pipeline.job import job

with job(snakemake) as (table,):
    reasons = exclusions(Path(snakemake.input[0]), **snakemake.params.settings)
    write_blocks([pd.DataFrame({"excluded_by": reasons})], table)
