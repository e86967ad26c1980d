"""GOLD spline's training on a national cohort: its time and its memory, in the workflow and in Python."""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import measure, print_header, print_row, snakemake

from bioclocks.clocks.registry import load_model

MOST_MEGABYTES = 3e9 / 2**20
# It prints the memory that it holds once the table is loaded. The cohort's file has bioclocks' own units.
_IN_PYTHON = """
import pandas, resource, time, bioclocks
from bioclocks.markers.dictionary import dictionary
units = {{name: dictionary()[name].unit for name in {markers}}}
names = ['age', 'sex', 'period', 'follow_up', 'died', *units]
columns = {{name: pandas.read_parquet('{path}', columns=[name])[name] for name in names}}
people = pandas.DataFrame(columns, copy=False)
held, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, time.perf_counter()
bioclocks.fit('gold_spline', people, follow_up_unit='years', units=units, min_age=0)
print(time.perf_counter() - start, held)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=4_000_000, help="all of whom train")
    parser.add_argument("--seed", type=int, default=2024)
    options = parser.parse_args()
    study = {
        "name": "large",
        "seed": options.seed,
        "cohorts": {"survey": {"simulate": {"design": "survey", "people": options.people}}},
        "gold": {"cohort": "survey", "train_on": "all", "min_age": 0},
    }
    cohort, output = "results/large/cohorts/survey.parquet", "results/large/models/gold_spline.json"
    print_header(["Run (simulated data)", "Seconds", "Largest process", ""])
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        snakemake(study, cohort, folder=folder)
        run = snakemake(study, output, folder=folder)
        model = load_model(folder / output)
        markers = [marker.name for marker in model.inputs]
        work = f"GOLD spline, {model.provenance.people:,} people by {len(markers)} markers"
        target = "the target is 3 GB" + ", missed" * (run.megabytes >= MOST_MEGABYTES)
        print_row([f"{work}, in the workflow", f"{run.seconds:.1f}", f"{run.megabytes:,.0f} MB", target])
        script = _IN_PYTHON.format(markers=markers, path=cohort)
        run, (held,) = measure(sys.executable, "-c", script, folder=folder).self_timed()
        remark = f"{run.megabytes - held:,.0f} MB beyond the DataFrame"
        print_row(["The same by `bioclocks.fit`", f"{run.seconds:.1f}", f"{run.megabytes:,.0f} MB", remark])


if __name__ == "__main__":
    main()
