"""The report's first screen: who was studied, what was found, and one figure."""

from typing import Any

from bioclocks.study.catalogue.wording import own_inputs
from bioclocks.study.report import own_study
from bioclocks.study.report.cautions import STEPS_TABLE, marker_steps, period_omitted
from bioclocks.study.report.findings import answers, glossary, leaders, ranking, verdict
from bioclocks.study.report.methods import unweighted, who
from bioclocks.study.report.run import Run
from bioclocks.study.report.wording import Labels

# The report opens with the first of these that has an estimate in the named column.
_OPENING_FIGURES = [
    ("leaderboard", "figure_1", "c_over_baseline"),
    ("evidence", "figure_1", "added"),
    ("study", "figure_2", "years"),
    ("study", "figure_1", "hr"),
    ("study", "figure_4", "count"),
]


def opening(run: Run, names: Labels) -> dict[str, Any]:
    league = run.tables.get("evidence", {}).get("table_1")
    steps = run.tables.get("evidence", {}).get(STEPS_TABLE)
    ranked = ranking(run.clocks, league)
    has_sex = {name: "sex" in cohort.holds for name, cohort in run.study.cohorts.items()}
    found = verdict(ranked, league, has_sex, names) if len(ranked) else []
    if standings := " ".join(leaders(run.tables.get("leaderboard", {}).get("table_1"), names)):
        found.insert(0, standings)
    own = own_study.findings(run, names)
    section = run.study.study if "study" in run.catalogue else None
    built_in = own_inputs(run.plan, run.plan.studied(section)) if section else ()
    if not found and not own:
        found = [f"The clocks are not ranked here, since {_why_unranked(run)}."]
    figures = (
        f"{section}_{name}"
        for section, name, column in _OPENING_FIGURES
        if column in (table := run.tables.get(section, {}).get(name, {})) and table[column].notna().any()
    )
    any_figure = (f"{s}_{name}" for s, tables in run.tables.items() for name in tables if "figure" in name)
    return {
        "who": " ".join(who(run, name, names) for name in run.people),
        "found": found[:1],
        "own": own,
        "further": " ".join(found[1:]),
        "unweighted": list(unweighted(run, names)),
        "warnings": [*built_in, *marker_steps(steps, names), *period_omitted(run.study)],
        "figure": next(figures, None) or next(any_figure, None),
        "answers": answers(ranked, run.tables, run.own_models.fullest if run.own_models else "", names),
        "glossary": glossary(run.every_table),
    }


def _why_unranked(run: Run) -> str:
    if not any(run.study.cohorts[name].outcomes for name in run.part.scored):
        return "the study has no outcome"
    if not {"evidence", "leaderboard"} & set(run.part.sections):
        return "this report has no evidence section"
    return "too few people or events remain for an estimate"
