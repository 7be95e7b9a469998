"""Starting a conversation afresh, and changing its past to see what depended on it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise

from dani_model.inference.context import require_memory
from dani_model.inference.generation import Watch, score_reply
from dani_model.inference.support import is_private
from dani_model.messages import DaniError
from dani_model.tokenizers.roles import Conversation, Role
from dani_tui.session.chat import Fresh, ReplyEntry, SupportEntry
from dani_tui.session.replying import answered, most_doubted
from dani_tui.session.session import Session


def begin(session: Session, history: Conversation = ()) -> None:
    """A new conversation, in which these turns have been said. A model that reads one message needs none."""
    if not session.converses:
        return
    system = tuple(turn for turn in history if turn.role == Role.SYSTEM)

    def start() -> None:
        if system or session.chat.conversation or session.chat.history():
            session.chat.add(Fresh(system))

    session.replies.then(start)
    for asked, said in pairwise(history):
        if (asked.role, said.role) == (Role.USER, Role.ASSISTANT):
            session.score(asked.text, said.text, kind="given")


def turn_named(session: Session, number: int | None) -> ReplyEntry:
    """By its number in the conversation under way, from 1; or else the selected one."""
    turns = session.chat.conversation
    require_memory(session.model)
    if not turns:
        raise DaniError("This conversation has no turns yet. Say something first.")
    if number is None and session.chat.turn in turns:
        return session.chat.turn
    if number is None or not 1 <= number <= len(turns):
        raise DaniError("Pick a turn of this conversation, or give its number: 1 to {count}.", count=len(turns))
    return turns[number - 1]


def strike(session: Session, turn: ReplyEntry) -> None:
    """Or brings it back."""

    def start() -> None:
        turn.struck = not turn.struck
        session.chat.version += 1

    session.replies.then(start)
    session.replies.then(partial(_answer_on, session, turn))


def rewrite(session: Session, turn: ReplyEntry, question: str, text: str) -> None:
    """With a `text`, Dani is made to have said that. With none, it answers again."""
    if private := next(filter(is_private, (question, text)), None):
        return session.ask(private)  # and so the support reply answers it

    def start() -> None:
        turn.struck = False
        _answer_again(session, turn, question, text, session.streaming.watcher("reply"))

    session.replies.then(start)
    return session.replies.then(partial(_answer_on, session, turn))


def _answer_on(session: Session, changed: ReplyEntry) -> None:
    """Every later turn is answered again, each after the new reply to the one before."""
    turns, steps = session.chat.conversation, list[Callable[[], object]]()
    for turn in turns[turns.index(changed) + 1 :] if changed in turns else ():
        turn.was = None
        if not turn.struck:
            text, watch = turn.text if turn.kind == "given" else "", session.streaming.watcher("reply")
            steps.append(partial(_answer_again, session, turn, turn.reply.question, text, watch))
    session.replies.first(steps)


def _answer_again(session: Session, turn: ReplyEntry, question: str, text: str, watch: Watch) -> None:
    """By the weights and settings that first answered, so that nothing changes but the conversation."""
    if turn not in session.chat.conversation:
        return
    old, history, neural_only = turn.reply, session.chat.history(before=turn), session.neural_only
    model = old.model or session.model

    def work() -> ReplyEntry | SupportEntry:
        prompt = model.prompt(question, history)
        read, before = ([each.token for each in both.tokens] for both in (prompt, old.prompt))
        if read == before and question == old.question and not text and turn.kind == "reply":
            return replace(turn, reply=replace(old, history=history, prompt=prompt))  # the change is out of its sight
        if text:
            return ReplyEntry(score_reply(model, question, text, old.silenced, history), "given")
        sampling = old.sampling if old.ended else replace(old.sampling, max_tokens=len(old.tokens))
        return answered(model, question, history, sampling, neural_only, old.silenced, watch)

    def show(new: ReplyEntry | SupportEntry) -> None:
        if isinstance(new, SupportEntry):
            session.chat.add(new)
        elif not new.reply.stopped:
            turn.was = None if new.text == turn.text else turn.text
            turn.reply, turn.kind, turn.catalog = new.reply, new.kind, new.catalog
            turn.provenance, turn.familiarity = new.provenance, new.familiarity
            session.chat.version += 1
            if turn.was is not None:
                session.selection.select(turn, most_doubted(turn.reply))

    session.write(model, work, show)
