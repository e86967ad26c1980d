"""The one translator: a block of a table's rows, through a column map, to canonical columns.

It gives NumPy and Arrow arrays, since `bioclocks score` should not wait for pandas.
"""

import re
from typing import Any

import numpy as np

from bioclocks.cohort.cohort import WEIGHT_OF, Cohort
from bioclocks.cohort.columns import DISEASES, HABITS, PER_YEAR, SIDES, Columns, Covariate, Number, Sex
from bioclocks.cohort.measurements import Measurements
from bioclocks.cohort.outcomes import read_causes, read_deaths, read_event
from bioclocks.cohort.rows import Rows, combine
from bioclocks.cohort.wording import STUDY_FILE, Wording
from bioclocks.markers.derived import DERIVED
from bioclocks.reading.arrow import categories
from bioclocks.reading.cells import Cells
from bioclocks.reading.dates import DAYS_PER_YEAR, read_dates
from bioclocks.stats.arrays import Mask, Vector

HEALTHY_BMI = (18.5, 25)
MAX_FRAILTY_ITEMS_MISSING = 0.2
_MALE, _FEMALE = ["m", "male", "man", "men", "남", "남자"], ["f", "female", "woman", "women", "여", "여자"]
_LIKE_A_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d|\d+.?[A-Za-z]{3}")


class Translator:
    """Call it on each block in turn, and then call `finish`."""

    def __init__(
        self,
        cohort: Cohort,
        columns: Columns,
        wording: Wording = STUDY_FILE,
        doubts: list[str] | None = None,
        with_ids: bool = True,
    ) -> None:
        """A wrong unit stops the reading, unless there is a list of `doubts` to add it to.

        Scoring needs no ids, so there they may be empty.
        """
        self.with_ids = with_ids
        self.cohort, self.columns, self.wording = cohort, columns, wording
        self.measure = Measurements(wording, doubts)

    def __call__(self, rows: Rows) -> tuple[dict[str, Any], dict[str, Mask]]:
        """The columns, and for each variable the rows in which it was impossible."""
        cohort, measure = self.cohort, self.measure
        measure.impossible = {}
        people = self._identity(rows) | self._visit(rows)
        if (
            self.columns.age.at == "first_visit"
            and self.columns.visit
            and self.columns.visit.unit in PER_YEAR
        ):
            people["age"] = people["age"] + people["visit_years"]
        people |= {name: measure.marker(rows, name, spec) for name, spec in self.columns.markers.items()}
        for name in self.columns.derived:
            with np.errstate(divide="ignore", invalid="ignore"):
                people[name] = DERIVED[name].formula(*(people[part] for part in DERIVED[name].parts))
        people |= self._outcomes(rows, people["age"])
        people |= self._health(rows, people.get("bmi"))
        people |= {name: people[key].astype(float) for name, key in self.columns.answered.items()}
        people |= {
            cohort.variables[name]: self._covariate(rows, name, spec)
            for name, spec in cohort.covariates.items()
        }
        people |= self._sampling(rows)
        if self.columns is cohort.columns:  # in a wide table, a score's column is the first wave's
            for name, score in cohort.scores.items():
                people[f"score:{name}"] = measure.score(rows, name, score, people["age"])
        return people, measure.impossible

    def finish(self) -> None:
        self.measure.finish()

    def _identity(self, rows: Rows) -> dict[str, Any]:
        columns, people = self.columns, {}
        if columns.id and self.with_ids:
            people["id"] = ids = rows.cells(columns.id).text()
            empty = np.asarray(ids.is_null())
            rows.cells(columns.id).refuse(empty, "is an empty id. Fill it in, or remove the row.")
        people["age"] = self.measure.age(rows, columns.age)
        if sex := columns.sex:
            people["male"] = read_male(rows.cells(sex), sex, self.wording.sex, rows.absent(sex))
        if split := columns.split:
            problem = "is not a side of the split. Use train and validation, or list the codes of each."
            sides = dict.fromkeys(split.train, 0.0) | dict.fromkeys(split.validation, 1.0)
            side = rows.cells(split).lookup(sides, problem)
            rows.cells(split).refuse(np.isnan(side), problem)
            people["split"] = categories(side, SIDES)
        return people

    def _visit(self, rows: Rows) -> dict[str, Any]:
        """`visit_years` is here a time on any scale of years. Its origin is moved to the baseline later."""
        visit, follow_up = self.columns.visit, self.columns.follow_up
        found: dict[str, Any] = {}
        if visit:
            cells, found["visit"] = rows.cells(visit), rows.text(visit)
            empty = np.asarray(found["visit"].is_null())
            cells.refuse(empty, "is an empty visit. Fill it in, or remove the row.")
            if visit.unit in PER_YEAR:
                found["visit_years"] = cells.numbers() / PER_YEAR[visit.unit]
            elif visit.unit == "date" or all(map(_LIKE_A_DATE.match, found["visit"].unique().to_pylist())):
                found["visit_years"] = read_dates(cells) / DAYS_PER_YEAR
        if self.cohort.has_visits and "visit_years" not in found and follow_up and follow_up.start:
            found["visit_years"] = rows.dates([follow_up.start])[0] / DAYS_PER_YEAR
        return found

    def _outcomes(self, rows: Rows, age: Vector) -> dict[str, Any]:
        columns, cohort = self.columns, self.cohort
        found: dict[str, Any] = {}
        if columns.follow_up:
            found |= read_deaths(rows, columns, age, cohort)
        if columns.cause:
            found["cause"] = read_causes(rows, columns.cause, found["died"])
        if columns.potential_follow_up:
            found["potential_follow_up"] = rows.number(columns.potential_follow_up)
        for name, event in cohort.events.items():
            time, status, prevalent = read_event(rows, name, cohort, columns, age, found.get("follow_up"))
            found |= {f"time_to_{name}": time, f"incident_{name}": status, f"prevalent_{name}": prevalent}
            if event.disease:
                found[event.disease] = np.maximum(found.get(event.disease, 0), prevalent)
        if "comorbidity" in cohort.holds and not cohort.columns.comorbidity:
            found["comorbidity"] = sum(found[f"prevalent_{name}"] for name in cohort.events)
        return found

    def _health(self, rows: Rows, bmi: Vector | None) -> dict[str, Any]:
        columns = self.columns
        flags = {
            name: getattr(columns, name) for name in (*DISEASES, *HABITS, "causes_withheld", "top_coded")
        }
        flags |= {f"deficit_{name}": spec for name, spec in columns.frailty.items()}
        found: dict[str, Any] = {
            name: rows.flag(spec).astype(np.float32) for name, spec in flags.items() if spec
        }
        if columns.comorbidity:
            found["comorbidity"] = rows.number(columns.comorbidity)
        if health := columns.self_rated_health:
            found["self_rated_health"] = rating = rows.number(health)
            rows.cells(health).refuse(
                np.isfinite(rating) & ~np.isin(rating, [1, 2, 3, 4]),
                "is not 1 (excellent or very good), 2 (good), 3 (fair) or 4 (poor). Recode it with `values`.",
            )
        if bmi is not None and found.keys() >= set(HABITS):
            weight = np.where(np.isnan(bmi), np.nan, (bmi < HEALTHY_BMI[0]) | (bmi >= HEALTHY_BMI[1]))
            found["unhealthy_lifestyle"] = weight + sum(found[name] for name in HABITS)
        if columns.frailty:
            deficits = [found[f"deficit_{name}"].astype(float) for name in columns.frailty]
            too_few = np.isnan(deficits).mean(axis=0) > MAX_FRAILTY_ITEMS_MISSING
            found["frailty_index"] = np.where(too_few, np.nan, combine(deficits, "mean"))
        return found

    def _covariate(self, rows: Rows, name: str, spec: Covariate) -> Any:
        names = spec.ordered_levels
        if spec.levels or spec.order:
            levels = spec.levels or {level: level for level in names}
            meanings = {key: float(names.index(level)) for key, level in levels.items()}
            problem = f"is not listed under `{'levels' if spec.levels else 'order'}` or `missing`."
            return categories(rows.listed(spec, rows.cells(spec), meanings, problem), names)
        if spec.reference is not None and not spec.cuts:
            return rows.categories.spelt_alike(name, rows.text(spec, keep=spec.reference), spec.reference)
        values = self.measure.number(rows, f"covariate:{name}", spec)
        if spec.transform:
            _require_logarithms(rows.cells(spec), name, spec, values)
        if not spec.cuts:
            return values
        return categories(np.where(np.isnan(values), np.nan, np.digitize(values, spec.cuts)), names)

    def _sampling(self, rows: Rows) -> dict[str, Any]:
        found: dict[str, Any] = {"period": rows.text(self.columns.period)} if self.columns.period else {}
        if survey := self.cohort.survey:
            for name, weight in (("weight", survey.weight), ("fasting_weight", survey.fasting_weight)):
                if weight:
                    found[f"survey_{name}"] = _weight(rows, weight)
            for name, unit in (("stratum", survey.stratum), ("cluster", survey.cluster)):
                if unit:
                    found[f"survey_{name}"] = rows.text(unit)
            for name, weight in self._own_weights(rows).items():
                found[name] = np.nan_to_num(_weight(rows, weight))
        return found

    def _own_weights(self, rows: Rows) -> dict[str, Number]:
        cohort = self.cohort
        if cohort.source == "nhanes":  # its table comes with them
            return {name: Number(column=[name]) for name in rows.by_name if name.startswith(WEIGHT_OF)}
        covariates = cohort.covariates.items()
        return {WEIGHT_OF + cohort.variables[name]: spec.weight for name, spec in covariates if spec.weight}


def _weight(rows: Rows, spec: Number) -> Vector:
    values = rows.number(spec)
    rows.cells(spec).refuse(values < 0, "is a negative weight. Correct it.")
    return values


def _require_logarithms(cells: Cells, name: str, spec: Covariate, values: Vector) -> None:
    wrong = values <= (-1 if spec.transform == "log1p" else 0)
    if wrong.any():
        lowest = values[wrong].min()
        remedy = "Use `transform: log1p`, or" if lowest > -1 else "Leave out `transform`, or"
        cells.refuse(
            wrong,
            f"gives {name} a value with no {spec.transform}. {remedy} `recode` it if it stands for a value "
            "under a detection limit, or list it under `missing` if it is a code.",
        )


def read_male(
    cells: Cells, spec: Sex, remedy: str, missing: list[str], otherwise: float | None = None
) -> Vector:
    """1 for men and 0 for women. Numbers are never guessed at: 1 is male in one study, female in another."""
    male, female = (spec.male, spec.female) if spec.male or spec.female else (_MALE, _FEMALE)
    meanings = dict.fromkeys(male, 1.0) | dict.fromkeys(female, 0.0)
    problem = f"is not a known sex. {remedy}"
    return cells.lookup(meanings, problem, [*missing, "unknown"], otherwise).astype(np.float32)
