"""Who is a case and who a control at a horizon."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from bioclocks.analyses.tidy import time_and_event
from bioclocks.stats.arrays import Mask, Vector


@dataclass(frozen=True)
class Horizon:
    """Cases have the event by `years`. Controls were followed to `reached_at`. The rest are left out."""

    years: float
    reached_at: float

    def status(self, people: pd.DataFrame) -> tuple[Mask, Mask]:
        time, event = time_and_event(people)
        case = event & (time <= self.years)
        return case, ~case & (time >= self.reached_at)

    def censoring_weights(self, people: pd.DataFrame) -> Vector:
        """One over the chance of still being followed, for cases and controls; zero for the rest."""
        from sksurv.nonparametric import kaplan_meier_estimator

        case, control = self.status(people)
        # Moving the controls past the horizon leaves no death on the last day of censoring.
        time = np.where(control, self.years + 1, people["time"])
        steps, followed = kaplan_meier_estimator(case, time, reverse=True)
        chance = np.r_[1, followed][np.searchsorted(steps, time.clip(max=self.years), side="right")]
        return np.where(case | control, 1 / chance, 0)


def horizon_at(years: float, reached_at: float | None = None) -> Horizon:
    return Horizon(years, reached_at or years)
