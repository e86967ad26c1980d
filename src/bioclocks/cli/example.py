"""`bioclocks example`: a simulated table to practise on."""

from pathlib import Path

from bioclocks.cli.writers import write_file
from bioclocks.errors import BioclocksError
from bioclocks.sources.simulate.example import example_table


def write_example(path: Path) -> None:
    if path.suffix.lower() != ".csv":
        raise BioclocksError(f"the example is a CSV file, so end its name with .csv. You gave {path}.")
    if path.exists():
        raise BioclocksError(f"{path} already exists, and is left as it is. Choose another name with -o.")
    people = example_table()
    write_file(lambda stream: people.to_csv(stream, index=False, lineterminator="\n"), path)
    print(f"Wrote {path}: {len(people):,} SIMULATED people. Their results say nothing about real people.")
