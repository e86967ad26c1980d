"""Which models, scores, tables and figures share a job.

On thousands of people a job is mostly its imports, so like steps share one. On a large cohort each has its
own, to run beside the others.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from bioclocks.clocks.clock import Clock
from bioclocks.pipeline.freshness import modules_of
from bioclocks.pipeline.layout import Layout
from bioclocks.pipeline.steps import Batch, Step
from bioclocks.study.catalogue.labels import COLOURS, labels
from bioclocks.study.catalogue.spec import Item

LARGE_PEOPLE, LARGE_BYTES = 200_000, 50_000_000


def selection_batches(layout: Layout) -> Iterator[Batch]:
    steps = []
    for name, clock in layout.plan.clocks.items():
        for fold in _folds(layout, clock) if clock.selecting else ():
            files = layout.training_files(name, fold, selecting=True)
            step = Step((clock.selecting, fold), files, [layout.folder.selection(name, fold)])
            steps.append((_job_of(layout, clock, fold, "markers"), step))
    return _batches(steps)


def training_batches(layout: Layout) -> Iterator[Batch]:
    """But for DAnHI, whose every fit is a job."""
    steps = []
    for name, clock in layout.plan.clocks.items():
        if (training := clock.training) and not clock.exclusions:
            modules = [f"bioclocks.clocks.{training.recipe.module}"]
            is_extra = training.optional and not training.selected and not _is_studied(layout, name)
            shared = "comparators" if is_extra else name
            for fold in _folds(layout, clock):
                files, model = layout.training_files(name, fold), layout.folder.model(name, fold)
                steps.append(
                    (_job_of(layout, clock, fold, shared), Step((training, fold), files, [model], modules))
                )
    return _batches(steps)


def given_batches(layout: Layout) -> Iterator[Batch]:
    files = {"signature": [layout.folder.signature]}
    return _batches(
        (
            "studied" if _is_studied(layout, name) else "others",
            Step(clock.model.to_json(), files, layout.models([name])),
        )
        for name, clock in layout.plan.clocks.items()
        if clock.model
    )


def scoring_batches(layout: Layout) -> Iterator[Batch]:
    """DAnHI stands apart, so that nothing else waits for its hundred fits."""
    for cohort in layout.study.cohorts:
        groups, is_large = defaultdict(list), _is_large(layout, cohort)
        studied = layout.parts[layout.own_part].scored.get(cohort, [])
        for name in layout.plan.scored_in(cohort):
            kind = bool(layout.plan.clocks[name].exclusions), name in studied
            groups[name if is_large else kind].append(_scoring(layout, cohort, name))
        # Numbered, since users' names for a cohort and a clock could run together.
        yield from (Batch(f"{cohort}_{number}", steps) for number, steps in enumerate(groups.values(), 1))


def analysis_batches(layout: Layout) -> Iterator[Batch]:
    steps, large = [], {cohort for cohort in layout.study.cohorts if _is_large(layout, cohort)}
    for section in layout.catalogue:
        items = layout.items(section)
        for item in (item for item in items if not item.same_as):
            is_alone = any(request.cohort in large for one in item.analyses for request in one.requests)
            step = _analysis(layout, section, item, [other for other in items if other.same_as == item.name])
            steps.append((f"{section}_{item.name if is_alone else _kind(item)}", step))
    return _batches(steps)


def drawing_batches(layout: Layout) -> Iterator[Batch]:
    """A figure's table is small however many people there are."""
    steps = []
    for section in layout.catalogue:
        style = {"labels": labels(layout.plan, section), "colours": COLOURS}
        for item in (item for item in layout.items(section) if item.is_figure):
            table, *pictures = (layout.folder.root / item.path(section, end) for end in ("csv", "pdf", "png"))
            step = Step({"panels": item.panel_specs(), **style}, {"table": [table]}, pictures)
            steps.append((f"{section}_{_kind(item)}", step))
    return _batches(steps)


def _batches(steps: Iterable[tuple[str, Step]]) -> Iterator[Batch]:
    by_job = defaultdict(list)
    for name, step in steps:
        by_job[name].append(step)
    return (Batch(name, own) for name, own in by_job.items())


def _folds(layout: Layout, clock: Clock) -> list[int | None]:
    assert clock.training
    return list(dict.fromkeys([None, *layout.folds(clock.training.cohort, clock.name)]))


def _job_of(layout: Layout, clock: Clock, fold: int | None, shared: str) -> str:
    """An omics clock and a spline take long enough to be worth a job for each fold."""
    assert clock.training
    if clock.training.omics or clock.training.recipe.any_panel or _is_large(layout, clock.training.cohort):
        return f"{clock.name}_fold_{fold}" if fold else clock.name
    return shared


def _is_studied(layout: Layout, clock: str) -> bool:
    """The target `study` trains and scores these, and no others."""
    return bool(layout.own_part) and clock in layout.parts[layout.own_part].clocks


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
    items = [item, *copies]
    return Step(
        [one.tabulation(layout.study.evaluation.suppress_below) for one in items],
        {"read": layout.item_files(item)},
        [layout.folder.root / one.path(section) for one in items],
        modules_of(*(f for one in item.analyses for f in (one.function, one.prepare, one.finish))),
    )
