from collections.abc import Callable, Sequence
from typing import Any

version: str
jobs: dict[str, tuple[str, list[tuple[str, str, str, str, str, bool, bool]]]]

class ChurnModel:
    @staticmethod
    def load(path: bytes) -> ChurnModel: ...
    def save(self, path: bytes) -> None: ...
    @property
    def positive(self) -> str: ...

class Synthesizer:
    @property
    def holds_rows(self) -> bool: ...
    @staticmethod
    def load(path: bytes) -> Synthesizer: ...
    def save(self, path: bytes) -> None: ...

class LifetimeModel:
    @staticmethod
    def load(path: bytes) -> LifetimeModel: ...
    def save(self, path: bytes) -> None: ...

class BayesianNetwork:
    @staticmethod
    def load(path: bytes, encoding: str) -> BayesianNetwork: ...
    def save(self, path: bytes) -> None: ...

class Rows:
    as_written: set[str]
    names: list[str]
    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...

class Output:
    json: str
    text: str
    document: str
    model: Any
    def take_tables(self) -> dict[str, Rows]: ...

class Call:
    notes: list[str]
    warnings: list[str]
    def __init__(
        self,
        job: str,
        words: dict[str, list[bytes]],
        tables: dict[str, Any],
        model: ChurnModel | Synthesizer | BayesianNetwork | LifetimeModel | None,
        factories: dict[str, Callable[..., Any]],
        piece: int | None,
        lifetimes: LifetimeModel | None,
    ) -> None: ...
    def run(self) -> Output: ...

def heading_name(heading: str) -> str: ...
def write_file(path: bytes, text: str) -> None: ...
def run_command(words: Sequence[bytes], factories: dict[str, Callable[..., Any]]) -> int: ...
