"""The tutorial's table: simulated people, with the headers, units and codes of a real export."""

import pandas as pd

from bioclocks.cohort.cohort import Simulation
from bioclocks.sources.simulate.cohorts import simulate

PEOPLE = 3000
CRP_DETECTION_LIMIT = 0.3
EDUCATION_REFUSED = 9


def example_table() -> pd.DataFrame:
    people = next(simulate(Simulation(design="survey", people=PEOPLE, ages=(40, 79)), seed=1))
    crp = people["crp"].round(1)
    return pd.DataFrame(
        {
            # The id says so too, since one person's page shows no other column.
            "Participant ID": people["id"].map("simulated-{:04}".format),
            "Age": people["age"].astype(int),
            "Sex": people["sex"].map({"M": 1, "F": 2}),
            "Smoker": people["smoking"].map({1: "yes", 0: "no"}),
            "Education": people["education"].mask(people["income"].isna(), EDUCATION_REFUSED),
            "Albumin (g/L)": (people["albumin"] * 10).round(1),
            "Creatinine": (people["creatinine"] * 88.4).round().astype("Int64"),
            "Glucose (mmol/L)": (people["glucose"] / 18.016).round(1),
            "hs-CRP (mg/L)": crp.astype(object).mask(crp < CRP_DETECTION_LIMIT, f"<{CRP_DETECTION_LIMIT}"),
            "Lymphocytes (%)": people["lymphocyte_pct"].round(1),
            "MCV": people["mcv"].round(1),
            "RDW": people["rdw"].round(1),
            "Alk Phos": people["alp"].round().astype("Int64"),
            "WBC": people["wbc"].round(1),
            "Follow-up": people["days"].astype(int),
            "Died": people["died"],
            "simulated": "yes",
        }
    )
