"""Opening a published model, and changing what it reads unseen."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from weakref import WeakValueDictionary

from dani_model.inference.model import LanguageModel
from dani_model.inference.support import is_private
from dani_model.messages import DaniError, Note
from dani_model.pretrained import require_libraries
from dani_model.pretrained.offers import OFFERS, title
from dani_model.storage.files import typed_path
from dani_model.text import harmless
from dani_tui.actions.registry import action
from dani_tui.dialogs.form import Field, Form, Values
from dani_tui.dialogs.picker import Item, choice_among
from dani_tui.session.background import TaskQueue
from dani_tui.strings import say, t
from dani_tui.widgets.messages import ShowPage
from dani_tui.widgets.workspace import Workspace

type Loader = Callable[[], LanguageModel]
_open: WeakValueDictionary[tuple[Path, int], LanguageModel] = WeakValueDictionary()  # the Lab and Compare share them


def obtain(
    workspace: Workspace,
    name: str,
    then: Callable[[Loader], object],
    declined: Callable[[], object] = bool,
) -> None:
    """Once the model is on this computer, `then` gets the slow function that reads it."""
    require_libraries()

    def look() -> Callable[[], object]:
        from dani_model.pretrained import hub

        source = hub.source_of(path if (path := typed_path(name)).is_absolute() else name)
        return partial(found, source, hub.folder_of(source))

    def leave(problem: Note | None) -> None:
        if problem:
            workspace.session.complain(problem)
        declined()

    def found(source: str, folder: Path | None) -> None:
        if folder:
            then(partial(_read, folder, source))
        else:
            from dani_tui.dialogs.download import DownloadDialog

            workspace.open(DownloadDialog(source, workspace.post, partial(found, source), leave))

    TaskQueue(workspace.post, leave).run(look, workspace.attempt)  # the session's own may be busy with a long reply


def _read(folder: Path, source: str) -> LanguageModel:
    from dani_model.pretrained.hardware import use_cores
    from dani_model.pretrained.model import read_model

    use_cores(spare=1)  # for the screen
    key = folder, max((file.stat().st_mtime_ns for file in folder.glob("*.safetensors") if file.exists()), default=0)
    model = _open[key] = _open.get(key) or read_model(folder, source)
    return model


def items(workspace: Workspace) -> list[Item]:
    """For the choice of models."""
    use = partial(workspace.do, "pretrained")
    form = partial(
        Form,
        t("Open a published model"),
        t("Llama, Qwen2 or Qwen3, with safetensors weights. Each million weights takes 4 MB of memory."),
        [Field("name", t("name or folder"), placeholder="Qwen/Qwen3-0.6B")],
        lambda values: workspace.post(partial(use, values["name"])),
    )
    return [
        *(Item(title(offer.name), say(offer.about), partial(use, offer.name)) for offer in OFFERS),
        Item(t("Another published model…"), t("By its name, or from a folder."), lambda: workspace.open(form())),
    ]


@action("pretrained", Note("Open a published model"), "pretrained preentrenado")
def pretrained(workspace: Workspace, name: str) -> None:
    if name:
        workspace.send(ShowPage("lab"))
        obtain(workspace, name, workspace.session.worker.use)
    else:
        workspace.open(choice_among(t("Open a published model"), items(workspace), described=True))


@action("system", Note("See or edit the system prompt and the hidden tokens"), "system sistema")
def system(workspace: Workspace, text: str) -> None:
    """`/system You are a pirate.` needs no form."""
    session = workspace.session
    if model := session.status.bare:  # or the libraries behind these may be missing
        from dani_model.pretrained.model import PretrainedModel
        from dani_model.pretrained.template import Frame
    if not (model and isinstance(model, PretrainedModel)):
        raise DaniError("Only a published model has a system prompt of its own. Choose one.", remedy="model")
    model.require_chat()
    template = model.template

    def use(edited: PretrainedModel) -> None:
        if is_private(edited.template.system or ""):
            session.ask(edited.template.system or "")  # and so the support reply answers it
        elif (edited.template.system, edited.template.frame) != (template.system, template.frame):
            session.worker.use(lambda: edited)
            session.tell(Note("The model now reads that before each conversation. This one starts afresh."))

    if text:
        return use(model.with_system(text))
    labels = t("before the system"), t("before the question"), t("before a reply"), t("after a reply")
    hidden = zip(Frame._fields, labels, template.frame or template.own_frame, template.own_frame, strict=True)
    fields = [Field(name, label, _shown(now), meaning=_was(own)) for name, label, now, own in hidden]
    prompt = template.own_system if template.system is None else template.system
    fields.insert(1, Field("system", t("system prompt"), _shown(prompt), meaning=_was(template.own_system)))

    def submit(values: Values) -> None:
        frame = Frame(*(_typed(values[name]) for name in Frame._fields))
        use(model.with_template(template.edited(_typed(values["system"]), frame)))

    intro = t(
        "The model reads one long text: these pieces, with your messages and its replies between them. "
        "It learnt to expect them exactly. Change one and see. \\n is a line break."
    )
    return workspace.open(Form(t("What the model reads unseen"), intro, fields, submit, "system"))


def _was(text: str) -> str:
    return t("As published: {text}", text=_shown(text)[:300])


def _shown(text: str) -> str:
    """A form would drop a space at either end."""
    return re.sub("^ | $", "␣", harmless(text).replace("\n", "\\n"))


def _typed(text: str) -> str:
    return text.replace("\\n", "\n").replace("␣", " ")
