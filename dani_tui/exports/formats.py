"""Each format is a function from a run or a chat to text, and the file's ending chooses one."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from dani_model.messages import DaniError
from dani_model.training.run import Run
from dani_tui.exports.transcript import Said

type Kind = Literal["page", "loss", "chat", "screen"]
KINDS: dict[str, Kind] = {".html": "page", ".htm": "page", ".csv": "loss", ".md": "chat", ".svg": "screen"}


def kind_of(path: Path) -> Kind:
    if path.suffix.lower() not in KINDS:
        raise DaniError(
            "End the name in .html for the page, .csv for the loss, .md for the chat or .svg for the screen."
        )
    return KINDS[path.suffix.lower()]


def exported(kind: Literal["page", "loss", "chat"], run: Run, chat: Sequence[Said]) -> str:
    """The page takes as long as the report in it. The screen is `screen.screen_svg`."""
    from dani_model.evaluation import report
    from dani_tui.exports.loss import loss_csv
    from dani_tui.exports.markdown import chat_markdown
    from dani_tui.exports.page import page_html

    if kind == "page":
        return page_html(run, report(run), chat)
    return loss_csv(run) if kind == "loss" else chat_markdown(chat)
