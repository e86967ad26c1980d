"""`bioclocks calculator`: a model in, one HTML file out."""

import sys
from pathlib import Path

from bioclocks.clocks.registry import load_model
from bioclocks.errors import BioclocksError
from bioclocks.pages.calculator import calculator_page


def write_calculator(name: str, output: Path) -> None:
    if output.suffix.casefold() not in (".html", ".htm"):
        raise BioclocksError(f"the calculator is a web page, so end its name in .html, unlike {output}.")
    if not output.parent.is_dir():
        raise BioclocksError(f"the folder {output.parent} does not exist. Make it, or choose another for -o.")
    model = load_model(name)
    output.write_text(calculator_page(model), encoding="utf-8", newline="\n")
    print(f"Wrote {output}. Open it in a browser, or put it on any static host.", file=sys.stderr)
    if model.provenance.simulated:
        print("Its clock was trained on SIMULATED data, as the page says.", file=sys.stderr)
