"""The folder of bundled data: inside the package once installed, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
DATA = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent / "data"
BUNDLED_NAME = Path("bundled")  # stands for the bundled corpus among a user's files, whose paths are absolute
