"""Train, score and validate biological-age clocks from routine health checks."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bioclocks.api.scoring import read_table, score
    from bioclocks.api.studies import associate, evaluate
    from bioclocks.api.training import fit
    from bioclocks.clocks.registry import load_model
    from bioclocks.errors import BioclocksError
    from bioclocks.study.in_memory import Association, Evaluation

__version__ = "0.1.0"
__all__ = [
    "Association",
    "BioclocksError",
    "Evaluation",
    "associate",
    "evaluate",
    "fit",
    "load_model",
    "read_table",
    "score",
]
_HOMES = {
    "api.scoring": ["read_table", "score"],
    "api.studies": ["associate", "evaluate"],
    "api.training": ["fit"],
    "clocks.registry": ["load_model"],
    "errors": ["BioclocksError"],
    "study.in_memory": ["Association", "Evaluation"],
}


def __getattr__(name: str) -> Any:
    # The API needs pandas, which the fit jobs and the command line should not wait for.
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"bioclocks.{module}"), name)
    raise AttributeError(f"module 'bioclocks' has no attribute '{name}'")
