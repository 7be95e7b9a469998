"""The example in docs/lessons.md."""

import re
from pathlib import Path

MANUAL = (Path(__file__).parents[1] / "docs/lessons.md").read_text("utf-8")
BLOCKS = dict(re.findall(r"```(\w+)\n(.*?)```", MANUAL, re.DOTALL))


def write_example(folder, old="", new=""):
    """With one piece of it changed, if given."""
    assert old in BLOCKS["toml"]
    (folder / "water.csv").write_text(BLOCKS["csv"], encoding="utf-8")
    (folder / "water.toml").write_text(BLOCKS["toml"].replace(old, new, 1), encoding="utf-8")
    return folder / "water.toml"
