"""bioclocks' side of exposure.R: python exposure.py PEOPLE.csv RESAMPLES."""

import sys
from math import log

import pandas as pd

import bioclocks

study = bioclocks.associate(
    pd.read_csv(sys.argv[1], engine="pyarrow"),
    "phenoage",
    exposures="exposure",
    include="age >= 20",
    adjustments={"adjusted": ["age", "sex", "period"]},
    survey={"weight": "weight", "stratum": "stratum", "cluster": "cluster"},
    follow_up="years",
    follow_up_unit="years",
    units={"albumin": "g/dL", "creatinine": "mg/dL", "glucose": "mg/dL", "crp": "mg/L"},
    resamples=int(sys.argv[2]),
    clamp=False,
)
tables = dict(study.tables)
fits = pd.concat(tables[f"table_{number}"] for number in (2, 10, 11, 1, 4))
(both,) = tables["table_13"].itertuples()
print(*fits[["coefficient", "se"]].dropna().to_numpy().ravel())
print(log(both.hr_with_diff), both.se_with_diff, log(both.hr_of_diff), both.se_of_diff)
