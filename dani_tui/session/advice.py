"""What a user should know about a corpus as soon as it is opened, and about a conversation as it goes."""

from dani_model.data.conflicts import conflict_notes
from dani_model.inference.context import is_follow_up, why_one_turn
from dani_model.inference.model import LanguageModel
from dani_model.messages import Note
from dani_model.storage.library import Library
from dani_model.training.run import Run
from dani_model.training.stages import last_part
from dani_tui.session.chat import ChatLog, Notice, ReplyEntry

TIP_AFTER = 5  # turns, as many as the suggestions take to ask for the name


def advice(library: Library, run: Run) -> list[Notice]:
    corpus = last_part(run.snapshot)
    if corpus.bundled or run.source.is_stages or library.root:  # a library kept apart is a lesson's, or a twin's
        return []
    opened = Note("Using {name}: {count:,} examples to learn from.", name=corpus.name, count=len(corpus.alone.train))
    notices = [Notice(note) for note in (opened, *corpus.notes, *corpus.limits)]
    if corpus.is_text:
        notices.append(Notice(Note("This is plain text, so Dani continues whatever you type.")))
        notices.append(
            Notice(Note("It draws each token at random, by its probability. Ctrl+G changes that."), action="sampling")
        )
    if not run.snapshot.template.remembers and corpus.has_turns:
        notices.append(Notice(why_one_turn(run.snapshot), "warning", "network"))
    elif run.snapshot.settings.model == "classic" and corpus.is_small_faq:
        offer = Note("With so few phrasings of each answer, the transformer copes better with rewording: Ctrl+N.")
        notices.append(Notice(offer, "warning", "network"))
    notices += [Notice(note, "warning", "conflicts") for note in conflict_notes(corpus)]
    notices += [Notice(note, "warning", "attach") for note in library.offers(corpus)]
    return notices


def conversation_tip(chat: ChatLog, model: LanguageModel, turn: ReplyEntry) -> Notice | None:
    if turn.kind != "reply" or model.continues:
        return None
    if not model.remembers:
        return Notice(why_one_turn(model), action="network") if is_follow_up(turn.reply.question) else None
    if len(chat.conversation) != TIP_AFTER:
        return None
    return Notice(Note("Now make it forget: /strike 1 strikes out turn 1."), action="strike 1")
