"""Part of a column in another unit, where each value could be an ill person's."""

import numpy as np
import pandas as pd
import pytest
from support import canonical, mapped

from bioclocks import BioclocksError, score
from bioclocks.cohort.build import build_cohort
from bioclocks.cohort.cohort import Cohort
from bioclocks.cohort.split import Split

# The median and the SD of the logarithm, and the factor into umol/L, mmol/L and mg/dL.
MARKERS = {"bilirubin": (0.6, 0.45, 17.1), "urea": (30, 0.33, 1 / 6.006), "crp": (2, 1.2, 0.1)}


def drawn(name, seed=1, people=2000):
    rng, (median, sd, _) = np.random.default_rng(seed), MARKERS[name]
    values = rng.lognormal(np.log(median), sd, people).round(2)
    return pd.DataFrame({"id": range(people), "age": rng.integers(20, 80, people), name: values})


@pytest.fixture
def read(tmp_path):
    def read(table, name, entry=(), **columns):
        table.to_csv(tmp_path / "t.csv", index=False)
        marker = {name: mapped(name)[name] | dict(entry)}
        return canonical(tmp_path / "t.csv", columns={"id": "id", "age": "age", **marker, **columns})[0]

    return read


@pytest.mark.parametrize("name", MARKERS)
@pytest.mark.parametrize(("start", "stop"), [(0, 100), (700, 800), (1400, 2000)])
def test_a_run_of_rows_stops(read, name, start, stop):
    people = drawn(name)
    people.loc[start : stop - 1, name] *= MARKERS[name][2]
    with pytest.raises(BioclocksError, match="about the factor between") as stopped:
        read(people, name)
    first = int(str(stopped.value).partition("from about row ")[2].split()[0])
    assert abs(first - (start + 2)) <= 10
    assert len(read(people, name, {"check_unit": False})) == len(people)


@pytest.mark.parametrize("name", MARKERS)
@pytest.mark.parametrize(("header", "mapping"), [("Centre", {}), ("round", {"period": "round"})])
def test_a_centre_or_period_stops_though_its_rows_are_scattered(read, name, header, mapping):
    people = drawn(name).assign(**{header: np.resize(list("ABCDEFGHIJ"), 2000)})
    people.loc[people[header] == "C", name] *= MARKERS[name][2]
    with pytest.raises(BioclocksError, match=f"where '{header}' is C, the median of {name}"):
        read(people, name, **mapping)


def test_a_stacked_file_stops_until_its_header_has_its_unit(tmp_path):
    people, paths = drawn("crp").eval("crp = 3 * crp"), [tmp_path / "a.csv", tmp_path / "b.csv"]
    cohort = Cohort.model_validate({"path": list(map(str, paths)), "columns": {"age": "age", "crp": "crp"}})
    people[:1800].rename(columns={"crp": "crp (mg/L)"}).to_csv(paths[0], index=False)
    other = people[1800:].assign(crp=people["crp"] / 10)
    other.rename(columns={"crp": "crp (mg/L)"}).to_csv(paths[1], index=False)
    with pytest.raises(BioclocksError, match=r"b\.csv.*in this file.*mg/L and mg/dL"):
        build_cohort(cohort, paths, tmp_path / "out.parquet", 1, Split())
    other.rename(columns={"crp": "crp (mg/dL)"}).to_csv(paths[1], index=False)
    assert build_cohort(cohort, paths, tmp_path / "out.parquet", 1, Split())["rows"] == 2000


def test_scoring_stops_too():
    people = drawn("crp").assign(creatinine=0.9, glucose=90, site=np.resize([1, 2, 3], 2000))
    people.loc[people["site"] == 2, "crp"] /= 10
    with pytest.raises(BioclocksError, match="where 'site' is 2"):
        score(people, "light_nhanes", units={"crp": "mg/L", "creatinine": "mg/dL", "glucose": "mg/dL"})


@pytest.mark.parametrize("name", MARKERS)
@pytest.mark.parametrize("seed", range(3))
def test_no_order_of_healthy_rows_and_no_one_patient_is_a_step(read, name, seed):
    people = drawn(name, seed)
    noise = np.random.default_rng(seed + 9).normal(0, MARKERS[name][1] / 2, len(people))
    patient = people[:60].assign(id=-1, **{name: people[name][:60] * MARKERS[name][2]})
    for order in (people["id"], people[name], np.log(people[name] + 0.01) + noise):
        assert len(read(people.iloc[np.argsort(order)], name)) == len(people)
    visits = pd.concat([people[:900], patient, people[900:]]).assign(day=range(2060))
    visits["age"] = 50
    assert len(read(visits, name, visit={"column": "day", "unit": "days"})) == len(visits)
