"""The findings and the methods of a researcher's own study."""

from collections.abc import Iterator, Mapping
from typing import Any

from bioclocks.cohort.columns import DISEASES, HABITS
from bioclocks.evaluation.associations import COMPLETE, IMPUTED
from bioclocks.evaluation.forms import SCALES
from bioclocks.evaluation.own_models import Models
from bioclocks.study.catalogue.wording import listed
from bioclocks.study.report.findings import doubt
from bioclocks.study.report.formatting import estimate, term
from bioclocks.study.report.run import Run
from bioclocks.study.report.wording import Labels, named

MOST_EXPOSURES = MOST_LEVELS = 3
Row = Mapping[Any, Any]


def findings(run: Run, labels: Labels) -> list[str]:
    """A paragraph on each of the first exposures, and one on Diff itself: first clock, fullest set."""
    if not (run.study.study and (models := run.own_models)):
        return []
    exposures, adjusted = run.study.study.exposures, models.adjustments[models.fullest]
    how = f"Adjusted for {named(adjusted, labels)}" if adjusted else "Unadjusted"
    found = [" ".join(_exposure(run, models, name, how, labels)) for name in exposures[:MOST_EXPOSURES]]
    found = list(filter(None, found))
    if len(exposures) > MOST_EXPOSURES:
        found.append("The tables below have the other exposures.")
    if rows := _rows(run, "table_1", "hr", models):
        parts = [f"{estimate(row, 'hr')} for {named([row['outcome']], labels)}" for row in rows[:MOST_LEVELS]]
        how = "With the same adjustment" if found and adjusted else how
        clock = labels[rows[0]["clock"]]
        found.append(
            f"{how}, one year of {clock}'s Diff has a hazard ratio of {listed(parts)}.{doubt(rows[0])}"
        )
    return found


def _rows(run: Run, name: str, measure: str, models: Models, **where: str) -> list[Row]:
    """Those with an estimate, of the first clock that has any."""
    table = run.tables["study"].get(name)
    if table is None or measure not in table:
        return []
    table = table.dropna(subset=table.columns.intersection([measure, f"{measure}_low"]))
    for column, value in {"adjustment": models.fullest, "missing_data": COMPLETE, **where}.items():
        table = table[table[column] == value] if column in table else table
    return [*table[table["clock"].isin(table["clock"][:1])].to_dict("records")]


def _exposure(run: Run, models: Models, name: str, how: str, labels: Labels) -> Iterator[str]:
    if not (rows := _rows(run, "table_2", "years", models, exposure=name)):
        return
    same = {"exposure": name, "clock": rows[0]["clock"]}
    number = [row for row in rows if ": " not in row["term"] and not row["term"].startswith("trend(")]
    declared = number or [row for row in rows if ": " in row["term"]][:MOST_LEVELS]

    def told(row: Row, column: str, unit: str = "") -> str:
        return (
            f"{estimate(row, column).replace(' (', f'{unit} (')} for "
            f"{_contrast(row['term'], name, models, labels)}"
        )

    parts = [told(row, "years", " years") for row in declared]
    yield (
        f"{how}, in {rows[0]['n']:,.0f} people, the Diff of {labels[same['clock']]} differs by "
        f"{'; and by '.join(parts)}."
    )
    if number and (top := [row for row in rows if row["term"] == f"{name}: Q4"]):
        yield (
            "Its highest quarter differs from the lowest by "
            f"{estimate(top[0], 'years').replace(' (', ' years (')}."
        )
    if any(row["nonlinearity_p"] < 0.05 for row in _rows(run, "table_12", "nonlinearity_p", models, **same)):
        yield "The relation is clearly not a straight line, so read the curve."
    terms = [row["term"] for row in declared]
    if hazards := [row for row in _rows(run, "table_11", "hr", models, **same) if row["term"] in terms]:
        outcome = hazards[0]["outcome"]
        parts = [told(row, "hr") for row in hazards if row["outcome"] == outcome]
        yield f"The hazard ratio of {named([outcome], labels)} is {'; and '.join(parts)}."
        for row in _rows(run, "table_13", "percent_mediated", models, outcome=outcome, **same)[:MOST_LEVELS]:
            which = "it" if number else f"that of “{term(row['term'], labels)}”"
            yield (
                f"Diff accounts for {estimate(row, 'percent_mediated').replace(' (', '% (')} of {which}, on "
                "the log scale."
            )


def _contrast(column: str, name: str, models: Models, labels: Labels) -> str:
    if ": " in column:
        return f"“{term(column, labels)}”"
    what = f"“{labels.get(f'{name} with unit', labels.get(name, name))}”"
    if name in models.transforms:
        return f"{SCALES[models.transforms[name]].one_unit} of {what}"
    return f"{what}, yes against no" if name in (*DISEASES, *HABITS) else f"one unit of {what}"


def methods(run: Run, labels: Labels) -> Iterator[str]:
    own, models = run.study.study, run.own_models
    if not (own and models and (run.gives("years", "study") or run.gives("hr", "study"))):
        return
    by_design = run.gives("weight", "study")
    if own.include:
        yield f"We included people with {listed(f'“{text}”' for text in own.include)}."
    if by_design:
        yield (
            "Estimates are design-based, with the analysed people as a domain of the survey, "
            "errors by linearisation, and the weight of the smallest subsample that each analysis uses."
        )
    if own.exposures:
        yield from _exposure_methods(run, models, own.exposures, by_design, labels)
    if run.gives("hr", "study"):
        scale = "age" if models.time_scale == "age" else "follow-up"
        strata = f", and were stratified by {named(models.strata, labels)}" if models.strata else ""
        yield f"The study's Cox models had {scale} as their time scale{strata}."
        if own.competing:
            yield f"Follow-up ended at {named(own.competing, labels, 'or')}, which competed with the outcome."
    if run.gives("percent_mediated", "study"):
        kind = "Rao-Wu bootstrap" if by_design else "bootstrap"
        interval = f", with a percentile interval from {own.resamples} {kind} samples" * bool(own.resamples)
        yield (
            "The share mediated is one minus the ratio of the log hazard ratios with and without "
            f"Diff{interval}. It assumes no unmeasured confounding, and hazard ratios are not collapsible."
        )
    sets = (
        f"“{key}” for {named(names, labels) if names else 'nothing'}"
        for key, names in models.adjustments.items()
    )
    yield f"The models were adjusted as follows: {'; '.join(sets)}."
    tested = (t.dropna(subset="interaction_p") for t in run.tables["study"].values() if "interaction_p" in t)
    if groups := dict.fromkeys(label.split(": ")[0] for table in tested for label in table["subgroup"]):
        yield f"Estimates were compared between subgroups of {named(groups, labels)} by Wald tests."
    if any(IMPUTED in set(table.get("missing_data", [])) for table in run.tables["study"].values()):
        yield (
            f"Beside the analysis of complete cases, missing values were imputed {own.imputations} times by "
            "chained equations, and estimates pooled by Rubin's rules."
        )
        if "period" in run.study.cohorts[own.cohort].holds:
            yield "That analysis leaves out any period or centre in which nobody has one of the variables."
    else:
        yield "They used complete cases."


def _exposure_methods(
    run: Run, models: Models, names: list[str], by_design: bool, labels: Labels
) -> Iterator[str]:
    exposures = [
        named([name], labels)
        + (f" (against {models.references[name]})" if name in models.references else "")
        + (f" (as its {models.transforms[name]})" if name in models.transforms else "")
        for name in names
    ]
    how = "weighted least squares" if by_design else "unweighted least squares with robust errors"
    yield f"Diff, as scored, was regressed on {'each of ' * (len(names) > 1)}{listed(exposures)} by {how}."
    if run.gives("odds_ratio", "study"):
        yield (
            "Ageing faster, a positive residual of Diff on age and any recorded sex, was modelled by "
            "logistic regression."
        )
    if run.gives("up_to", "study"):
        yield (
            f"A numeric exposure also entered by its {'weighted ' * by_design}quarters, closed on the right."
        )
    if any(
        table.get("term", table.index).astype(str).str.startswith("trend(").any()
        for table in run.tables["study"].values()
    ):
        yield "A trend is over the rank of the quarter or ordered level."
    if run.gives("nonlinearity_p", "study"):
        yield (
            "Natural splines had knots at the 5th, 35th, 65th and 95th percentiles, and a Wald test of their "
            "bends tested non-linearity."
        )
