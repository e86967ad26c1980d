"""The blood tests that some people of 2001-2002 had again, a few weeks after their examination."""

from pathlib import Path

import pandas as pd

from bioclocks.cohort.cycles import LINKED
from bioclocks.sources.nhanes.cdc_table import CdcTable
from bioclocks.sources.nhanes.download import obtain
from bioclocks.sources.nhanes.files import address
from bioclocks.sources.nhanes.variables import asked_in, harmonised

CYCLE = LINKED[1]
TABLES = ["L40_2_B", "L25_2_B", "L11_2_B", "L10_2_B", "L13_2_B"]
_DAYS = "LB2DAY"


def examined_again(first: pd.DataFrame, folder: Path, mirror: str | None) -> tuple[pd.DataFrame, float]:
    """The rows of a tidy table whose people came again, and the median number of days until they did.

    What was measured again has its second value, and all else its first.
    """
    again = pd.DataFrame()
    for name in TABLES:
        table = CdcTable(name, obtain(folder, f"{name}.xpt", address(f"{name}.xpt", mirror)))
        again = again.combine_first(table.read(table.variables))
    people = first[first["id"].isin(again.index)].set_index("id")
    again = again.loc[people.index]
    spellings = {name: [name] for name in people} | {
        name: names for table in asked_in(CYCLE).values() for name, names in table.items()
    }
    # LBXSAL is LB2SAL the second time, and LBDHDL is LB2HDL.
    repeated = {
        name: again[twin]
        for name, names in spellings.items()
        for spelling in names
        if spelling.startswith(("LBX", "LBD")) and (twin := f"LB2{spelling[3:]}") in again
    }
    ours = harmonised(pd.DataFrame(repeated).assign(fasting_weight=people.get("fasting_weight")), CYCLE)
    second = {name: ours.get(name, values) for name, values in repeated.items() if name in people}
    return people.assign(**second).rename_axis("id").reset_index(), float(again[_DAYS].median())
