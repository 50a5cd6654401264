"""Runs one of the library's jobs on tables and models in memory."""

import logging
import sys
import warnings
from collections.abc import Callable, Mapping
from typing import Any

from . import _core, _options
from ._tables import Source, several_sources

logger = logging.getLogger("churnlab")
Model = _core.ChurnModel | _core.Synthesizer | _core.BayesianNetwork | _core.LifetimeModel


class ChurnlabWarning(UserWarning):
    """Something in the table that may make a result misleading."""


def run(
    job: str,
    options: Mapping[str, Any],
    *,
    model: Model | None = None,
    factories: dict[str, Callable[..., Any]] | None = None,
    piece: int | None = None,
    quiet: bool = False,
) -> _core.Output:
    """A table among the options is a Source. `piece` is where these rows start in a larger one."""
    words = {}
    tables: dict[str, Any] = {}
    # A LifetimeModel may be the value.
    lifetimes = getattr(options.get("value"), "_model", None)
    for name, value in _with_measured_rate(options).items():
        if value is None or (name == "value" and lifetimes is not None):
            continue
        option = _options.OPTIONS[job][name]
        if option.kind == "table" and not isinstance(value, Source):
            value = Source(value, name)
        if option.kind == "tables" or isinstance(value, Source):
            sources = [value] if isinstance(value, Source) else several_sources(value)
            tables |= {one.word: one.batches for one in sources if one.batches is not None}
            value = [one.word for one in sources]
        words[option.name] = option.words(value)
    call = _core.Call(job, words, tables, model, factories or {}, piece, lifetimes)
    try:
        return call.run()
    finally:
        if not quiet:
            for note in call.notes:
                logger.info("%s", note)
            for warning in call.warnings:
                warnings.warn(warning, ChurnlabWarning, stacklevel=_depth_in_package())


def _with_measured_rate(options: Mapping[str, Any]) -> Mapping[str, Any]:
    """The result of `campaign_measure` may be the save rate."""
    result = options.get("save_rate")
    if not isinstance(result, Mapping):
        return options
    arms = result.get("arms", [])
    if len(arms) != 1 or arms[0]["verdict"] != "helped":
        raise ValueError("save_rate= takes a share, or the result for one offer that helped.")
    return {**options, "save_rate": arms[0]["save_rate"]["value"], "measured": True}


def _depth_in_package() -> int:
    depth = 1
    while sys._getframe(depth).f_globals.get("__package__") == __package__:
        depth += 1
    return depth
