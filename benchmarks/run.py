"""bioclocks beside its peers, on the same simulated data and cores. Rscript must be on the PATH."""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from cases import Cases
from measure import print_header, print_row

NAMES = [name for name, member in vars(Cases).items() if callable(member) and not name.startswith("_")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"any of: {', '.join(NAMES)}")
    parser.add_argument("--scale", type=float, default=1.0, help="a share of each case's full size")
    parser.add_argument("--seed", type=int, default=2024)
    options = parser.parse_args()
    print_header(["Work (simulated data)", "Peer", "Ours", "Peer's", "Ratio", "Target", "Largest difference"])
    disagreements = []
    for name in options.cases or NAMES:
        with TemporaryDirectory() as folder:
            for result in getattr(Cases(Path(folder), options.scale, options.seed), name)():
                (ours, our_answers), (theirs, their_answers) = result.ours, result.theirs
                difference, ratio = np.abs(our_answers - their_answers).max(), theirs.seconds / ours.seconds
                costs = [f"{run.seconds:.3g} s, {run.megabytes:,.0f} MB" for run in (ours, theirs)]
                target = f"{result.target}x{', missed' * (ratio < result.target)}"
                print_row([result.work, result.peer, *costs, f"{ratio:.1f}x", target, f"{difference:.0e}"])
                if not difference <= result.tolerance:
                    disagreements.append(f"{result.work}: the answers differ from {result.peer}'s.")
    sys.exit("\n".join(disagreements) or None)


if __name__ == "__main__":
    main()
