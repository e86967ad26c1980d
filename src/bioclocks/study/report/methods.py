"""The methods, written from what a run fitted and from its own counts."""

from collections.abc import Iterator, Sequence

from bioclocks.clocks import gold, spline_fit
from bioclocks.clocks.clock import Clock
from bioclocks.clocks.model import Model
from bioclocks.clocks.training import UNWEIGHTED
from bioclocks.cohort.columns import DISEASES
from bioclocks.evaluation.sample import CLAMP_SD
from bioclocks.study.catalogue.wording import listed
from bioclocks.study.config import Danhi, Gold
from bioclocks.study.report import own_study
from bioclocks.study.report.nhanes import nhanes_methods, years_of
from bioclocks.study.report.people import described
from bioclocks.study.report.run import Run
from bioclocks.study.report.wording import Labels, count, fewest, named


def methods(run: Run, version: str) -> list[str]:
    """Paragraphs on the people, the clocks, the statistics and the user's own models."""
    labels = run.labels()
    paragraphs = [
        [*_cohorts(run, labels), f"We used bioclocks {version}."],
        [*_split(run, labels), *_trained(run, labels), *_given(run)],
        [*_statistics(run, labels), *unweighted(run, labels)],
        [*own_study.methods(run, labels)],
    ]
    return [" ".join(sentences) for sentences in paragraphs if sentences]


def who(run: Run, name: str, labels: Labels) -> str:
    cohort, title = run.study.cohorts[name], labels[name]
    if cohort.source == "nhanes":
        title += f" ({years_of(cycle.label for cycle in cohort.chosen_cycles)})"
    title += ", a simulated cohort," * cohort.simulated
    return described(title, run.people[name], run.outcome, fewest(run.study), labels)


def unweighted(run: Run, labels: Labels) -> Iterator[str]:
    """Which estimates describe a survey's population, and which only those examined."""
    own = run.study.study if run.gives("weight", "study") else None
    if own:
        yield (
            f"The study's estimates are weighted, and describe the population that {labels[own.cohort]} "
            "sampled."
        )
    others = {name: items for name, items in run.catalogue.items() if items and not (own and name == "study")}
    if others and (surveys := [labels[name] for name in run.part.scored if run.study.cohorts[name].survey]):
        weighted = [
            f"{section} {name.replace('_', ' ')}"
            for section, items in others.items()
            for name, item in items.items()
            if any(request.weights for analysis in item.analyses for request in analysis.requests)
        ]
        exception = f", except in {listed(weighted)}" if weighted else ""
        yield (
            f"{'Other estimates' if own else 'Estimates'} in {listed(surveys)} are unweighted{exception}: "
            "they describe the people examined, not the population that the survey sampled."
        )


def _cohorts(run: Run, labels: Labels) -> Iterator[str]:
    least = fewest(run.study)
    for name, people in run.people.items():
        yield who(run, name, labels)
        if run.study.cohorts[name].source == "nhanes":
            yield from nhanes_methods(run, name, labels)
        if people.top_coded:
            share = ""
            if min(people.top_coded_events, people.events - people.top_coded_events) >= least:
                kind = "deaths" if run.outcome == "death" else "events"
                share = f", who had {people.top_coded_events / people.events:.0%} of the {kind}"
            yield f"Age is top-coded, and used so, for {count(people.top_coded, least)} people{share}."


def _split(run: Run, labels: Labels) -> Iterator[str]:
    study, split = run.study, run.study.split
    judged_apart = [c.title for c in run.clocks if c.name in run.models and c.has_seen(c.trained_in or "")]
    if not (judged_apart or run.gives("risk_from")):
        return
    if split.folds:
        yield f"People were divided into {split.folds} folds by a hash of their id (seed {study.seed})."
        if judged_apart:
            yield (
                f"In a clock's training cohort, each fold was scored by a version trained on the other folds "
                f"({listed(judged_apart)}). The counts below are of the saved models, trained on all folds."
            )
        return
    given = [labels[name] for name in run.part.read if study.cohorts[name].columns.split]
    if given:
        yield f"The training and validation sets of {listed(given)} were given with the data."
    if len(given) < len(run.part.read):
        yield (
            f"{'Elsewhere, a' if given else 'A'} hash of each id (seed {study.seed}) put about "
            f"{split.train:.0%} of people in training and the rest in validation."
        )


def _trained(run: Run, labels: Labels) -> Iterator[str]:
    study, trained = run.study, [clock for clock in run.clocks if clock.training and clock.name in run.models]
    for clock in (clock for clock in trained if clock.exclusions):
        assert study.danhi
        yield from _danhi(run, study.danhi, run.models[clock.name], labels)
    if study.gold and (of_gold := [clock for clock in trained if not clock.exclusions]):
        yield from _gold(run, study.gold, of_gold, labels)
    if any(clock.training and clock.training.surveyed for clock in trained):
        yield "The clocks were trained without the survey weights."


def _danhi(run: Run, section: Danhi, model: Model, labels: Labels) -> Iterator[str]:
    cohort = run.study.cohorts[section.cohort]
    excluded, has_causes = [f"age under {section.min_age:g}"], "cause" in cohort.holds
    if diseases := [name for name in DISEASES if name in cohort.holds]:
        excluded.append(f"disease at baseline ({named(diseases, labels, 'or')})")
    if has_causes and section.extrinsic_deaths == "exclude":
        excluded.append("an extrinsic or unknown cause of death")
    excluded.append("a missing parameter")
    if section.outlier_percent:
        excluded.append(f"a parameter in the outer {section.outlier_percent:g}% at either end")
    people = named(model.sexes, labels)
    yield (
        f"DAnHI ({model.provenance.source}) was trained on {model.provenance.people:,} {people} of "
        f"{labels[section.cohort]}, with logistic models by sex for the ages from {section.model_ages[0]} to "
        f"{section.model_ages[1]}, after excluding people with {listed(excluded, 'or')}."
    )
    skipped = [f"{named([name], labels)} at baseline" for name in DISEASES if name not in diseases]
    if skipped := skipped + ([] if has_causes else ["an extrinsic death"]):
        yield f"Unlike in the paper, nobody was excluded for {listed(skipped, 'or')}, for want of the data."
    if has_causes and section.extrinsic_deaths == "censor":
        yield "Extrinsic deaths were censored."
    if has_causes and cohort.source == "nhanes":
        yield "NHANES's only known extrinsic deaths are accidents, and it names none from the 2015 cycle on."
    yield from (note for note in model.provenance.notes if note != UNWEIGHTED)


def _gold(run: Run, section: Gold, clocks: Sequence[Clock], labels: Labels) -> Iterator[str]:
    others, omitted, limited, least = [], [], [], fewest(run.study)
    for training in filter(None, (clock.training for clock in clocks)):
        model, recipe = run.models[training.recipe.name], training.recipe
        about, markers = model.provenance, [marker.name for marker in model.inputs]
        if not model.max_missing and any(marker.limits for marker in model.inputs):
            limited.append(model.title)
        if absent := [name for name in recipe.switched.values() if name not in markers]:
            omitted.append(
                f"{model.title} was trained without {named(absent, labels)}, one of its usual markers."
            )
        if recipe.module != gold.GOLD.module and not recipe.any_panel:
            others.append(f"{model.title} ({about.source})")
            continue
        fitted = (
            f"to {about.people:,} people of {labels[training.cohort]} aged {section.min_age:g} or more, with "
            f"{count(about.events or 0, least)} events ({named([section.outcome], labels)})"
        )
        if recipe.any_panel:
            yield (
                f"{model.title} is a Gompertz model fitted {fitted}. Age and each of {len(markers)} markers "
                f"have a natural spline with up to {len(spline_fit.KNOT_QUANTILES)} knots, whose linear "
                f"part may vary with age{' and sex' if model.sexes else ''}. Its ridge penalties maximise "
                "the marginal likelihood of the training people. A missing marker adds the years that the "
                f"others predict of it, and any {model.fewest_inputs} are enough for a score."
            )
            if "period" in run.study.cohorts[training.cohort].holds:
                yield "In its training, each period or centre had its own level of hazard."
        else:
            inputs = f"{len(markers)} {training.omics}" if training.omics else named(markers, labels)
            yield (
                f"{model.title} ({about.source}) was fitted by {section.method.capitalize()} regression "
                f"{fitted}, on {inputs}{', selected by LASSO-Cox' if training.selected else ''}."
            )
    if others:
        yield f"We trained {listed(others)} in {labels[section.cohort]}."
    yield from omitted
    if limited:
        yield (
            f"For {listed(limited)}, people with a marker beyond {section.limits:g} SD of the training mean "
            "were left out of training, and scored with it held at that limit."
        )
    if section.train_on == "all":
        yield (
            f"Nobody was held out from {listed(clock.title for clock in clocks)}, so results in the training "
            "cohort are apparent."
        )


def _given(run: Run) -> Iterator[str]:
    clocks = [clock for clock in run.clocks if not clock.training]
    cited = [
        c for c in clocks if c.model and (c.asked_for or c.is_benchmark or run.part.sections == ["study"])
    ]
    if scored := [f"{clock.title} ({clock.source})" if clock.source else clock.title for clock in cited]:
        yield f"We scored {listed(scored)} with fixed weights."
    if run.gives("hr") and run.clamps:
        but = ", except in the study section" if run.study.study and not run.study.study.clamp else ""
        yield f"As the predictor of a hazard, a published formula's Diff was clamped at {CLAMP_SD} SD{but}."
    if supplied := [clock.title for clock in clocks if clock.origin == "column"]:
        yield f"{listed(supplied)} came with the data."


def _statistics(run: Run, labels: Labels) -> Iterator[str]:
    settings = run.study.evaluation
    if run.outcomes:
        others = [name for name in run.outcomes if name != run.outcome]
        yield f"The {'main ' * bool(others)}outcome was {named([run.outcome], labels)}."
        if others:
            yield f"We also studied {named(others, labels)}."
    if run.gives("hr"):
        yield "Hazard ratios are from Cox models with Efron's rule for ties."
    if run.gives("c"):
        yield "Harrell's C has infinitesimal-jackknife errors."
    if run.gives("added"):
        yield (
            "What a clock adds is the gain in C when it joins a Cox model of age and, where recorded, sex, "
            "that was never fitted to the people whom it ranks."
        )
    if "leaderboard" in run.tables and run.study.gold:
        yield (
            "In the leaderboard, each set's clocks were trained only on the people that its caption names. "
            "The counts of training people above are those of the study's own split."
        )
    if run.gives("auc"):
        yield "An AUC at a fixed time has DeLong's errors (DeLong ER et al. Biometrics 1988;44:837-845)."
    if run.gives("ipcw_auc"):
        yield "The IPCW AUC is weighted for censoring."
    if run.outcomes and _keeps_to_min_events(run):
        yield f"No hazard ratio, C or AUC is given for a group with fewer than {settings.min_events} events."
    if settings.suppress_below:
        yield f"Counts under {settings.suppress_below} are withheld, with the estimates that rest on them."


def _keeps_to_min_events(run: Run) -> bool:
    for table in run.every_table:
        estimated = table.filter(items=["hr", "c", "auc"]).notna().any(axis=1)
        if (
            table[estimated].filter(items=["events", "level_events", "cases"])
            < run.study.evaluation.min_events
        ).any(axis=None):
            return False
    return True
