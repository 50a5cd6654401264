"""A function for each job of the job table that has none of its own."""

import inspect
from collections.abc import Callable
from typing import Any

from . import _options
from ._job import run
from ._results import Report, Result
from ._tables import Layout, Source, exclusion_list


def _function(job: str) -> Callable[..., Result]:
    options = _options.OPTIONS[job]
    required = [o.parameter() for o in options.values() if o.required and not o.shell_only]
    signature = inspect.Signature(
        [*required, inspect.Parameter("options", inspect.Parameter.VAR_KEYWORD)]
    )

    def call(*args: Any, **keywords: Any) -> Result:
        given = signature.bind(*args, **keywords).arguments
        given |= given.pop("options", {})
        for name, value in given.items():
            if name == "exclude":
                given[name] = exclusion_list(value)
            elif options[name].kind == "table" and value is not None:
                given[name] = Source(value, "" if name == "table" else name)
        output = run(job, given)
        result = Report(output) if output.document else Result(output)
        for name, rows in output.take_tables().items():
            setattr(result, name, Layout().restore(rows))
        return result

    call.__name__ = call.__qualname__ = job.replace(" ", "_")
    call.__module__ = "churnlab"
    vars(call)["__signature__"] = signature
    return _options.takes_options(job)(call)


def functions() -> dict[str, Callable[..., Result]]:
    """By name. A job that takes a model is one of that model's methods."""
    return {
        job.replace(" ", "_"): _function(job)
        for job, options in _options.OPTIONS.items()
        if job not in _options.wrapped and "model" not in options
    }
