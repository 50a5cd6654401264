"""The signatures that releases have had. A parameter with a default may be added to one."""

import inspect
from pathlib import Path

import churnlab
import churnlab.spark

LISTED = Path(__file__).parents[1] / "released/python.txt"


def describe(function):
    """One word for each parameter, and for each option that it takes as a keyword."""
    words = []
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        word = parameter.name
        if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
            word = f"{place}:{word}"
        if parameter.default is not parameter.empty:
            word += f"={parameter.default!r}"
        words.append(word)
    return set(words)


def is_ours(thing):
    return str(getattr(thing, "__module__", "")).startswith("churnlab")


def signatures():
    public = {name: getattr(churnlab, name) for name in churnlab.__all__}
    public |= {f"spark.{name}": getattr(churnlab.spark, name) for name in churnlab.spark.__all__}
    found = {}
    for name, thing in public.items():
        found[name] = describe(thing) if inspect.isfunction(thing) else set()
        if not inspect.isclass(thing):
            continue
        for key, member in inspect.getmembers(thing):
            if isinstance(member, property) and is_ours(member.fget) and key[0] != "_":
                found[f"{name}.{key}"] = set()
            elif is_ours(member) and inspect.isroutine(member) and key[0] != "_":
                found[f"{name}.{key}"] = describe(member)
        # The others' constructors are private.
        if hasattr(thing, "fit"):
            found[name] = describe(thing)
    return found


def test_every_released_signature_holds():
    lines = [line.split() for line in LISTED.read_text().splitlines()]
    assert signatures() == {name: set(words) for name, *words in lines}
