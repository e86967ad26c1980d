"""bioclocks' side of each single-process comparison: python ours.py TASK FILE."""

import sys
from time import perf_counter

import numpy as np

import bioclocks
from bioclocks.clocks import gold
from bioclocks.clocks.inputs import Input
from bioclocks.markers.dictionary import dictionary
from bioclocks.stats.arrays import Mask, Matrix, Vector
from bioclocks.stats.concordance import concordance as harrells_c
from bioclocks.stats.cox import fit_cox
from bioclocks.stats.lasso import cross_validate, lasso_path
from bioclocks.stats.risk_sets import RiskSets
from bioclocks.stats.roc import auc as delong_auc


def cox(time: Vector, event: Mask, x: Matrix) -> Vector:
    fit = fit_cox(RiskSets(time, event), x)
    return np.r_[fit.values, fit.se]


def concordance(time: Vector, event: Mask, x: Matrix) -> Vector:
    estimates = harrells_c(time, event, [x[:, 0]])
    return np.r_[estimates.values, estimates.se]


def auc(time: Vector, event: Mask, x: Matrix) -> Vector:
    estimates = delong_auc(event, list(x.T))
    return np.r_[estimates.values, estimates.values @ [1, -1] / estimates.difference(0, 1).se]


def gompertz(time: Vector, event: Mask, x: Matrix) -> Vector:
    markers = {f"x{column}": x[:, column] for column in range(1, x.shape[1])}
    inputs = [Input(name=name, kind="custom") for name in markers]
    model = gold.fit(markers | {"age": x[:, 0], "time": time, "event": event}, inputs, limits=None)
    return np.array(list(model.formulas["all"].weights.values()))


def lasso(time: Vector, event: Mask, x: Matrix) -> Vector:
    lambdas = np.exp(np.arange(-2.5, -6.01, -0.125))
    validation = cross_validate(time, event, x, lambdas, np.arange(len(x)) % 5)
    return np.r_[validation.deviance, lasso_path(time, event, x, lambdas)[-1]]


def danhi(source: str, output: str) -> None:
    import pandas as pd  # it would count in the other tasks' memory

    people, fit = pd.read_parquet(source), bioclocks.fit
    units = {name: dictionary()[name].unit for name in people.columns[2:]}
    start = perf_counter()
    model = fit("danhi", people, units=units)
    print(perf_counter() - start)
    model.save(output)


def on_arrays(name: str, source: str) -> None:
    task, table = globals()[name], np.load(source)
    task(table[:3000, 0], table[:3000, 1] == 1, table[:3000, 2:12])  # loads Numba's compiled code
    start = perf_counter()
    answers = task(table[:, 0], table[:, 1] == 1, table[:, 2:])
    print(perf_counter() - start, *answers)


if __name__ == "__main__":
    danhi(*sys.argv[2:]) if sys.argv[1] == "danhi" else on_arrays(*sys.argv[1:])
