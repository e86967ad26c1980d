"""Retrain the shipped NHANES models. Arguments go to Snakemake: --config nhanes_dir=FOLDER, for one."""

import subprocess
import sys

from bioclocks.bundle import RESOURCES, ROOT
from bioclocks.clocks.registry import load_model

CLOCKS = ["danhi", "gold_spline", "kdm", "mahalanobis"]

if __name__ == "__main__":
    trained = {f"{name}_nhanes": f"results/nhanes/models/{name}.json" for name in CLOCKS}
    options = ["--cores", "all", "--configfile", "config/nhanes.yaml", *sys.argv[1:]]
    subprocess.run([sys.executable, "-m", "snakemake", *trained.values(), *options], cwd=ROOT, check=True)
    for name, path in trained.items():
        model = load_model(ROOT / path)
        model.named(name, f"{model.title} (NHANES)").save(RESOURCES / "models" / f"{name}.json")
