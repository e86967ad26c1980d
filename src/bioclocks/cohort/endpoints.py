"""What an analysis follows people for, and what then happened to each."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bioclocks.stats.arrays import Index, Mask, Vector

# Where some causes are withheld, as in NHANES 2015-2018, these are still given.
NEVER_WITHHELD = ("cancer", "heart", "non_cancer")
NOT_NATURAL = ["extrinsic", "unknown"]


@dataclass(frozen=True)
class Outcome:
    """Each row is at risk from `entry`, or from the start, to `time`. Unknown outcomes have no time."""

    time: Vector
    event: Mask
    competing: Mask
    entry: Vector | None = None

    def __getitem__(self, rows: Mask | Index) -> "Outcome":
        entry = None if self.entry is None else self.entry[rows]
        return Outcome(self.time[rows], self.event[rows], self.competing[rows], entry)

    @property
    def events(self) -> int:
        return int(self.event.sum())


@dataclass(frozen=True)
class Endpoint:
    """Death from any cause, death from one `cause`, or the cohort's own `event` of that name.

    Follow-up also ends at any of the `competing` events, such as a transplant.
    """

    cause: str | None = None
    event: str | None = None
    competing: tuple[str, ...] = ()

    @property
    def columns(self) -> list[str]:
        events = filter(None, [self.event, *self.competing])
        own = [f"{prefix}_{name}" for name in events for prefix in ("time_to", "incident", "prevalent")]
        return ["follow_up", "died", *([] if self.event else ["cause", "causes_withheld"]), *own]

    def of(self, people: Any, censor_extrinsic: bool = False) -> Outcome:
        """`people` is a DataFrame with those of `columns` that their cohort has."""
        found = self._alone(people, censor_extrinsic)
        for name in self.competing:
            when = people[f"time_to_{name}"].to_numpy()
            # An event on the same day as the outcome leaves the outcome standing.
            first = (people[f"incident_{name}"].to_numpy() == 1) & np.where(
                found.event, when < found.time - 1e-9, when <= found.time + 1e-9
            )
            time = np.where(people[f"prevalent_{name}"] == 1, np.nan, np.where(first, when, found.time))
            found = Outcome(time, found.event & ~first, found.competing | first)
        return found

    def _alone(self, people: Any, censor_extrinsic: bool) -> Outcome:
        dead = people["died"].to_numpy() == 1 if "died" in people else np.zeros(len(people), dtype=bool)
        if self.event:
            time = people[f"time_to_{self.event}"].to_numpy()
            event = people[f"incident_{self.event}"].to_numpy() == 1
            ended_by_death = dead & np.asarray(people.get("follow_up", np.inf) <= time + 1e-9)
            return Outcome(time, event, ended_by_death & ~event)
        time, event = people["follow_up"].to_numpy(), dead
        if self.cause == "non_cancer":
            event = dead & ~people["cause"].isin(["cancer", *NOT_NATURAL]).to_numpy()
        elif self.cause:
            event = (people["cause"] == self.cause).to_numpy()
            if self.cause not in NEVER_WITHHELD and "causes_withheld" in people:
                time = np.where(people["causes_withheld"] == 1, np.nan, time)
        elif censor_extrinsic and "cause" in people:
            event = dead & ~people["cause"].isin(NOT_NATURAL).to_numpy()
        return Outcome(time, event, dead & ~event)
