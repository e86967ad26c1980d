"""An outcome's name as a time, an event and a competing death."""

import numpy as np
import pandas as pd

# Where some causes are withheld, as in NHANES 2015-2018, these are still given.
NEVER_WITHHELD = ("cancer", "heart", "non_cancer")


def endpoint_columns(outcome: str) -> list[str]:
    own = (
        ["cause", "causes_withheld"]
        if outcome.endswith("death")
        else [f"time_to_{outcome}", f"incident_{outcome}"]
    )
    return ["follow_up", "died", *own]


def endpoint(people: pd.DataFrame, outcome: str, censor_extrinsic: bool = False) -> pd.DataFrame:
    """`time` is missing for people whose outcome is unknown, or who were never at risk of it."""
    dead = people["died"] == 1 if "died" in people else pd.Series(False, people.index)
    if not outcome.endswith("death"):
        time, event = people[f"time_to_{outcome}"], people[f"incident_{outcome}"] == 1
        ended_by_death = dead & (people.get("follow_up", np.inf) <= time + 1e-9)
        return pd.DataFrame({"time": time, "event": event, "competing": ended_by_death & ~event})
    time, event, cause = people["follow_up"], dead, outcome.removesuffix("_death")
    if cause == "non_cancer":
        event = dead & ~people["cause"].isin(["cancer", "extrinsic", "unknown"])
    elif cause != "death":
        event = people["cause"] == cause
        if cause not in NEVER_WITHHELD and "causes_withheld" in people:
            time = time.mask(people["causes_withheld"] == 1)
    elif censor_extrinsic and "cause" in people:
        event = dead & ~people["cause"].isin(["extrinsic", "unknown"])
    return pd.DataFrame({"time": time, "event": event, "competing": dead & ~event})
