"""Each job's options. The library holds their defaults and checks their values."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from difflib import get_close_matches
from typing import Any, Literal, TypedDict

Names = str | Sequence[str]


class Everywhere(TypedDict, total=False):
    seed: int
    threads: int


class Notation(TypedDict, total=False):
    decimal: Literal[".", ","]
    date_order: Literal["dmy", "mdy", "ymd"]
    missing: Names


class Reading(Everywhere, Notation, total=False):
    sheet: str
    encoding: str
    delimiter: str
    header_row: int
    query: str
    type: Mapping[str, Literal["number", "category", "date"]]


class Dated(TypedDict, total=False):
    as_of: str | date


class Screening(Reading, Dated, total=False):
    target: str
    positive: object
    id: str
    drop: Names
    keep: Names
    personal: Names
    group: str
    time: str
    weight: str


class Structure(TypedDict, total=False):
    preset: str
    structure: str
    bins: int
    test: Literal["g2", "pearson"]
    alpha: float
    max_conditions: int
    network_score: Literal["bdeu", "bic"]
    prior: float
    require: Sequence[tuple[str, str]]
    forbid: Sequence[tuple[str, str]]


class Fitting(TypedDict, total=False):
    steps: int
    batch: int
    layers: Sequence[int]
    device: Literal["auto", "cpu", "cuda"]


class Money(TypedDict, total=False):
    value: str | float
    cost: float
    save_rate: float
    months: int


class Reasons(TypedDict, total=False):
    reasons: int
    hide_reason: Names


class Campaign(Money, Reasons, total=False):
    top: int
    control: float
    carry: Names


class Synthesis(Screening, Fitting, total=False):
    generator: str


class Modelling(Synthesis, Structure, total=False):
    classifier: str
    strategy: str
    scale: int


class Training(Modelling, total=False):
    stayer_weight: float


class Analyzing(Modelling, Campaign, total=False):
    bootstrap: int
    score_sheet: str


class Scoring(Reading, Campaign, Dated, total=False):
    pass


class BatchScoring(Notation, Reasons, Dated, total=False):
    pass


class Evaluating(Reading, Money, Dated, total=False):
    by: Names


class Sampling(Everywhere, total=False):
    where: Mapping[str, object]
    sampling_steps: int
    device: Literal["auto", "cpu", "cuda"]


class Auditing(Screening, total=False):
    synthetic_plain: bool


class Studying(Screening, Fitting, Structure, total=False):
    generators: Names
    strategies: Names
    scales: Sequence[int]
    repeats: int
    train_rows: int
    paper: bool


class NetworkLearning(Screening, Structure, total=False):
    bootstrap: int


def check(options: Mapping[str, Any], known: type) -> None:
    names = sorted(known.__annotations__)
    if unknown := sorted(set(options) - set(names)):
        near = "".join(
            f" Did you mean {name!r}?" for name in get_close_matches(unknown[0], names, 1)
        )
        raise TypeError(
            f"There is no option {unknown[0]!r} here.{near} There are: {', '.join(names)}."
        )


def to_words(options: Mapping[str, Any]) -> list[str]:
    """The command line's words. None leaves an option at its default."""
    words = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is None:
            continue
        if name in ("paper", "synthetic_plain"):
            words += [flag] if value else []
        elif name in ("require", "forbid"):
            for start, end in value:
                words += _pair(flag, start) + [str(end)]
        elif isinstance(value, Mapping):
            for key, item in value.items():
                words += _pair(flag, f"{key}={'' if item is None else item}")
        elif isinstance(value, Iterable) and not isinstance(value, str):
            for item in value:
                words += _pair(flag, item)
        else:
            words += _pair(flag, value)
    return words


def _pair(flag: str, value: object) -> list[str]:
    # Joined, a value that starts with a dash cannot pass for a flag.
    return [f"{flag}={value}"] if str(value) else [flag, ""]
