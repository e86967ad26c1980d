"""One of DAnHI's logistic fits. A hundred jobs import this file, so it imports NumPy and nothing heavier."""

from typing import Any

from bioclocks.errors import BioclocksError
from bioclocks.stats.arrays import Matrix, Vector
from bioclocks.stats.logistic import expit, fit_logistic
from bioclocks.stats.newton import FitError
from bioclocks.stats.roc import youden_cutoff


def fit_model_age(
    design: Matrix, age: Vector, model_age: int, sex: str, start: Vector | None = None
) -> dict[str, Any]:
    """The model for age >= n on the standardised design, and its cut-off."""
    older = age >= model_age
    try:
        fit = fit_logistic(design, older, start=start)
    except FitError as error:
        raise BioclocksError(
            f"DAnHI's model for {sex} people aged {model_age} or more ({older.sum():,} of {len(age):,}): "
            f"{error}. Check the markers' columns, or narrow `danhi.model_ages`."
        ) from None
    return {
        "coefficients": fit.values.tolist(),
        "covariance": fit.covariance.tolist(),
        "cutoff": youden_cutoff(design @ fit.values, older, expit),
    }
