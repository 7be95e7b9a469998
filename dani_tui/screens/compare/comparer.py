"""Which comparison is under way, if any."""

from functools import partial

from dani_model.messages import DaniError, Note
from dani_model.pretrained.offers import BASE, TUNED
from dani_model.storage.twins import Change
from dani_model.tokenizers.roles import Conversation
from dani_tui.actions.published import Loader, obtain
from dani_tui.screens.compare.comparison import Comparison
from dani_tui.screens.compare.model_pair import ModelPair
from dani_tui.screens.compare.published import PublishedPair
from dani_tui.screens.compare.stages import StageComparison
from dani_tui.screens.compare.twin_form import twin_form
from dani_tui.session.networks import network_named
from dani_tui.widgets.workspace import Workspace


class Comparer:
    def __init__(self, workspace: Workspace) -> None:
        self.comparison: Comparison | None = None
        self.published: PublishedPair | None = None  # the other kind of comparison
        self.stages: StageComparison | None = None  # and one model with itself
        self.offering = True  # the list of comparisons is in sight
        self.news: Note | None = None  # why the last comparison ended by itself
        self._workspace = workspace

    def follow_lab(self) -> None:
        if self.stages and not (self.stages.session is self._workspace.session and self.stages.holds):
            self.end()
        if self.published and self.published.session is not self._workspace.session:
            self.end()
        if self.published:
            self.published.follow_lab()
        if self.comparison is None:
            return
        pair = self.comparison.pair
        if not pair.follow(self._workspace.session):
            self.end(Note("The Lab has other data now, so the last comparison has ended."))
        elif pair.problem and pair.runs is None:
            self.end(pair.problem)

    def end(self, news: Note | None = None) -> None:
        if self.comparison:
            self.comparison.pair.stop()
        if self.published:
            self.published.stop()
        if self.stages:
            self.stages.stop()
        self.comparison, self.published, self.stages, self.offering, self.news = None, None, None, True, news

    def start_stages(self) -> StageComparison:
        stages = self.stages or StageComparison(self._workspace.session)
        if not self.stages:
            self.end()
        self.stages, self.offering = stages, False
        return stages

    def start_published(self, base: bool) -> None:
        """The published model in the Lab, or else the first on offer, against Dani's GPT; or base against tuned."""
        workspace, bare = self._workspace, self._workspace.session.status.bare

        def begin(*loaders: Loader | None) -> None:
            self.end()
            self.published, self.offering = PublishedPair(workspace.session, *loaders), False

        if base:
            obtain(workspace, BASE, lambda first: obtain(workspace, TUNED, partial(begin, first)))
        elif bare:
            begin(None, lambda: bare)
        else:
            obtain(workspace, TUNED, partial(begin, None))

    def start(self, against: Change | str) -> Comparison:
        """Twins, or the Lab's model and a network. What is refused leaves the present comparison alone."""
        session, comparison = self._workspace.session, self.comparison
        if against == session.run.snapshot.settings.model:
            raise DaniError("That is the network in the Lab. Name another, or train a twin.")
        if comparison is None or comparison.pair.network != against:
            question = comparison.question if comparison else None
            comparison = Comparison(ModelPair(session, against), session.post)
            comparison.question = question
            self.end()
        self.comparison, self.offering = comparison, False
        return comparison

    def ask_change(self, first: str) -> None:
        self._workspace.open(twin_form(self._workspace.session.run.snapshot.settings, self.start, first))

    def ask(self, question: str, history: Conversation | None = None) -> None:
        """In the comparison under way; failing that, in one with the next network."""
        if other := self.published or self.stages:
            self.offering = False
            other.ask(question)
            return
        comparison = self.comparison or self.start(
            network_named("", self._workspace.session.run.snapshot.settings.model)
        )
        self.offering = False
        if question:
            comparison.ask(question, history)

    def toggle_pause(self) -> None:
        if self.comparison is None or not self.comparison.pair.unfinished:
            raise DaniError("Nothing is being trained for a comparison.")
        self.comparison.pair.pause(not self.comparison.pair.paused)
