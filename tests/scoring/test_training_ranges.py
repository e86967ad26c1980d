"""A model file's ranges are nobody's own minimum or maximum."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import tiny_study

from bioclocks import load_model
from bioclocks.clocks.span import span


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (np.arange(1.0, 101), (5, 96)),
        (np.r_[np.arange(100) + 0.37, 1e6], (4, 97)),
        (np.r_[[0.123] * 5, np.arange(1, 80), [85] * 5], (0.123, 85)),
        (np.r_[20, np.linspace(20.1, 20.4, 4), 50, np.linspace(79.6, 79.9, 4), 80], (21, 79)),
        (np.r_[np.zeros(50), 1], (0, 0)),
    ],
)
def test_a_range_ends_at_the_fifth_person_rounded_unless_five_share_the_value(values, expected):
    assert span(values) == expected


@given(st.lists(st.integers(-5000, 5000), min_size=20, unique=True))
def test_it_is_in_order_and_never_a_lone_extreme(hundredths):
    values = np.array(hundredths) / 100
    low, high = span(values)
    assert low < high and low != values.min() and high != values.max()


def test_suppress_below_raises_the_threshold_of_every_model_file(tmp_path):
    study = tiny_study(tmp_path, evaluation={"suppress_below": 40}).score_in_process()
    paths = [path for path in (study.out / "models").glob("*.json") if '"untrained"' not in path.read_text()]
    assert {"danhi", "gold", "gold_spline"} <= {path.stem for path in paths}
    for model in map(load_model, paths):
        people = pd.read_parquet(study.out / f"cohorts/{model.provenance.population}.parquet")
        people = people.query("split == 'train'")
        ranges = [(people["age"], model.ages), *((m.values(people), m.range) for m in model.inputs)]
        for values, (low, high) in ranges:
            # The 40th person from each end is within the range, and rounding outwards takes in a few more.
            assert min((values <= low).sum(), (values >= high).sum()) >= 10
            assert low >= np.sort(values)[39] - (high - low) / 20
