"""A study's whole catalogue. Any file in this folder with a SECTION and `items` adds to it."""

import pkgutil
import re
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from bioclocks.evaluation.sample import CLAMP_SD
from bioclocks.study.catalogue.context import Context
from bioclocks.study.catalogue.gold_panels import GoldContext
from bioclocks.study.catalogue.spec import Item
from bioclocks.study.catalogue.wording import in_sample
from bioclocks.study.plan import Plan

TITLES = {
    "danhi": "DAnHI",
    "gold": "GOLD BioAge",
    "study": "Your study",
    "leaderboard": "Leaderboard",
    "evidence": "Evidence for review",
}


Catalogue = dict[str, dict[str, Item]]


def catalogue(plan: Plan) -> Catalogue:
    """A paper's section asks for all of its items, so those that cannot be built stay, with their reasons.

    So does the evidence if `evidence: true` is written out. Otherwise an item is asked for by its inputs.
    """
    names = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
    files = [import_module(f"{__package__}.{name}") for name in names]
    sections = {}
    for section in (section for section in TITLES if getattr(plan.study, section)):
        if not getattr(getattr(plan.study, section), "paper_items", True):
            continue
        c = GoldContext(plan) if section == "gold" else Context(plan)
        items = [item for file in files if getattr(file, "SECTION", "") == section for item in file.items(c)]
        asks_for_all = section != "study" and section in plan.study.model_fields_set
        kept = [_captioned(plan, item) for item in items if item.analyses or asks_for_all]
        sections[section] = {item.name: item for item in sorted(kept, key=_place)}
        if len(sections[section]) < len(kept):
            raise ValueError(f"two items of the {section} section have one name")
    return sections


def _place(item: Item) -> tuple[bool, bool, int]:
    """Main figures, main tables, then the supplementary ones."""
    return "_s" in item.name, not item.is_figure, int(re.sub(r"\D", "", item.name))


def _captioned(plan: Plan, item: Item) -> Item:
    item = item.described()
    requests = [request for analysis in item.analyses for request in analysis.requests]
    caption = f"{item.caption} {in_sample(plan, requests)}".strip()
    return _saying_what_is_clamped(replace(item, caption=caption))


def _saying_what_is_clamped(item: Item) -> Item:
    of_diff = (analysis for analysis in item.analyses if not analysis.together)
    if not any(request.outcomes and request.clamped for analysis in of_diff for request in analysis.requests):
        return item
    sentence = f"The Diff of a published formula is here clamped at {CLAMP_SD} SD from its mean."
    return replace(item, caption=f"{item.caption} {sentence}")
