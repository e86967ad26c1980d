"""Who is in an analysis, in words that follow from its requests."""

from collections.abc import Iterable, Iterator, Sequence

from bioclocks.evaluation.request import Request
from bioclocks.study.catalogue.labels import labels
from bioclocks.study.plan import Plan

MERGED_STEPS = (
    "Steps are merged until each holds several events. A group with too few has no curve, and a dash stands "
    "for a number at risk that is withheld."
)
THIN_BINS = "Bins with too few people to show are left out."
THIN_BOXES = "A group that is too small for them has no whiskers, or no box."


def among(plan: Plan, requests: Sequence[Request]) -> str:
    """Such as 'the held-out people of NHANES aged 20 or more'. Clocks are named where their people differ."""
    requests = [request for request in requests if not request.lacks]
    parts = []
    for cohort in dict.fromkeys(request.cohort for request in requests):
        name = labels(plan)[cohort]
        clocks: dict[str, list[str]] = {}
        for request in (request for request in requests if request.cohort == cohort):
            titles = [plan.clocks[clock].title for clock in request.clocks]
            clocks.setdefault(_people(plan, request, name), []).extend(titles)
        parts += [f"{who} for {listed(titles)}" if len(clocks) > 1 else who for who, titles in clocks.items()]
    return "; and ".join(parts)


def in_sample(plan: Plan, requests: Sequence[Request]) -> str:
    """A sentence on the clocks that are judged on people they were fitted to, if there are any."""
    seen = [
        f"{plan.clocks[clock].title} in {labels(plan)[request.cohort]}"
        for request in requests
        for clock, basis in request.basis.items()
        if request.outcomes and basis in ("in-sample", "apparent")
    ]
    names = listed(list(dict.fromkeys(seen)))
    return f"In-sample, since the clock was made from the people that judge it: {names}." if seen else ""


def own_inputs(plan: Plan, clocks: Sequence[str]) -> Iterator[str]:
    """A sentence on each exposure that a clock is computed from."""
    assert plan.study.study
    section, names = plan.study.study, labels(plan)
    for exposure in section.exposures:
        behind = plan.study.cohorts[section.cohort].markers_behind(exposure)
        if titles := [plan.clocks[name].title for name in clocks if behind & set(plan.clocks[name].markers)]:
            yield (
                f"{names.get(exposure, exposure)} is among the inputs of {listed(titles)}, so its "
                "association with that Diff is in part built in."
            )


def listed(words: Iterable[str], joiner: str = "and") -> str:
    *first, last = list(words) or [""]
    return f"{', '.join(first)} {joiner} {last}" if first else last


def _people(plan: Plan, request: Request, name: str) -> str:
    youngest = max((plan.clocks[clock].min_age or 0 for clock in request.clocks), default=0)
    aged = f" aged {youngest:g} or more" if youngest and request.rows == "eligible" else ""
    if "cross-fitted" in request.basis.values():
        return f"the scored people of {name}{aged} (each scored by a model fitted to the other folds)"
    return f"{'the held-out' if request.held_out else 'all scored'} people of {name}{aged}"
