"""The churn model as scikit-learn classifiers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from . import _scikit
from ._job import run
from ._model import train
from ._options import Names
from ._results import Result
from ._tables import Path, Source


def _churn_class(target: str, classes: Any) -> str:
    """The one whose words mean leaving; else the later one, which scikit-learn calls positive."""
    given = {"table": Source(pa.table({target: classes})), "target": target}
    found = Result(run("inspect", given, quiet=True))
    return str(found["positive"] or classes[1])


@dataclass(kw_only=True, repr=False, eq=False)
class _Classifier(ClassifierMixin, BaseEstimator):
    positive: object = None
    id: str | None = None
    drop: Names | None = None
    keep: Names | None = None
    group: str | None = None
    time: str | None = None
    missing: Names | None = None
    type: Mapping[str, str] | None = None
    threads: int | None = None
    random_state: Any = None

    def _train_options(self) -> dict[str, Any]:
        return dict(self.get_params())

    def fit(self, X: Any, y: Any) -> Self:
        """A table's columns are screened, as by `churnlab train`. An array's are all features."""
        table = _scikit.as_table(self, X, reset=True)
        classes, codes = np.unique(_scikit.check_labels(table, y), return_inverse=True)
        if len(classes) != 2:
            raise ValueError(
                f"Only binary classification is supported, and y has {len(classes)} class(es)."
            )
        options = self._train_options()
        options["seed"] = _scikit.seed_of(options.pop("random_state"))
        if not _scikit.has_names(X):
            options["keep"] = _scikit.column_names(table)
        self._columns = _scikit.column_names(table)
        texts = np.array([str(label).strip() for label in classes])
        name = getattr(y, "name", None)
        table, target = _scikit.with_target(
            table, name if name and isinstance(name, str) else "churn", texts[codes]
        )
        options["type"] = {**(options["type"] or {}), target: "category"}
        if options["positive"] is None:
            options["positive"] = _churn_class(target, texts)
        self.model_ = train(table, target=target, **options)
        self.classes_ = classes
        self._churn_is_last = self.model_.positive == texts[1]
        return self

    def predict_proba(self, X: Any) -> Any:
        check_is_fitted(self)
        # Where one of the two has no names, scikit-learn goes by position.
        table = _scikit.renamed(_scikit.as_table(self, X, reset=False), self._columns)
        scores = self.model_.score(table, reasons=0, threads=self.threads).scores
        risks = np.asarray(scores["churn_probability"])
        last = risks if self._churn_is_last else 1 - risks
        return np.column_stack([1 - last, last])

    def predict(self, X: Any) -> Any:
        likeliest = np.argmax(self.predict_proba(X), axis=1)
        return self.classes_[likeliest]

    def save(self, path: Path) -> None:
        """Writes the model file that `churnlab score` and `ChurnModel.load` read."""
        check_is_fitted(self)
        self.model_.save(path)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


@dataclass(kw_only=True, repr=False, eq=False)
class ChurnClassifier(_Classifier):
    """A calibrated churn model of a raw table: strings, dates and blanks need no encoding.

    The parameters are options of `churnlab train`, and None is each one's default; but as in
    scikit-learn, a `random_state` of None draws a new seed for each fit. Once fitted,
    `model_` is the ChurnModel, which also gives reasons and call lists.
    """

    classifier: str | None = None
    strategy: str | None = None
    generator: str | None = None
    scale: int | None = None
    steps: int | None = None


@dataclass(kw_only=True, repr=False, eq=False)
class MarkovBlanketClassifier(_Classifier):
    """Predicts from the target's Markov blanket in a Bayesian network; `blanket_` lists it.

    The parameters are options of `train(classifier="blanket")`.
    """

    structure: str | None = None
    preset: str | None = None
    test: str | None = None
    alpha: float | None = None
    prior: float | None = None
    bins: int | None = None

    def _train_options(self) -> dict[str, Any]:
        return {**self.get_params(), "classifier": "blanket"}

    @property
    def blanket_(self) -> list[str]:
        check_is_fitted(self)
        assert self.model_.summary is not None
        return list(self.model_.summary["columns_used"])
