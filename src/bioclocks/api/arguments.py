"""What the API's functions share: their lists of models, and saying what reading changed."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from bioclocks.clocks.model import Model
from bioclocks.cohort.measurements import UNUSUAL

Models = str | Path | Model | Sequence[str | Path | Model]

log = logging.getLogger("bioclocks")


def as_list(given: Any) -> list[Any]:
    return [given] if isinstance(given, str | Path | Model) else list(given)


def said(counts: Mapping[str, int], remarks: Sequence[str]) -> list[str]:
    """What reading changed, which is also logged, since a caller may never look for it."""
    notes = [f"{note}: {count:,}" for note, count in counts.items()]
    for note in (*remarks, *notes):
        log.log(logging.INFO if note in remarks or UNUSUAL in note else logging.WARNING, note)
    return notes
