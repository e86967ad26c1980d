"""Retrain the shipped NHANES models, then give every shipped model its reference and retest error."""

import argparse
import subprocess
import sys
from contextlib import chdir

from bioclocks.bundle import RESOURCES, ROOT
from bioclocks.clocks.registry import load_model, shipped_models
from bioclocks.pipeline.references import Nhanes, why_not_scored

SUFFIX = "_nhanes"


def retrain(names: list[str], config: dict[str, str], options: list[str]) -> None:
    """Each is the clock of config/nhanes.yaml that has its name, less the suffix."""
    trained = {name: f"results/nhanes/models/{name.removesuffix(SUFFIX)}.json" for name in names}
    options = ["--cores", "all", "--configfile", "config/nhanes.yaml", *options]
    if config:
        options += ["--config", *(f"{key}={value}" for key, value in config.items())]
    subprocess.run([sys.executable, "-m", "snakemake", *trained.values(), *options], cwd=ROOT, check=True)
    for name, path in trained.items():
        model = load_model(ROOT / path)
        model.named(name, f"{model.title} (NHANES)").save(RESOURCES / "models" / f"{name}.json")


def add_references(names: list[str], config: dict[str, str]) -> None:
    reasons = {name: why_not_scored(name) for name in shipped_models()}
    nhanes = Nhanes([name for name, reason in reasons.items() if not reason], **config)
    for name in names:
        model = nhanes.completed(load_model(name))
        model.save(shipped_models()[name])
        print(f"{name} ({reasons[name]})" if reasons[name] else name)
        for label, found in (("Percentile", model.reference), ("Retest", model.retest)):
            print(f"  {label}: {found.describe() if found else 'NHANES gives none.'}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to Snakemake.")
    parser.add_argument("--model", action="append", help="only this one, which can be new; can be repeated")
    parser.add_argument("--references-only", action="store_true", help="retrain nothing")
    parser.add_argument(
        "--config", nargs="+", default=[], metavar="KEY=VALUE", help="such as nhanes_dir=FOLDER"
    )
    given, options = parser.parse_known_args()
    names, config = given.model or list(shipped_models()), dict(pair.split("=", 1) for pair in given.config)
    ours = [name for name in names if name not in shipped_models(published=True)]
    if given.references_only and options:
        parser.error(f"unrecognised arguments: {' '.join(options)}")
    if ours and not given.references_only:
        retrain(ours, config, options)
    # Snakemake runs in the project's root, so a relative folder must mean the same here.
    with chdir(ROOT):
        add_references(names, config)
