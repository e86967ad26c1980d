"""`bioclocks models` and `bioclocks markers`."""

import textwrap

from rich import box
from rich.console import Console
from rich.table import Table

from bioclocks.clocks.inputs import Input
from bioclocks.clocks.registry import load_model, shipped_models
from bioclocks.markers.dictionary import dictionary

POPULATIONS = {"nhanes": "NHANES 1999-2018", "nhanes3": "NHANES III", "ukb": "UK Biobank", "charls": "CHARLS"}


def list_models() -> None:
    for name in shipped_models():
        model = load_model(name)
        about = model.provenance
        needs = ["age", "sex"] if model.sexes else ["age"]
        needs += [_with_unit(marker) for marker in model.inputs if not marker.optional]
        population = POPULATIONS.get(about.population or "", about.population or "not stated")
        size = f", {about.people:,} people" if about.people else ""
        details = {
            "Needs": ", ".join(needs)
            + (f"; any {model.fewest_inputs} of the markers are enough" if model.max_missing else ""),
            "Optional": ", ".join(_with_unit(marker) for marker in model.inputs if marker.optional),
            "Trained on": about.settings.get("trained_on", population)
            + ", ages {:g}-{:g}".format(*model.ages)
            + size,
            "Source": about.source + ("" if about.published else "; trained by bioclocks"),
            "Licence": about.settings.get("licence", ""),
        }
        for label, known in (("Percentile", model.reference), ("Retest", model.retest)):
            if known:
                details[label] = known.describe()
        print(f"{name}: {model.title}")
        for label, text in details.items():
            if text:
                print(textwrap.fill(text, 100, initial_indent=f"  {label:<12}", subsequent_indent=" " * 14))
        print()
    print("Units in brackets are the formulas' own. Your data can be in any that `bioclocks markers` lists.")


def _with_unit(marker: Input) -> str:
    return f"{marker.name} ({marker.unit})" if marker.unit else marker.name


def list_markers() -> None:
    table = Table(
        box=box.SIMPLE_HEAD,
        caption="* The unit must be stated. For the others, the first is assumed, and checked. Words such as "
        "serum or count, and a unit, can stand beside a name. A count has the names of its percentage.",
    )
    table.add_column("Marker", no_wrap=True)
    for heading in ("What", "Units", "Other headers"):
        table.add_column(heading)
    for name, marker in dictionary().items():
        table.add_row(
            f"{name} *" if marker.state else name,
            marker.label,
            ", ".join(
                [f"{code} {text.lower()}" for code, text in marker.answers.items()] or marker.accepted_units
            ),
            ", ".join([*marker.aliases, *marker.nhanes, *marker.loinc]),
        )
    Console(markup=False).print(table)
