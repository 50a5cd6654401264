"""What a job found."""

import html
import json
import os
from collections.abc import Iterator, Mapping
from typing import Any

from . import _core
from ._tables import Path


class Result(Mapping[str, Any]):
    """The command's JSON document, as a mapping. It prints as the command does."""

    def __init__(self, output: _core.Output) -> None:
        self._document: dict[str, Any] = json.loads(output.json)
        self._text = output.text

    def __getitem__(self, key: str) -> Any:
        return self._document[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._document)

    def __len__(self) -> int:
        return len(self._document)

    def __repr__(self) -> str:
        return self._text.rstrip()


class Report(Result):
    """A result with a page, `html`, which a notebook shows."""

    def __init__(self, output: _core.Output) -> None:
        super().__init__(output)
        self.html = output.document

    def save_html(self, path: Path) -> None:
        _core.write_file(os.fsencode(path), self.html)

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles out of the notebook's.
        return (
            f'<iframe title="churnlab report" sandbox="allow-scripts" '
            f'srcdoc="{html.escape(self.html)}" style="width:100%;height:720px;border:0"></iframe>'
        )
