"""Running `bioclocks explain` in this process, and invented people for any model."""

import html
import re

import numpy as np
import pandas as pd
from typer.testing import CliRunner

from bioclocks.cli.app import app
from bioclocks.markers.dictionary import dictionary


def explain(folder, table, model, *options):
    """`table` is a DataFrame or the text of a CSV. The result is the page's path."""
    file, page = folder / "in.csv", folder / "person.html"
    file.write_text(table if isinstance(table, str) else table.to_csv(index=False), encoding="utf-8")
    arguments = ["explain", file, "--model", model, "-o", page, *options]
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return page


def words(page):
    body = page.read_text(encoding="utf-8").partition("<body>")[2]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", body)).split())


def bars(page):
    found = re.findall(r'"name">(.*?) <small>.*?"years">(.*?)<', page.read_text(encoding="utf-8"), re.S)
    return {html.unescape(name): float(years.replace("−", "-")) for name, years in found}


def visits_for(model, count=1):
    """A woman's yearly visits, with every marker of the model near its usual value."""
    rng, years = np.random.default_rng(1), np.arange(count)
    table = {"id": "A", "date": [f"{2000 + year}-05-01" for year in years], "age": 50 + years, "sex": "F"}
    for marker in model.inputs:
        entry = dictionary()[marker.name]
        if entry.answers:
            table[marker.name] = min(entry.answers)
        else:
            middle = entry.from_unit(marker.untransformed(marker.mean), marker.unit) or np.mean(entry.median)
            table[f"{marker.name} ({entry.unit})"] = (middle * rng.uniform(0.92, 1.08, count)).round(3)
    return pd.DataFrame(table)
