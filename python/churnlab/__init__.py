"""Customer churn: who will leave and why, what drives it, and a synthetic copy of the table.

A table is a pandas, Polars or Arrow table, or the path of a file. Options have the command line's
names, with underscores: `help(churnlab.analyze)` describes them. Bad input raises ValueError.
Results and a ChurnModel come from the functions here; their constructors are private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from . import _other_jobs
from ._core import version as __version__
from ._job import ChurnlabWarning
from ._lifetime import Forecast, LifetimeModel, Lifetimes, lifetime
from ._model import ChurnModel, Features, Scoring, features, serve, train
from ._network import BayesianNetwork
from ._pages import Analysis, analyze, audit, inspect, study
from ._results import Report, Result
from ._synthesizer import Synthesizer

if TYPE_CHECKING:
    from ._estimators import ChurnClassifier, MarkovBlanketClassifier
    from ._sampler import DiffusionSampler

__all__ = [
    "Analysis",
    "BayesianNetwork",
    "ChurnClassifier",
    "ChurnModel",
    "ChurnlabWarning",
    "DiffusionSampler",
    "Features",
    "Forecast",
    "LifetimeModel",
    "Lifetimes",
    "MarkovBlanketClassifier",
    "Report",
    "Result",
    "Scoring",
    "Synthesizer",
    "__version__",
    "analyze",
    "audit",
    "features",
    "inspect",
    "lifetime",
    "serve",
    "study",
    "train",
]
_OTHER_JOBS = _other_jobs.functions()
globals().update(_OTHER_JOBS)
__all__ += _OTHER_JOBS

# scikit-learn takes a second to import, which the command and Spark's workers can do without.
_IMPORTED_ON_USE = {
    "ChurnClassifier": "._estimators",
    "MarkovBlanketClassifier": "._estimators",
    "DiffusionSampler": "._sampler",
}


def __getattr__(name: str) -> Any:
    if name not in _IMPORTED_ON_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_IMPORTED_ON_USE[name], __name__), name)


def __dir__() -> list[str]:
    return __all__
