"""The commands that repeat a run, and what they leave out."""

import re
import shlex
from dataclasses import asdict, dataclass
from itertools import takewhile
from pathlib import Path

from dani_model.data.resources import NAMES
from dani_model.data.source import Source
from dani_model.storage.files import WINDOWS
from dani_model.text import clean
from dani_model.training.run import Run
from dani_tui.strings import t
from dani_tui.strings.names import epoch_name


@dataclass(frozen=True)
class Recipe:
    commands: list[str]
    caveats: list[str]


def recipe(run: Run) -> Recipe:
    snapshot, source = run.snapshot, run.source
    corpus, settings = snapshot.corpus, snapshot.settings
    if not (corpus.bundled or source.data):
        return Recipe([], [t("Its examples did not come from a file, so no command repeats this run.")])
    files, renamed = _files(source)
    naming = [word for name in files["data"] for word in ("--data", name)] + ["--model", settings.model]
    held_out = {option: name for option in ("validation", "test") for name in files[option]}
    reading = {("data_language" if key == "language" else key): each for key, each in asdict(source.options).items()}
    chosen = settings.as_choices()  # defaults too, since another version of Dani may have others
    first, training = snapshot.plan.last_opening, naming
    if source.is_staged:
        chosen = {**(dict(first.changes) if source.parent else {}), **run.choices}
    if source.parent:
        data = ["--preferences", *files["data"]] if source.prefers else naming if source.data else ["--data", "bundled"]
        training = ["--from", *files["from"], *data]
    commands = [["train", *training, *_options({**held_out, **reading, **chosen, "model": None})]]
    later = (stage for stage in snapshot.plan.stages if stage.start > first.start)
    for stage in takewhile(lambda stage: not stage.taught, later):
        commands.append(["train", *naming, "--resume", "--epochs", str(stage.length // stage.steps_per_epoch)])

    needed = dict.fromkeys(name for names in files.values() for name in names if Path(name) not in NAMES)
    caveats = [t("Run them in a folder that holds {files}.", files=", ".join(needed))] * bool(needed)
    caveats += [
        t("Two of its files had one name, so call the {split} file {name}.", split=option, name=name)
        for option, name in renamed
    ]
    if corpus.taught:
        caveats.append(
            t("It was also taught the exchanges below. These commands leave that out, so the figures will differ.")
        )
    if run.diverged:
        caveats.append(t("Training diverges, and stops with an error. This page shows the last sound weights."))
    else:
        commands.append(["evaluate", *naming])
    if not (run.finished or run.diverged):
        caveats.append(
            t(
                "This page was made at {epoch}, before the end. The commands train to the end.",
                epoch=epoch_name(snapshot.epoch),
            )
        )
    return Recipe([" ".join(map(quoted, ["dani", *words])) for words in commands], caveats)


def quoted(word: str) -> str:
    """For sh, cmd and PowerShell alike where one spelling serves them all; otherwise for this system's shell."""
    if re.fullmatch(r"[\w./+-]+", word):
        return word
    if not re.search(r'["“”„$`\\%!]', word):
        return f'"{word}"'
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'" if WINDOWS else shlex.quote(word)


def _files(source: Source) -> tuple[dict[str, list[str]], list[tuple[str, str]]]:
    """Names without folders for each option's files, and the options with a file that had to be given another."""
    paths = {"data": source.data, "validation": [source.validation], "test": [source.test], "from": [source.parent]}
    owners: dict[str, Path] = {}
    names: dict[str, list[str]] = {option: [] for option in paths}
    renamed = []
    for option, files in paths.items():
        for path in filter(None, files):
            name = path.name if path.name.isprintable() else clean(path.name)
            while owners.setdefault(name, path) != path:
                name = f"{option}-{name}"
                renamed.append((option, name))
            mistakable = name.startswith(("-", "~")) or (Path(name) in NAMES and path not in NAMES)
            names[option].append(f"./{name}" if mistakable else name)
    return names, renamed


def _options(values: dict[str, object]) -> list[str]:
    pairs = ((f"--{name.replace('_', '-')}", str(value)) for name, value in values.items() if value is not None)
    return [word for pair in pairs for word in pair]
