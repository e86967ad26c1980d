import numpy as np

from bioclocks.clocks.danhi_fit import fit_model_age
from bioclocks.pipeline.job import job, write_json

with job(snakemake) as (fit_path,):
    matrix = np.asarray(np.load(snakemake.input[0], mmap_mode="r"))
    age, sex = int(snakemake.wildcards.age), snakemake.wildcards.sex
    write_json(fit_path, fit_model_age(matrix[:, :-1], matrix[:, -1], age, sex))
