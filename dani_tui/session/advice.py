"""What a user should know about a corpus as soon as it is opened."""

from dani_model.data.conflicts import conflict_notes
from dani_model.messages import Note
from dani_model.storage.library import Library
from dani_model.training.run import Run
from dani_model.training.stages import last_part
from dani_tui.session.chat import Notice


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
    if run.snapshot.settings.model == "classic" and corpus.is_small_faq:
        offer = Note("With so few phrasings of each answer, the transformer copes better with rewording: Ctrl+N.")
        notices.append(Notice(offer, "warning", "network"))
    notices += [Notice(note, "warning", "conflicts") for note in conflict_notes(corpus)]
    notices += [Notice(note, "warning", "attach") for note in library.offers(corpus)]
    return notices
