"""report.html: one file that works offline and holds nothing person-level."""

import io
import re
from base64 import b64encode
from pathlib import Path
from typing import Any

import pandas as pd
import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape
from PIL import Image

from bioclocks.study.catalogue.sections import TITLES, Catalogue
from bioclocks.study.catalogue.spec import Item
from bioclocks.study.parts import Part
from bioclocks.study.plan import Plan
from bioclocks.study.report import cards
from bioclocks.study.report.crosstab import crosstab
from bioclocks.study.report.findings import cautions
from bioclocks.study.report.formatting import Printed, printed
from bioclocks.study.report.methods import methods
from bioclocks.study.report.opening import opening
from bioclocks.study.report.remedies import with_remedy
from bioclocks.study.report.reported import comparison
from bioclocks.study.report.run import Run
from bioclocks.study.report.wording import Labels, count, fewest

PREVIEW_SCALE = 2 / 3
_SHORT_TITLES = TITLES | {"gold": "GOLD", "study": "Study", "evidence": "Evidence"}
_TYPES = {
    ".csv": "text/csv",
    ".pdf": "application/pdf",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def render(plan: Plan, catalogue: Catalogue, part: Part, out: Path, record: dict[str, Any]) -> str:
    """`out` is the study's folder of results."""
    run, study = Run(plan, catalogue, part, out), plan.study
    names = run.labels()
    remarks = plan.remarks() if part.sections == list(catalogue) else []
    environment = Environment(
        loader=PackageLoader("bioclocks.study.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "count": lambda value: count(value, fewest(study)),
        "settings": _mark_settings,
        "label": lambda name: names.get(name, name),
        "in_words": lambda remark: _in_words(remark, names),
        "ages": cards.ages,
        "markers": lambda model: cards.markers(model, names),
    }
    simulated = [name for name in part.read if study.cohorts[name].simulated]
    return environment.get_template("report.html").render(
        study=study,
        simulated=simulated + [clock.name for clock in run.clocks if clock.model and clock.is_simulated()],
        all_simulated=simulated == part.read,
        opening=opening(run, names),
        cautions=cautions(run.clocks, run.models),
        sections=[_section(run, section, out) for section in part.sections],
        methods=methods(run, record["versions"]["bioclocks"]),
        models=run.models,
        left_out=[*(with_remedy(remark, names) for remark in remarks), *run.untrained],
        record=record,
        config=yaml.safe_dump(record["config"], sort_keys=False, allow_unicode=True, default_flow_style=None),
    )


def _section(run: Run, section: str, out: Path) -> dict[str, Any]:
    items, tables, names = run.catalogue[section], run.tables[section], run.labels(section)
    has_tables = any(not items[name].is_figure for name in tables)
    return {
        "name": section,
        "title": TITLES[section],
        "entries": [_entry(section, items[name], out, table, names) for name, table in tables.items()],
        "gaps": [
            (_number_of(section, item), item, [with_remedy(lack, names) for lack in item.lacks])
            for item in items.values()
            if item.lacks
        ],
        "reported": comparison(section, tables, getattr(getattr(run.study, section), "cohort", "")),
        "workbook": _download(out / section / "tables.xlsx") if has_tables else None,
    }


def _entry(section: str, item: Item, out: Path, table: pd.DataFrame, names: dict[str, str]) -> dict[str, Any]:
    suffixes = ["pdf", "csv"] if item.is_figure else ["csv"]
    return {
        "item": item,
        "id": f"{section}_{item.name}",
        "number": _number_of(section, item),
        "cohorts": list(table["cohort"].dropna().unique()) if "cohort" in table else [],
        "simulated": "data" in table,
        "downloads": {suffix: _download(out / item.path(section, suffix)) for suffix in suffixes},
        "image": _preview(out / item.path(section, "png")) if item.is_figure else None,
        "table": None if item.is_figure else _printed(item, table, names),
    }


def _printed(item: Item, table: pd.DataFrame, names: Labels) -> Printed:
    if item.across and item.across in table:
        return crosstab(table, item.across, names)
    return printed(table, names, item.shown, item.hidden)


def _mark_settings(text: str) -> Markup:
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def _number_of(section: str, item: Item) -> str:
    kind, _, number = item.name.partition("_")
    return f"{_SHORT_TITLES[section]} {kind} {number.upper()}"


def _in_words(remark: str, names: Labels) -> str:
    """A remark on reading starts with our name for a column."""
    name, colon, rest = remark.partition(": ")
    return names.get(name, name) + colon + rest


def _download(path: Path) -> str:
    return _data_url(_TYPES[path.suffix], path.read_bytes())


def _preview(path: Path) -> str:
    smaller = io.BytesIO()
    with Image.open(path) as image:
        size = round(image.width * PREVIEW_SCALE), round(image.height * PREVIEW_SCALE)
        image.convert("RGB").resize(size, Image.Resampling.HAMMING).save(
            smaller, "webp", quality=85, method=0
        )
    return _data_url("image/webp", smaller.getvalue())


def _data_url(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"
