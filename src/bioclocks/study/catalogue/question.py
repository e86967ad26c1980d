"""A researcher's own question: its people, its models, and the words for them that captions share."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from bioclocks.evaluation.own_models import Models
from bioclocks.evaluation.request import Request
from bioclocks.study.catalogue.context import Context
from bioclocks.study.catalogue.labels import labels
from bioclocks.study.catalogue.spec import Item, Panel
from bioclocks.study.catalogue.wording import among, listed
from bioclocks.study.config import require

TESTED = (
    "A row's interaction p is a Wald test that its estimate is the same in all subgroups of that variable."
)
# For those who would pool or check the estimates.
ONLY_IN_CSV = ["coefficient", "se", "se_*", "df", "joint_*", "weight", "nonlinearity_f", "step"]


class Question:
    def __init__(self, c: Context) -> None:
        assert c.study.study
        self.c, self.section = c, c.study.study
        section = self.section
        self.cohort = cohort = c.study.cohorts[section.cohort]
        of_cohort = f"of cohort '{section.cohort}'"
        require("study.outcomes", section.outcomes or [], cohort.outcomes, f"an outcome {of_cohort}")
        require("study.competing", section.competing, cohort.events, f"an event {of_cohort}")
        require("study", section.variables, cohort.variables, f"a covariate or mapped column {of_cohort}")
        self.clocks, self.labels = c.plan.studied(section), labels(c.plan)
        others = [name for name in (c.outcome, *cohort.outcomes) if name not in section.competing]
        self.outcomes = section.outcomes or [next((o for o in others if o in cohort.outcomes), "death")]
        self.by_design = bool(cohort.survey and section.weighted)
        self.age_and_sex = [name for name in ("age", "sex") if name in cohort.holds]
        self.subgroups = self.age_and_sex[::-1] if section.subgroups is None else section.subgroups
        self.models = self._models()
        named = [*section.variables, *self.models.adjusted_for, *self.age_and_sex]
        self.variables = {name: cohort.variables[name] for name in named}
        # Imputation stays within the periods in which a question was asked.
        self.imputing: dict[str, Any] = {"imputations": section.imputations, "seed": c.study.seed}
        self.imputing["columns"] = ["period"]

    def _models(self) -> Models:
        section, covariates = self.section, self.cohort.covariates.items()
        period = ["period"] if "period" in self.cohort.holds else []
        return Models(
            section.adjustments or {"crude": [], "minimal": [*self.age_and_sex, *period]},
            {name: spec.reference for name, spec in covariates if spec.reference is not None},
            section.strata,
            section.time_scale,
            {name: spec.ordered_levels for name, spec in covariates if spec.ordered_levels},
            "period" if period and not section.adjustments else None,
            [name for name, spec in covariates if spec.is_ranked],
            {name: spec.transform for name, spec in covariates if spec.transform},
        )

    def people(self, using: Sequence[str] = (), **options: Any) -> list[Request]:
        """Each clock's included people, under the weight that it and the variables in use call for."""
        section, found = self.section, []
        required = [name for condition in section.conditions for name in condition.required]
        used = [self.variables[name] for name in (*required, *using)]
        for request in self.c.each([section.cohort], self.clocks, **options):
            needs = self.c.plan.clocks[request.clocks[0]].needs
            weights = self.cohort.weights_for([*needs, *used]) if self.by_design else []
            found.append(
                replace(
                    request,
                    variables=self.variables,
                    include=section.conditions,
                    weights=weights,
                    weighed=True,
                    competing=section.competing,
                    clamped=request.clamped if section.clamp else (),
                )
            )
        return found

    def modelled(self, using: Sequence[str] = (), **options: Any) -> list[Request]:
        return self.people([*self.models.adjusted_for, *self.section.strata, *using], **options)

    def is_number(self, name: str) -> bool:
        """As far as the study file tells: a number may yet prove to have only a few values."""
        if name in self.cohort.covariates:
            return self.cohort.covariates[name].reference is None
        return name in ("age", "frailty_index", "comorbidity", *self.cohort.markers)

    def named(self, names: Sequence[str]) -> str:
        return ", ".join(self.labels.get(name, name) for name in names)

    def among(self, requests: Sequence[Request]) -> str:
        met = " who meet the study's conditions" if self.section.include else ""
        return f"among {among(self.c.plan, requests)}{met}"

    def set_named(self, label: str) -> str:
        return f"The set '{label}' adjusts for {self.named(self.models.adjustments[label]) or 'nothing'}."

    @property
    def adjusted(self) -> str:
        sets = " ".join(map(self.set_named, self.models.adjustments))
        fallback = " The table notes any estimate that the data could not adjust for period."
        return sets + fallback * bool(self.models.optional)

    @property
    def imputed(self) -> str:
        if not (count := self.section.imputations):
            return ""
        return (
            " Where a variable has gaps, the estimates of complete cases stand beside those pooled over "
            f"{count} imputations."
        )

    @property
    def cox(self) -> str:
        section = self.section
        text = f"Cox models on {'age' if section.time_scale == 'age' else 'follow-up'} as the time scale"
        text += f", stratified by {self.named(section.strata)}" * bool(section.strata)
        rivals = listed(self.labels[name].lower() for name in section.competing)
        return text + f", cause-specific with {rivals} competing" * bool(rivals)

    @property
    def design(self) -> str:
        if self.by_design:
            return " Estimates are design-based, and the table has the unweighted ones beside them."
        return " The survey's design is not used." if self.cohort.survey else ""


def figure_and_table(
    numbers: tuple[int, int], title: str, caption: str, panel: Panel, more: str = ""
) -> Iterator[Item]:
    figure, table = f"figure_{numbers[0]}", f"table_{numbers[1]}"
    yield Item(figure, title, caption, [panel], same_as=table)
    yield Item(table, title, caption + more, [panel.analysis], hidden=ONLY_IN_CSV)
