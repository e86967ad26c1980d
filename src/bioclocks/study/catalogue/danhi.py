"""The figures and tables of the DAnHI paper."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from bioclocks.evaluation import (
    age_estimators,
    curves,
    describe,
    discrimination,
    flow,
    models,
    profiles,
    ratios,
)
from bioclocks.evaluation.groups import Group
from bioclocks.evaluation.request import Request
from bioclocks.study.catalogue.context import Context
from bioclocks.study.catalogue.spec import Item, Panel, facets, plot
from bioclocks.study.catalogue.wording import MERGED_STEPS, THIN_BINS, THIN_BOXES
from bioclocks.study.config import Danhi

SECTION = "danhi"
CAUSES = ["death", "cancer_death", "non_cancer_death"]
SEX = Group("sex")
ALL_AND_SEX = Group("sex", total=True)
EACH_AGE = Group("age")
FIVE_YEARS = Group(
    "age", "age_group", edges=list(range(25, 80, 5)), labels=[*map(str, range(20, 75, 5)), "75+"]
)
DECADES = ["20s", "30s", "40s", "50s", "60s", "70+"]
ALL_AND_DECADES = Group("age", "age_group", total=True, edges=[30, 40, 50, 60, 70], labels=DECADES)
AGE_GROUPS = Group("age", "age_group", edges=[45, 65], labels=["Under 45", "45–64", "65 and over"])
ALL_AND_AGE_GROUPS = replace(AGE_GROUPS, total=True)
RISK_GROUPS = Group("risk_group", edges=[1, 2], labels=["Low", "Medium", "High"])
STEPS = ["age", "sex", "baseline_disease", "extrinsic_death", "incomplete", "outlier"]
FOUR_MODELS = {"age": ["age"], "danhi": ["diff"], "age_and_danhi": ["age", "diff"], "bioage": ["bioage"]}
ESTIMATORS = ["mlr", "pca", "sgd", "network", "forest"]
BY_MARKER = facets(col=["variable"], wrap=5, units=True)
AMONG = "among everyone who passed the exclusions"


def items(c: Context) -> Iterator[Item]:
    section = c.study.danhi
    assert section
    people = c.people(section.cohort, "danhi")
    yield from _descriptions(c, people)
    yield from _models(c, people, section)
    yield from _hazards(c, people)
    yield from _prediction(c, people, section)


def _descriptions(c: Context, people: Request) -> Iterator[Item]:
    markers = c.plan.clocks["danhi"].markers
    by_age = c.ask(describe.summary, people, by=[SEX, EACH_AGE], columns=markers, variables=markers)
    drawing = plot("lines", "Age (years)", x="age", y="mean", spread="sd", hue="sex")
    panel = Panel("Mean and SD by age", by_age, drawing | BY_MARKER)
    caption = f"Mean (line) and one SD on either side (band) at each year of age with enough people, {AMONG}."
    yield Item("figure_1", "The screening parameters by age and sex", caption, [panel])

    boxes = c.ask(describe.summary, people, by=[SEX, EACH_AGE], variables=["diff"])
    drawing = plot("boxes", "Age (years)", "DAnHI (years)", x="age", y="median", numeric=True)
    panel = Panel("DAnHI by year of age", boxes, drawing | facets(row=["sex"], share="y"), height=2)
    caption = f"Median, quartiles, and 5th and 95th percentiles (whiskers) at each year of age, {AMONG}."
    yield Item("figure_4", "DAnHI by age and sex", f"{caption} {THIN_BOXES}", [panel])

    steps = ["later_visit", *STEPS] if c.holds(people.cohort, "visit") else STEPS
    everyone = c.people(people.cohort, "danhi", rows="everyone")
    counts = c.ask(flow.participant_flow, everyone, by=[ALL_AND_SEX], steps=steps)
    panel = Panel("Exclusions", counts, plot("flow", col=["sex"], y="remaining"), height=4.4)
    caption = (
        "People left after each exclusion, in order. A step is skipped where its columns are not mapped, "
        "or where extrinsic deaths are censored instead."
    )
    yield Item("figure_s1", "Participant flow", caption, [panel])

    spread = c.ask(describe.histogram, people, by=[SEX], columns=markers, variables=markers)
    drawing = plot("lines", "Value", "Density", x="value", y="density", hue="sex", fill=True)
    panel = Panel("Distributions", spread, drawing | BY_MARKER)
    caption = f"Density by sex {AMONG}, without the most extreme 0.1% at each end. {THIN_BINS}"
    yield Item("figure_s2", "Distributions of the screening parameters", caption, [panel])

    pearson = c.ask(
        describe.correlations,
        people,
        by=[SEX, FIVE_YEARS],
        columns=markers,
        variables=markers,
        against=["diff"],
    )
    drawing = plot("matrix", "Age band (first year)", row=["sex"], x="age_group", y="r", rows="variable")
    panel = Panel("Correlation with DAnHI", pearson, drawing, height=2.5)
    caption = f"Pearson's r within five-year age bands, named by their first year, {AMONG}."
    yield Item("figure_s4", "Correlation of DAnHI with each parameter", caption, [panel])

    summary = c.ask(describe.summary, people, by=[SEX], columns=markers, variables=["age", *markers, "diff"])
    caption = "Everyone who passed the exclusions, by sex."
    yield Item("table_s1", "Characteristics of the study population", caption, [summary])

    headcount = c.ask(describe.headcount, people, by=[SEX, ALL_AND_AGE_GROUPS])
    caption = "People in each age group of the prediction tables, and on each side of the split."
    yield Item("table_s4", "The broad age groups", caption, [headcount])


def _models(c: Context, people: Request, section: Danhi) -> Iterator[Item]:
    markers = c.plan.clocks["danhi"].markers
    with_model: dict[str, Any] = {"reads": ["sample", "model"], "columns": markers, "size": section.subsample}
    by_model_age = partial(plot, "lines", "Model age n (years)", x="model_age")
    profile = by_model_age("δₙ", y="delta", reference=0, text="n = {n:,.0f}\nmean DAnHI {mean_danhi:z.1f}")
    profile |= facets(col=["group"], wrap=3, share="y")
    drawn = f"in a seeded sample of up to {section.subsample:,} people who passed the exclusions"

    steps = c.ask(models.danhi_steps, people, reads=["model"])
    typical = c.ask(profiles.typical_profiles, people, **with_model)
    says = f"The mean profile of three groups {drawn}. Bands hold 90% of each group."
    panels = [
        Panel("The procedure", steps, plot("steps", y="text"), height=0.5, says="The procedure."),
        Panel("Three kinds of profile", typical, profile, height=1.7, says=says),
    ]
    yield Item("figure_2", "How DAnHI is computed", "", panels)

    clusters = c.ask(profiles.clusters, people, seed=c.study.seed, **with_model)
    panel = Panel("k-means clusters", clusters, profile, height=1.6)
    caption = (
        f"Nine k-means clusters {drawn}, in order of mean DAnHI. Lines are means; bands hold 90% of each "
        "cluster."
    )
    yield Item("figure_3", "Clusters of delta profiles", caption, [panel])

    odds = c.ask(models.odds_ratios, people, reads=["model"])
    drawing = by_model_age("Odds ratio", y="odds_ratio", hue="sex", reference=1, log="y")
    panel = Panel("Odds ratio for one unit", odds, drawing | BY_MARKER)
    caption = (
        "The odds of being n or older for one unit of each parameter, with 95% intervals, in the training "
        "people."
    )
    yield Item("figure_s3", "Odds ratios by model age", caption, [panel])

    first, last = section.model_ages
    ages = sorted({min(max(age, first), last) for age in (40, 50)})
    odds = c.ask(models.odds_ratios, people, reads=["model"], model_ages=ages)
    caption = (
        "The odds of being that age or older for one unit of each parameter, adjusted for the others, in "
        "the training people."
    )
    yield Item("table_1", f"The parameters in the models for {' and '.join(map(str, ages))}", caption, [odds])


def _hazards(c: Context, people: Request) -> Iterator[Item]:
    by = [SEX, ALL_AND_DECADES]
    per_year = c.ask(ratios.against_age, people, by=by, outcomes=CAUSES)
    by_decade = partial(plot, "points", row=["sex"], col=["outcome"], x="age_group")
    both_terms = by_decade("Age at baseline", "Hazard ratio", y="hr", hue="term", reference=1, log=True)
    share = by_decade(
        "Age at baseline, and deaths", "HR ratio (%)", y="hr_ratio_percent", reference=0, counts="events"
    )
    of_share = (
        "The HR ratio, 100 (HR of DAnHI − 1) / (HR of age − 1), with the deaths that it rests on. Its "
        "interval is by the delta method. It is left out where age's interval includes 1."
    )
    panels = [
        Panel("Hazard ratio for one year", per_year, both_terms, says="Hazard ratios for one year of each."),
        Panel("DAnHI's effect as a share of age's", per_year, share, height=1.6, says=of_share),
    ]
    title = "Hazard ratios of DAnHI and of age"
    whom = f"{AMONG}, training people included; other causes of death are censored"
    caption = f"One Cox model with both terms for each decade, sex and cause, {whom}. Bars are 95% intervals."
    yield Item("figure_5", title, caption, panels, same_as="table_s3")
    yield Item("table_s3", title, f"The models of figure 5, {whom}.", [per_year])

    survival = c.ask(
        curves.survival_curves, people, by=by, outcomes=CAUSES, group=RISK_GROUPS, min_events=c.min_events
    )
    survival_plot = partial(plot, "survival", "Years", "Survival (%)", y="survival")
    all_ages = survival_plot(row=["sex"], col=["outcome"], only={"age_group": ["all"]})
    only = {"age_group": DECADES, "outcome": ["death"]}
    decades = survival_plot(brief=True, col=["sex", "age_group"], wrap=6, only=only)
    in_full = "All ages, by cause of death, with each group's mean age above and its numbers at risk below."
    in_brief = "All-cause death, by decade. The CSV has the numbers at risk, and each cause by decade."
    panels = [
        Panel("All ages, by cause", survival, all_ages, height=1.8, says=in_full),
        Panel("All-cause death, by decade", survival, decades, height=1.4, says=in_brief),
    ]
    caption = (
        f"Kaplan-Meier curves {whom}. Low is DAnHI up to 0, and high is from the median of the positive "
        "training scores. Hazard ratios are against the low group, adjusted for age, with 95% intervals. A "
        f"ratio needs {c.min_events} events in its group, and as many in the reference. Vertical scales "
        "differ."
    )
    yield Item("figure_6", "Survival of the three risk groups", f"{caption} {MERGED_STEPS}", panels)

    deaths = c.ask(describe.follow_up, people, by=[ALL_AND_SEX, ALL_AND_DECADES], outcomes=CAUSES, thin=True)
    caption = "Everyone who passed the exclusions, by cause, sex and decade of age."
    yield Item("table_s2", "Deaths and follow-up", caption, [deaths])


def _prediction(c: Context, people: Request, section: Danhi) -> Iterator[Item]:
    method = (
        "Cox models are fitted to training people and judged on validation people. Cases die by the "
        "horizon, controls were followed to it, and the rest are left out. Differences from age are by "
        "DeLong's test."
    )
    caption = f"{method} The CSV has each earlier year too."
    for name, outcome, what in (
        ("table_2", "non_cancer_death", "non-cancer"),
        ("table_s5", "death", "all-cause"),
        ("table_s6", "cancer_death", "cancer"),
    ):
        analysis = c.ask(
            discrimination.cox_models,
            c.for_splitting(people.cohort, "danhi"),
            by=[SEX, ALL_AND_AGE_GROUPS],
            outcomes=[outcome],
            columns=["potential_follow_up"],
            models=FOUR_MODELS,
            yearly=True,
            at=c.at,
        )
        title = f"{c.horizon:g}-year AUC for {what} death"
        yield Item(name, title, caption, [analysis], shown={"horizon": c.horizon})

    markers, size = c.plan.clocks["danhi"].markers, section.subsample
    compared = {name: [name] for name in ("age", "bioage", *ESTIMATORS)} | {"age_and_danhi": ["age", "diff"]}
    compared |= {f"age_and_{name}": ["age", name] for name in ESTIMATORS}
    caption = (
        f"{method} Of the six, only DAnHI's biological age contains age itself, so each is also combined "
        f"with age. The network and the forest are trained on a seeded sample of up to {size:,} training "
        "people."
    )
    for name, sex, who in (("table_s7", "male", "men"), ("table_s8", "female", "women")):
        analysis = c.ask(
            discrimination.cox_models,
            [c.for_splitting(people.cohort, "danhi", sex=sex)] if sex in section.sexes else [],
            outcomes=CAUSES,
            columns=[*markers, "potential_follow_up"],
            prepare=partial(age_estimators.add_estimated_ages, markers=markers, size=size, seed=c.study.seed),
            otherwise=f"{who}, in `danhi.sexes`",
            models=compared,
            about={"sex": sex, "network_and_forest_trained_on_up_to": size},
            at=c.at,
        )
        title = f"{c.horizon:g}-year AUC of age and of six biological ages, in {who}"
        yield Item(name, title, caption, [analysis])
