"""Which scores, tables and figures share a job.

On thousands of people a job is mostly its imports, so like steps share one. On a large cohort each has its
own, to run beside the others.
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from bioclocks.pipeline.freshness import modules_of
from bioclocks.pipeline.layout import Layout
from bioclocks.pipeline.steps import Batch, Step
from bioclocks.study.catalogue.labels import COLOURS, labels
from bioclocks.study.catalogue.spec import Item

LARGE_PEOPLE, LARGE_BYTES = 200_000, 50_000_000


def scoring_batches(layout: Layout) -> Iterator[Batch]:
    """DAnHI stands apart for its hundred fits, and the study's clocks since its target trains no others."""
    for cohort in layout.study.cohorts:
        groups, studied = defaultdict(list), layout.parts[layout.own_part].scored.get(cohort, [])
        for name in layout.plan.scored_in(cohort):
            kind = bool(layout.plan.clocks[name].exclusions), name in studied
            groups[name if _is_large(layout, cohort) else kind].append(_scoring(layout, cohort, name))
        for number, steps in enumerate(groups.values(), 1):
            yield Batch(f"{cohort}_{number}", steps)


def analysis_batches(layout: Layout) -> Iterator[Batch]:
    for section in layout.catalogue:
        items, groups = layout.items(section), defaultdict(list)
        for item in (item for item in items if not item.same_as):
            cohorts = {request.cohort for analysis in item.analyses for request in analysis.requests}
            is_alone = any(_is_large(layout, cohort) for cohort in cohorts)
            copies = [figure for figure in items if figure.same_as == item.name]
            groups[item.name if is_alone else _kind(item)].append(_analysis(layout, section, item, copies))
        for name, steps in groups.items():
            yield Batch(f"{section}_{name}", steps)


def drawing_batches(layout: Layout) -> Iterator[Batch]:
    """A figure's table is small however many people there are."""
    for section in layout.catalogue:
        style, groups = {"labels": labels(layout.plan, section), "colours": COLOURS}, defaultdict(list)
        for item in (item for item in layout.items(section) if item.is_figure):
            table, *pictures = (layout.folder.root / item.path(section, end) for end in ("csv", "pdf", "png"))
            groups[_kind(item)].append(
                Step({"panels": item.panel_specs(), **style}, {"table": [table]}, pictures)
            )
        for name, steps in groups.items():
            yield Batch(f"{section}_{name}", steps)


def _is_large(layout: Layout, cohort: str) -> bool:
    if simulation := layout.study.cohorts[cohort].simulate:
        return simulation.people > LARGE_PEOPLE
    return sum(path.stat().st_size for path in layout.users_files(cohort, omics=True)) > LARGE_BYTES


def _kind(item: Item) -> str:
    """The two halves of a section read different settings, and take about as long."""
    return "survival" if any(r.outcomes for analysis in item.analyses for r in analysis.requests) else "other"


def _scoring(layout: Layout, cohort: str, name: str) -> Step:
    clock = layout.plan.clocks[name]
    form = clock.training.recipe.module if clock.training else clock.model.form if clock.model else "linear"
    return Step(
        layout.scoring(cohort, name),
        layout.scoring_files(cohort, name),
        [layout.folder.scores(cohort, name)],
        ["bioclocks.clocks.linear", f"bioclocks.clocks.{form}"],
    )


def _analysis(layout: Layout, section: str, item: Item, copies: list[Item]) -> Step:
    """`copies` are the figures that draw this table's numbers."""
    items: list[Item] = [item, *copies]
    outputs: list[Path] = [layout.folder.root / one.path(section) for one in items]
    return Step(
        [one.tabulation(layout.study.evaluation.suppress_below) for one in items],
        {"read": layout.item_files(item)},
        outputs,
        modules_of(*(f for one in item.analyses for f in (one.function, one.prepare, one.finish))),
    )
