"""The `churnlab` command, with CatBoost among the classifiers of `study`."""

import os
import sys

from . import _core
from ._factories import installed_factories


def main() -> int:
    return _core.run_command([os.fsencode(word) for word in sys.argv[1:]], installed_factories())


if __name__ == "__main__":
    sys.exit(main())
