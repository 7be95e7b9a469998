"""How an assistant is made: pre-training, fine-tuning and preferences."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from dani_model.data.readers import SUFFIXES
from dani_model.data.resources import STAGES_NAME
from dani_model.inference.chat import suggestions
from dani_model.inference.support import support_for
from dani_model.messages import DaniError, Note
from dani_model.settings import RULES, Choices
from dani_model.storage.files import typed_path
from dani_model.storage.library import Library, library_for
from dani_model.training.stage_presets import MIX
from dani_model.training.stages import require_gpt
from dani_tui.actions.files import open_library
from dani_tui.actions.registry import action
from dani_tui.dialogs.files import file_picker
from dani_tui.dialogs.form import Field, Form
from dani_tui.dialogs.settings import choices_from
from dani_tui.session.chat import Choice, ReplyEntry
from dani_tui.strings import number, say, t
from dani_tui.strings.names import name
from dani_tui.widgets.messages import ShowPage
from dani_tui.widgets.workspace import Workspace


@action("stages", Note("Build an assistant: pre-train, fine-tune and prefer"), "stages etapas")
def stages(workspace: Workspace, _: str) -> None:
    open_library(workspace, library_for(STAGES_NAME))


@action("fine_tune", Note("Fine-tune this GPT on a file of yours"), "fine-tune ajustar")
def fine_tune(workspace: Workspace, typed: str) -> None:
    def ask_mix(file: Path) -> None:
        intro = t("A new model goes on from this one, with the same tokens. This one is kept.")
        workspace.open(_mix_form(intro, MIX, partial(_go_on, workspace, {"data": file})))

    session = workspace.session
    if workspace.in_lesson and not typed:
        from dani_model.lessons.library import RecipeLibrary

        if isinstance(library := session.status.library, RecipeLibrary):  # the lesson has questions of its own
            return session.worker.open(library.fine_tuning(), session.run.choices)
    return _with_file(workspace, typed, t("Questions and answers, or conversations, to fine-tune on"), ask_mix)


@action("preferences", Note("Tune this GPT on a file of preferences"), "preferences preferencias")
def preferences(workspace: Workspace, typed: str) -> None:
    title = t("Prompts, each with a chosen and a rejected reply.")
    _with_file(workspace, typed, title.rstrip("."), lambda file: _go_on(workspace, {"preferences": file}, {}))


@action("mix", Note("Fine-tune again, with more or less old text mixed in"), "mix mezcla")
def mix(workspace: Workspace, share: str) -> None:
    session = workspace.session
    run = session.run
    if not run.source.is_staged:
        raise DaniError("This model has had only one stage. Build one that has three.", remedy="stages")

    def again(choices: Choices) -> None:
        session.worker.open(session.status.library, {**run.choices, **choices})

    if share:
        again(choices_from({"mix": share}))
    else:
        intro = t("The last stages start again. The present run is kept, and can be restored.")
        workspace.open(_mix_form(intro, run.choices.get("mix", MIX), again))


@action("choose", Note("Choose the better of two replies"), "choose elegir", "ctrl+y")
def choose(workspace: Workspace, question: str) -> None:
    """By default for the question just asked, or else for a new one."""
    session = workspace.session
    run, entries = session.run, session.chat.with_this_model
    asked = [each.replies[0].question for each in entries if isinstance(each, Choice)]
    last = next((each for each in reversed(entries) if isinstance(each, Choice | ReplyEntry)), None)
    ideas = suggestions(run.snapshot.corpus)
    question = question or (last.reply.question if isinstance(last, ReplyEntry) else ideas[len(asked) % len(ideas)])
    workspace.send(ShowPage("lab"))
    if support_for(question):
        session.ask(question)
    else:
        session.choosing.offer(run, question)
        session.warn_if_taken_alone(question)


@action("pick", Note("Prefer the first or the second of the two replies"), "pick preferir")
def pick(workspace: Workspace, place: str) -> None:
    if place not in ("1", "2"):
        raise DaniError("{name} must be one of: {words}.", name=place[:30] or t("Your reply"), words="1, 2")
    session = workspace.session
    session.choosing.pick(session.run, int(place) - 1, session.teach)


def _with_file(workspace: Workspace, typed: str, title: str, use: Callable[[Path], None]) -> None:
    require_gpt(workspace.session.run.snapshot.settings)
    if workspace.in_lesson:
        raise DaniError("A lesson has its own model. Leave the lesson to open yours.")
    use(typed_path(typed)) if typed else workspace.open(file_picker(use, SUFFIXES, title))


def _mix_form(intro: str, share: float, submit: Callable[[Choices], object]) -> Form:
    meaning = f"{say(RULES['mix'].meaning)} {t('With 0, see what it forgets.')}"
    fields = [Field("mix", name("mix"), number(float(share), "g"), "", meaning)]
    return Form(t("Fine-tune"), intro, fields, lambda values: submit(choices_from(values)))


def _go_on(workspace: Workspace, files: dict[str, Path], choices: Choices) -> None:
    def library_from(parent: Path) -> Library:
        return library_for(files.get("data"), parent=parent, preferences=files.get("preferences"))

    workspace.session.worker.go_on(library_from, choices)
    workspace.send(ShowPage("lab"))
