"""The page that explains one person's result."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from bioclocks import __version__
from bioclocks.clocks.model import Model
from bioclocks.errors import BioclocksError
from bioclocks.pages.bars import chart_of, estimated
from bioclocks.pages.course import course_of
from bioclocks.pages.person import Person, Visit
from bioclocks.pages.render import render
from bioclocks.pages.words import doubts, label, signed
from bioclocks.stats.estimates import Z_95

MOST_DATES = 6


def explanation(model: Model, person: Person) -> str:
    """It is about the latest visit that can be scored."""
    scored = [visit for visit in person.visits if visit.is_scored]
    if not scored:
        who = f"'{person.id}'" if person.id else "this person"
        when = " at any visit. At the latest:" if len(person.visits) > 1 else "."
        raise BioclocksError(
            f"{model.name} cannot score {who}{when} {_why_not(model, person.visits[-1])} No page was written."
        )
    visit = scored[-1]
    return render(
        "explanation.html",
        model=model,
        person=person,
        visit=visit,
        scored=scored,
        most_dates=MOST_DATES,
        sex={1: "male", 0: "female"}.get(visit.values["male"][0]),
        intervals=list(_intervals(model, visit))
        or ["This model has no measure of its error, so there is no interval."],
        standing=_standing(model, visit),
        chart=chart_of(model, visit),
        course=course_of(scored, model.retest) if len(scored) > 1 else None,
        notes=list(_notes(model, person, scored)),
        signed=signed,
        version=__version__,
    )


def _intervals(model: Model, visit: Visit) -> Iterator[str]:
    """The interval for gaps has no width when nothing is missing, and never includes the noise of a test."""
    low, high = visit.extra("age_low"), visit.extra("age_high")
    if high > low:
        yield (
            f"95% interval for the missing markers: {low:.1f} to {high:.1f}. "
            "With all of them measured, the result would very likely lie there."
        )
    if model.retest:
        reach = Z_95 * model.retest.sd
        yield (
            f"95% interval from retest error: {visit.bioage - reach:.1f} to {visit.bioage + reach:.1f}. "
            "Results vary from day to day and from test to test."
        )


def _standing(model: Model, visit: Visit) -> str:
    if not (reference := model.reference):
        return "There is no percentile, as this model has no reference population."
    percentile = visit.extra("percentile")
    if np.isnan(percentile):
        reasons = reference.why_blank(visit.scores.diff, visit.values["age"], visit.values["male"])
        return f"There is no percentile ({', '.join(reason for reason, count in reasons.items() if count)})."
    lowest, *_, highest = reference.percentiles
    beyond = " or less" if percentile <= lowest else " or more" if percentile >= highest else ""
    peers = "men" if visit.value("male") else "women"
    return (
        f"Percentile {percentile:.0f}{beyond}: of 100 {peers} of this age in {reference.population}, "
        f"about {percentile:.0f}{beyond} have a lower biological age."
    )


def _notes(model: Model, person: Person, scored: list[Visit]) -> Iterator[str]:
    visit = scored[-1]
    yield from doubts(model, visit)
    if "next_test" in visit.scores.texts:
        for name in visit.scores.texts["next_test"].counts:
            yield f"The one further marker that would narrow the interval most: {label(model, name)}."
    gaps = estimated(model, visit)
    if gaps and not np.isnan(visit.extra("percentile")):
        yield (
            "With markers estimated, the percentile tends to be nearer the middle than it would be with all."
        )
    if any(estimated(model, other) != gaps for other in scored):
        yield "The visits did not all have the same markers, which can itself move the result."
    if len({other.value("male") for other in person.visits} & {0, 1}) > 1:
        yield "The sex differs between visits. Check that they are all one person's."
    if any(later.age < earlier.age for earlier, later in pairwise(person.visits)):
        yield "The age falls between visits. Check their dates, and that they are all one person's."
    others = [
        f"{other.label}: {note}"
        for other in reversed(person.visits)
        if other is not visit and (note := _in_brief(model, other))
    ]
    yield from others[:MOST_DATES]
    if more := others[MOST_DATES:]:
        yield f"Earlier visits with no result, or with a doubtful value: {len(more)} more."


def _in_brief(model: Model, visit: Visit) -> str:
    """Without the estimated markers, whose lists would fill the page."""
    return (
        " ".join(doubts(model, visit, but="imputed"))
        if visit.is_scored
        else f"No result. {_why_not(model, visit)}"
    )


def _why_not(model: Model, visit: Visit) -> str:
    reasons = " ".join(doubts(model, visit, but="imputed"))
    if "too many markers missing" in visit.scores.flags.counts:
        reasons += f" It needs {model.fewest_inputs} of its {len(model.inputs)}."
    return reasons or "The formula gives no number for these values."
