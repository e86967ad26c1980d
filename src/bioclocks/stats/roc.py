"""ROC analysis: Youden's cut-off, and the AUC with DeLong's covariance."""

from collections.abc import Callable, Sequence

import numpy as np

from bioclocks.stats.arrays import Mask, Vector, counts_below
from bioclocks.stats.estimates import Estimates

STRIDE = 32


def youden_cutoff(score: Vector, case: Mask, scale: Callable[[Vector], Vector] = np.asarray) -> float:
    """The midpoint, on a rising `scale`, between the neighbours that maximise J; the lowest such on a tie."""
    cases, controls = score.compress(case), score.compress(~case)
    cases.sort()
    controls.sort()
    # J peaks just below a case. Among tied cases the first has the right count, and the highest J.
    # Every STRIDE-th case shows how high J can be before the next, so few need trying.
    firsts = np.arange(0, len(cases), STRIDE)
    counts = np.append(np.searchsorted(controls, cases[firsts]), len(controls)) * len(cases)
    lost = firsts * len(controls)
    tried = np.flatnonzero(np.repeat(counts[1:] - lost >= (counts[:-1] - lost).max(), STRIDE)[: len(cases)])
    controls_below = np.searchsorted(controls, cases[tried])
    best = (controls_below * len(cases) - tried * len(controls)).argmax()
    above = cases[tried[best]]
    below = controls[controls_below[best] - 1] if controls_below[best] else above
    return float(scale(np.array([below, above])).mean())


def auc(case: Mask, scores: Sequence[Vector], case_weights: Vector | None = None) -> Estimates:
    """The AUC of each score. `case_weights`, one for each case, are taken as known."""
    cases, controls = int(case.sum()), int((~case).sum())
    weights = np.full(cases, 1 / cases) if case_weights is None else case_weights / case_weights.sum()
    values, of_cases, of_controls = [], [], []
    for score in scores:
        case_score, control_score = score[case], score[~case]
        case_order, control_order = np.argsort(case_score), np.argsort(control_score)
        case_score, control_score = case_score[case_order], control_score[control_order]
        beats, beaten_by = np.empty(cases), np.empty(controls)
        beats[case_order] = _share_below(control_score, np.arange(controls + 1) / controls, case_score)
        running_weight = np.r_[0, np.cumsum(weights[case_order])]
        beaten_by[control_order] = 1 - _share_below(case_score, running_weight, control_score)
        value = weights @ beats
        values.append(value)
        of_cases.append(weights * (beats - value) * np.sqrt(cases / (cases - 1)))
        of_controls.append((beaten_by - value) / np.sqrt(controls * (controls - 1)))
    influence = np.hstack([of_cases, of_controls])
    return Estimates(np.array(values), influence @ influence.T)


def _share_below(ascending: Vector, running_share: Vector, values: Vector) -> Vector:
    below, up_to = counts_below(ascending, values), counts_below(ascending, values, or_equal=True)
    return (running_share[below] + running_share[up_to]) / 2
