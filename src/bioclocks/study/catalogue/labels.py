"""Readable names for the values and columns of tables, and the colours of the GOLD paper's clocks."""

from bioclocks.cohort.cohort import Cohort
from bioclocks.cohort.columns import DISEASES, HABITS, Covariate, Event
from bioclocks.evaluation.forms import SCALES, scaled_term, trend_term
from bioclocks.markers.dictionary import OWN, RELEASED, dictionary
from bioclocks.study.plan import Plan

COLOURS = {"gold": 0, "protage": 1, "light": 2, "phenoage": 3, "metage": 3, "kdm": 4}
FIXED = {
    "all": "All",
    "male": "Men",
    "female": "Women",
    "sex": "Sex",
    "age": "Age",
    "intercept": "Intercept",
    "diff": "Diff",
    "residual": "Residual",
    "change": "Change in Diff",
    "bioage": "Biological age",
    "age_and_danhi": "Age and DAnHI",
    "age_and_sex": "Age and sex",
    "gold_and_sex": "GOLD and sex",
    "death": "All-cause death",
    "cancer_death": "Cancer death",
    "non_cancer_death": "Non-cancer death",
    "heart_death": "Heart death",
    "cerebrovascular_death": "Stroke death",
    "respiratory_death": "Respiratory death",
    "alzheimer_death": "Alzheimer death",
    "diabetes_death": "Diabetes death",
    "mlr": "Linear regression",
    "pca": "First component",
    "sgd": "SGD",
    "network": "Neural network",
    "forest": "Random forest",
    "h1": "h₁: age alone",
    "h2": "h₂: age and markers",
    "lambda_min": "λ min",
    "lambda_1se": "λ 1se",
    "chosen_lambda": "λ chosen",
    "comorbidity": "Diseases",
    "self_rated_health": "Self-rated health",
    "unhealthy_lifestyle": "Unhealthy habits",
    "frailty_index": "Frailty index",
    "frailty_increase": "Rise in the frailty index",
    "survey_weight": "Design-based",
    "survey_fasting_weight": "Design-based, fasting weight",
    "step_later_visit": "Not the baseline visit",
    "step_age": "Too young, or age missing",
    "step_sex": "Sex missing, or not studied",
    "step_baseline_disease": "Disease at baseline",
    "step_extrinsic_death": "Extrinsic or unknown cause of death",
    "step_incomplete": "A parameter missing",
    "step_outlier": "A parameter in the outer tails",
}
FIXED |= {
    name: name.replace("_", " ").capitalize() for name in (*DISEASES, *HABITS, "died", "follow_up", "period")
}
FIXED |= {f"age_and_{name}": f"Age and {FIXED[name]}" for name in ("mlr", "pca", "sgd", "network", "forest")}


def labels(plan: Plan, section: str = "") -> dict[str, str]:
    """A marker's name with its unit is under '<name> with unit'."""
    study = plan.study
    names: dict[str, str] = {}
    for name, marker in (dictionary() | study.markers).items():
        label = marker.label or name
        unit = (marker.unit or "").replace("^9", "⁹").replace("^12", "¹²").replace("m2", "m²")
        names |= {name: label, f"{name} with unit": f"{label} ({unit})" if unit else label}
        names |= {OWN + key: names[key] for key in (name, f"{name} with unit") if name in study.markers}
        names[RELEASED + name] = f"{label}, as released"
    names[f"{RELEASED}age"] = "Age to the month"
    for name, cohort in study.cohorts.items():
        parts: dict[str, Cohort | Event | Covariate] = {name: cohort, **cohort.events, **cohort.covariates}
        names |= {key: part.label or key.replace("_", " ").capitalize() for key, part in parts.items()}
        names |= {f"deficit_{item}": item.replace("_", " ").capitalize() for item in cohort.columns.frailty}
    if study.study:
        covariates = study.cohorts[study.study.cohort].covariates
        for name in study.study.exposures:
            label = (FIXED | names).get(name, name)
            names[trend_term(name)] = f"{label}: trend"
            if name in covariates and (transform := covariates[name].transform):
                names[scaled_term(name, transform)] = f"{label}, for {SCALES[transform].one_unit}"
    names |= {name: clock.title for name, clock in plan.clocks.items()}
    return FIXED | names | ({"diff": "DAnHI"} if section == "danhi" else {})
