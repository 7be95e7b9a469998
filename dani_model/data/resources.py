"""The folder of bundled data, inside the package once installed and beside it in a checkout; and the user's."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
DATA = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent / "data"
STAGES_NAME = Path("stages")  # stands for the bundled data of the three stages
BUNDLED_NAME = Path("bundled")  # stands for the bundled corpus among a user's files, whose paths are absolute
NAMES = (BUNDLED_NAME, STAGES_NAME)


def home() -> Path:
    if chosen := os.environ.get("DANI_HOME"):
        return Path(os.path.realpath(os.path.expanduser(chosen)))  # noqa: PTH111 - Path's own raises for an unknown user
    from platformdirs import user_data_path

    return user_data_path("dani", appauthor=False)
