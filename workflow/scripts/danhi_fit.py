"""Run as a plain command: unpickling Snakemake's own object would take a fifth of each fit's time."""

import gc
import os
import sys
from pathlib import Path
from types import SimpleNamespace

gc.disable()  # a fit leaves no garbage, and looking for it slows NumPy's import
library, design, output, log = sys.argv[1:]
sys.path.append(library)  # a job's conda environment has the libraries but not bioclocks

import numpy as np

from bioclocks.clocks.danhi_fit import fit_model_age
from bioclocks.pipeline.job import job, write_json

with job(SimpleNamespace(rule="danhi_fit", output=[output], log=[log])) as (fit_path,):
    matrix = np.asarray(np.load(design, mmap_mode="r"))
    age, sex = int(Path(output).stem), Path(design).stem
    write_json(fit_path, fit_model_age(matrix[:, :-1], matrix[:, -1], age, sex))
os._exit(0)  # all is written, and taking NumPy down would add a twentieth to the job
