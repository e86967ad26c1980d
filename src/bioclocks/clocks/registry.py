"""Finding clocks: the files that train them, the forms of their model files, and the shipped models."""

import json
import pkgutil
import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from bioclocks.bundle import PACKAGE, RESOURCES
from bioclocks.clocks.model import FORMAT, Model
from bioclocks.clocks.recipe import Recipe
from bioclocks.errors import BioclocksError, did_you_mean
from bioclocks.settings import explain

MAX_MODEL_BYTES = 50 * 2**20
# The shipped model that others are usually measured against.
BENCHMARK = "phenoage"


class Untrained(BioclocksError):
    """The file records why a comparator could not be trained, in place of a model."""


def _module_names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules([str(PACKAGE / "clocks")])]


def clock_module(name: str) -> Any:
    return import_module(f"bioclocks.clocks.{name}")


def recipes() -> dict[str, Recipe]:
    """Every clock that can be trained, by its name."""
    return {
        member.name: replace(member, module=member.module or module)
        for module in _module_names()
        for member in vars(clock_module(module)).values()
        if isinstance(member, Recipe)
    }


def shipped_models(published: bool = False) -> dict[str, Path]:
    """All of them, or only those whose weights a paper published."""
    paths = sorted((RESOURCES / "models").glob("*.json"))
    return {
        p.stem: p for p in paths if not published or json.loads(p.read_bytes())["provenance"].get("published")
    }


def load_models(entries: Iterable[str | Path | Model], taken: Collection[str] = ()) -> list[Model]:
    """A saved model whose name is another's, or is `taken`, goes by the name of its file."""
    given = [entry if isinstance(entry, Model) else str(entry) for entry in entries]
    given = [entry for i, entry in enumerate(given) if entry not in given[:i]]
    models = [entry if isinstance(entry, Model) else load_model(entry) for entry in given]
    names = [*taken, *(model.name for model in models)]
    for i, (entry, model) in enumerate(zip(given, models, strict=True)):
        if isinstance(entry, str) and entry not in shipped_models() and names.count(model.name) > 1:
            stem = re.sub(r"[^A-Za-z0-9-]+", "_", Path(entry).stem).strip("_-")
            if not stem or stem in taken:
                raise BioclocksError(f"{entry} has the name of another clock, {model.name}. Rename the file.")
            models[i] = model.model_copy(update={"name": stem, "title": f"{model.title} ({stem})"})
    for name, count in Counter(model.name for model in models).items():
        if count > 1:
            raise BioclocksError(
                f"two of the models are named {name}. Save them in files of different names."
            )
    return models


def load_model(name_or_path: str | Path) -> Model:
    """Load a shipped model by its name, or any model by its file.

    Parameters
    ----------
    name_or_path
        A name that `bioclocks models` lists, or a JSON file from `Model.save` or from a study's `models/`.

    Returns
    -------
    Model
        It can be passed to `score` and `evaluate`. Its `inputs` are its markers, and its `provenance` says
        whom it was trained on.

    Raises
    ------
    BioclocksError
        If the file is absent or damaged, or comes from a newer release.
    """
    path = shipped_models().get(str(name_or_path), Path(name_or_path))
    if not path.is_file():
        variants = [name for name in shipped_models() if name.startswith(f"{name_or_path}_")]
        hint = (
            f" Did you mean {' or '.join(variants)}?"
            if variants
            else did_you_mean(str(name_or_path), shipped_models())
        )
        raise BioclocksError(
            f"'{name_or_path}' is neither a shipped model nor a file.{hint} See `bioclocks models`."
        )
    damaged = f"{path} is damaged, or is not a bioclocks model file"
    if path.stat().st_size > MAX_MODEL_BYTES:
        raise BioclocksError(f"{damaged}: it is over the limit of 50 MB.")
    try:
        content = json.loads(path.read_bytes())
        version, form = content["format"], content["form"]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise BioclocksError(f"{damaged}. Copy or train it again.") from None
    if isinstance(version, int) and version > FORMAT:
        raise BioclocksError(
            f"{path} has format {version}, newer than this release's {FORMAT}. Upgrade bioclocks."
        )
    if form == "untrained":
        raise Untrained(f"{content.get('name')} could not be trained: {content.get('reason')}")
    # A form is named after the file that defines it, so only that file is imported.
    members = vars(clock_module(form)).values() if form in _module_names() else ()
    for member in members:
        if (
            isinstance(member, type)
            and issubclass(member, Model)
            and member.model_fields["form"].default == form
        ):
            try:
                return member.model_validate(content)
            except ValidationError as error:
                raise BioclocksError(f"{damaged}: {explain(error)} Copy or train it again.") from None
    raise BioclocksError(
        f"{path} has the form '{form}', which this release does not know. Upgrade bioclocks."
    )


def save_untrained(path: Path, name: str, reason: str) -> None:
    content = {"format": FORMAT, "form": "untrained", "name": name, "reason": reason}
    path.write_text(json.dumps(content, indent=1), encoding="utf-8", newline="\n")
