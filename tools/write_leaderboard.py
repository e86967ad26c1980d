"""Rewrite the results in docs/leaderboard.md. The argument is a run's folder, or else results/leaderboard."""

import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd
from PIL import Image

from bioclocks.bundle import ROOT
from bioclocks.figures.tables import read_result
from bioclocks.study.report.formatting import fixed, interval

PAGE = ROOT / "docs/leaderboard.md"
RESULTS = re.compile(r"(?<=<!-- results -->\n).*(?=<!-- end of results -->)", re.DOTALL)


def markdown(headings: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (headings, ["---"] * len(headings), *rows))


def standings(rows: pd.DataFrame) -> str:
    baseline = rows["baseline"].iloc[0]
    headings = ["Clock", "Inputs", "Basis", "People", "C", f"C less {baseline}'s", "Gain ratio", "C added"]
    cells = (
        [
            row["title"],
            fixed(row["inputs"], 0),
            row["basis"],
            "all" if row["people"] == "all" else fixed(row["n"], 0),
            fixed(row["c"], 4),
            interval(row, "c_over_baseline", 4) if row["title"] != baseline else "",
            fixed(row["gain_ratio"], 2),
            fixed(row["added"], 4),
        ]
        for row in rows.fillna({"basis": ""}).to_dict("records")
    )
    return markdown(headings, cells)


def each_split(splits: pd.DataFrame, means: pd.DataFrame) -> str:
    """The gain ratios of the clocks that were trained for these splits, and beat the baseline."""
    ratios = splits.pivot(index="predictor", columns="split", values="gain_ratio")[splits["split"].unique()]
    better = means[(means["basis"] == "held out") & (means["gain_ratio"] > 1)]
    cells = (
        [row.title, *(fixed(ratio, 2) for ratio in (*ratios.loc[row.predictor], row.gain_ratio))]
        for row in better.itertuples()
    )
    return markdown(["Gain ratio", *ratios.columns.str.capitalize(), "Mean"], cells)


def paragraphs(tables: Path) -> Iterator[str]:
    board, splits = read_result(tables / "table_1.csv"), read_result(tables / "table_3.csv")
    for name, rows in board.groupby("set", sort=False):
        judged = rows.dropna(subset="c")
        yield f"### {name}"
        yield f"{judged['n'].iloc[0]:,.0f} people, of whom {judged['events'].iloc[0]:,.0f} died."
        yield standings(judged)
        if name in set(splits["set"]):
            yield each_split(splits[splits["set"] == name], judged)
        if unjudged := list(rows.drop(judged.index)["title"]):
            yield f"Not judged, since they score too few of these people or none: {', '.join(unjudged)}."


if __name__ == "__main__":
    results = Path(sys.argv[1] if sys.argv[1:] else ROOT / "results/leaderboard") / "leaderboard"
    text = "\n\n".join(paragraphs(results / "tables"))
    PAGE.write_text(RESULTS.sub(lambda _: f"\n{text}\n\n", PAGE.read_text("utf-8")), "utf-8")
    with Image.open(results / "figures/figure_1.png") as figure:  # few colours keep the repository small
        figure.convert("RGB").quantize(16).save(ROOT / "docs/figures/leaderboard.png", optimize=True)
