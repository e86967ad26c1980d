"""A model as one HTML file, in which a visitor types their values and sees their result."""

from base64 import b64encode
from dataclasses import asdict
from hashlib import sha256
from typing import Any

from bioclocks import __version__
from bioclocks.clocks.gold_spline import AGE_SCALE, PIVOT_AGE, GoldSpline
from bioclocks.clocks.linear import Linear
from bioclocks.clocks.model import Model
from bioclocks.errors import BioclocksError
from bioclocks.pages.calculator_fields import Field, fields_of, unit_of
from bioclocks.pages.render import LOADER, environment
from bioclocks.stats.estimates import Z_95

SCRIPTS = ("calculator.score.js", "calculator.read.js", "calculator.show.js")
STYLES = ("page.css", "calculator.css")
# The forms that the script can score, each with the constants that its model files leave out.
_CONSTANTS: dict[type[Model], dict[str, float]] = {
    Linear: {},
    GoldSpline: {"pivot_age": PIVOT_AGE, "age_scale": AGE_SCALE, "z": Z_95},
}


def calculator_page(model: Model) -> str:
    if type(model) not in _CONSTANTS:
        reason = f"the page cannot score the form '{model.form}'"
        reason = reason if model.additive else "it is not a sum of its markers' parts"
        raise BioclocksError(f"{model.name} can have no calculator: {reason}. Use `bioclocks score`.")
    fields = fields_of(model)
    return _render(title=model.title or model.name, model=model, fields=fields, data=_data(model, fields))


def page_without_model(title: str, reason: str) -> str:
    return _render(title=title, model=None, reason=reason)


def _data(model: Model, fields: list[Field]) -> dict[str, Any]:
    """The `Calculator` of calculator.read.js."""
    stored = model.model_dump(mode="json", exclude_none=True, exclude={"provenance", "hazard", "retest"})
    labels = {field.key: field.label for field in fields}
    terms = [term["name"] for term in stored.get("derived", ())]
    needed = sum(not marker.optional for marker in model.inputs)
    return {
        "model": stored | {"sexes": model.sexes} | _CONSTANTS[type(model)],
        "fields": [{key: fact for key, fact in asdict(field).items() if fact} for field in fields],
        "taken": [{"key": marker.column, "unit": asdict(unit_of(marker))} for marker in model.inputs],
        "labels": [
            *((marker.name, labels[marker.column]) for marker in model.inputs),
            *((name, name.replace("_", " ").capitalize()) for name in terms),
        ],
        "fewest": needed - int(model.max_missing * needed),
    }


def _render(**content: Any) -> str:
    pages = environment()
    pages.filters["digest"] = _digest
    script = "\n".join(LOADER.get_source(pages, name)[0] for name in SCRIPTS)
    style = "\n".join(pages.get_template(name).render() for name in STYLES)
    page = pages.get_template("calculator.html")
    return page.render(content, script=script, style=style, version=__version__)


def _digest(text: str) -> str:
    """The page's security policy allows its own script and style by their hashes, and nothing else."""
    return f"sha256-{b64encode(sha256(text.encode()).digest()).decode()}"
