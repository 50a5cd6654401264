"""The jobs that judge a table."""

from typing import Any, Unpack

from . import _core, _options
from ._factories import name_classifiers
from ._job import run
from ._model import ChurnModel, restore_calls, restore_scores
from ._results import Report, Result
from ._tables import Source, Table, exclusion_list


class Analysis(Report):
    """Also has the `model`, and the tables `scores`, `synthetic` and, with `score`, `calls`.

    `synthetic` is None if the copy failed its audit for privacy.
    """

    def __init__(
        self, outcome: _core.Outcome, scores: Table, synthetic: Table | None, calls: Table | None
    ) -> None:
        super().__init__(outcome)
        self.model = ChurnModel(outcome.model)
        self.scores = scores
        self.synthetic = synthetic
        self.calls = calls


def inspect(table: Table, **options: Unpack[_options.Screening]) -> Result:
    """How the table is read, and which columns and rows to distrust."""
    _options.check(options, _options.Screening)
    source = Source(table)
    return Result(run(["inspect", source.word], source.training_options(options), source))


def analyze(
    table: Table,
    *,
    score: Table | None = None,
    exclude: Any = None,
    **options: Unpack[_options.Analyzing],
) -> Analysis:
    """The whole job. `score` is a table of today's customers, from which to make a call list."""
    _options.check(options, _options.Analyzing)
    source, excluded = Source(table), exclusion_list(exclude)
    current = None if score is None else Source(score, "current")
    others = {"score": current and current.word, "exclude": excluded and excluded.word}
    outcome = run(
        ["analyze", source.word],
        source.training_options(options) | others,
        source,
        current,
        excluded,
    )
    withheld = Result(outcome)["synthetic"]["withheld"]
    return Analysis(
        outcome,
        restore_scores(outcome.take("scores"), source, table),
        None if withheld else source.layout_for_copies().restore(outcome.take("synthetic")),
        restore_calls(outcome.take("calls"), current) if current else None,
    )


def study(table: Table, *, classifiers: Any = None, **options: Unpack[_options.Studying]) -> Report:
    """Whether synthetic rows give a better model.

    `classifiers` lists names, "catboost" among them, and scikit-learn classifiers. It may also be a
    mapping, to name those. They get one-hot, scaled and filled columns, unless they read strings,
    or are a pipeline that starts with a ColumnTransformer.
    """
    _options.check(options, _options.Studying)
    source = Source(table)
    names, factories = name_classifiers(classifiers)
    given = source.training_options(options) | {"classifiers": names}
    return Report(run(["study", source.word], given, source, factories=factories))


def audit(
    train: Table, holdout: Table, synthetic: Table, **options: Unpack[_options.Auditing]
) -> Report:
    """The fidelity and privacy of any tool's `synthetic` table, which was learnt from `train`."""
    _options.check(options, _options.Auditing)
    sources = {
        "train": Source(train, "training"),
        "holdout": Source(holdout, "holdout"),
        "synthetic": Source(synthetic, "synthetic"),
    }
    words = {name: source.word for name, source in sources.items()}
    return Report(
        run(
            ["synth", "audit"],
            sources["train"].training_options(options) | words,
            *sources.values(),
        )
    )
