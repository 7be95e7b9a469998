"""The gesture for each kind of task."""

from dani_model.lessons.lesson import Step, Task
from dani_tui.screens.lessons import gestures, gpt_gestures
from dani_tui.widgets.pages import Pages

GESTURES: dict[str, type[gestures.Gesture]] = {
    "ask": gestures.Ask,
    "token": gestures.Token,
    "tab": gestures.Tab,
    "page": gestures.Page,
    "search": gestures.Search,
    "replay": gestures.Replay,
    "temperature": gestures.Temperature,
    "rival": gestures.Rival,
    "branch": gestures.Branch,
    "silence": gestures.Silence,
    "train": gestures.Train,
    "teach": gestures.Teach,
    "undo": gestures.Undo,
    "new": gpt_gestures.New,
    "strike": gpt_gestures.Strike,
    "cut": gpt_gestures.Cut,
    "copier": gpt_gestures.Copier,
    "copying": gpt_gestures.Copying,
    "fine_tune": gpt_gestures.FineTune,
    "prefer": gpt_gestures.Prefer,
    "pretrained": gpt_gestures.Pretrained,
}


def gesture_for(pages: Pages, task: Task, step: Step) -> gestures.Gesture:
    return GESTURES[task.kind](pages, task, step)
