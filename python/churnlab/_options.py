"""Each job's options, from the library's job table, which holds their defaults and checks them."""

import functools
import inspect
import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple, TypeVar, cast

from . import _core

Function = TypeVar("Function", bound=Callable[..., Any])
Names = str | Sequence[str]

_ANNOTATIONS: dict[str, Any] = {
    "flag": bool,
    "whole": int,
    "number": float,
    "text": str,
    "texts": Names,
    "wholes": Sequence[int],
    "pairs": Mapping[str, object],
    "arcs": Sequence[tuple[str, str]],
}


class Option(NamedTuple):
    name: str
    kind: str
    placeholder: str
    help: str
    default: str
    required: bool
    shell_only: bool

    def parameter(self) -> inspect.Parameter:
        name, kind = self.name.replace("-", "_"), _ANNOTATIONS.get(self.kind, Any)
        if self.required:
            return inspect.Parameter(name, inspect.Parameter.POSITIONAL_OR_KEYWORD, annotation=kind)
        return inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind | None
        )

    def described(self) -> str:
        choices = self.placeholder.removesuffix(",...").replace("|", ", ")
        notes = [self.help, choices.islower() and f"Choices: {choices}"]
        return ". ".join(
            note for note in [*notes, self.default and f"Default: {self.default}"] if note
        )

    def words(self, value: Any) -> list[bytes]:
        """The value as the library takes it."""
        if self.kind == "flag":
            value = [""] if value else []
        elif self.kind == "arcs":
            value = [column for start, end in value for column in (start, end)]
        elif isinstance(value, Mapping):
            value = [f"{key}={'' if item is None else item}" for key, item in value.items()]
        elif isinstance(value, str) or not isinstance(value, Iterable):
            value = [value]
        return [os.fsencode(str(item)) for item in value]


# By job, and then by keyword.
OPTIONS = {
    job: {fields[0].replace("-", "_"): Option(*fields) for fields in options}
    for job, (_, options) in _core.jobs.items()
}
# The jobs that have a function or a method of their own.
wrapped: set[str] = set()


def takes_options(
    job: str, only: Collection[str] = (), without: Collection[str] = ()
) -> Callable[[Function], Function]:
    """Puts the job's options in place of a function's `**options`, and in its docstring."""
    wrapped.add(job)
    options = {
        name: option
        for name, option in OPTIONS[job].items()
        if not (option.shell_only or option.required or name in without)
        and name in (only or [name])
    }

    def decorate(function: Function) -> Function:
        signature = inspect.signature(function)
        parameters = dict(list(signature.parameters.items())[:-1])
        parameters |= {
            n: option.parameter() for n, option in options.items() if n not in parameters
        }

        @functools.wraps(function)
        def checked(*args: Any, **keywords: Any) -> Any:
            for name in sorted(keywords.keys() - parameters.keys()):
                near = "".join(f" Did you mean {n!r}?" for n in get_close_matches(name, options, 1))
                known = ", ".join(sorted(options))
                raise TypeError(f"There is no option {name!r} here.{near} There are: {known}.")
            return function(*args, **keywords)

        vars(checked)["__signature__"] = signature.replace(parameters=list(parameters.values()))
        lines = [f"    {name}: {option.described()}." for name, option in options.items()]
        summary = inspect.cleandoc(function.__doc__ or _core.jobs[job][0] + ".")
        checked.__doc__ = "\n".join([summary, "", "Options (None means the default):", *lines])
        return cast(Function, checked)

    return decorate
