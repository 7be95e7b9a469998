"""One conversation as it is being written: who is typing, and what has been said."""

from dani_model.data.generators import habits, lexicon
from dani_model.data.generators.draws import Draws
from dani_model.data.generators.knowledge import Topic, contracted, topics_by_reply
from dani_model.data.generators.wordings import parts, word

type Slots = dict[str, str]


class Dialogue:
    def __init__(self, draws: Draws, split: str, *, tidy: bool = False, new_wordings: bool = True) -> None:
        self.draws = draws
        self.split = split
        self.wordings = split if new_wordings else "train"
        self.habits = habits.Habits() if tidy else habits.Habits.drawn(draws)
        self.turns: list[tuple[str, str]] = []
        self.told: dict[str, Slots] = {}  # what the user has said of themselves
        self.topic: Topic | None = None  # what a follow-up would refer to

    def wording(self, patterns: str) -> str:
        return word(self.draws, patterns, self.wordings)

    def name(self) -> str:
        """As this user spells it, so that a reply copies it and adds only its capital."""
        name = lexicon.name(self.draws, self.split)
        if self.split == "train" and self.draws.chance(0.5):
            name = lexicon.lookalike(self.draws, "names").capitalize()
        if self.split == "train" and self.draws.chance(0.04):
            name += " " + lexicon.name(self.draws, self.split)
        return self.habits.spelt(name)

    def say(self, wording: str, reply: str, slots: Slots | None = None, *, fillers: float = 0.3) -> None:
        self.add(self.typed(wording, slots, fillers=fillers), reply)

    def typed(self, wording: str, slots: Slots | None, *, fillers: float) -> str:
        """The wording in this user's own way, with an opener in the share `fillers` of messages."""
        draws, around = self.draws, parts("conversations/habits")
        asks = wording.endswith("?")
        if self.split == "train" and slots and draws.chance(0.1):
            wording = habits.with_word_replaced(draws, wording, lexicon.common_word(draws, "train"))
        if draws.chance(fillers):
            opener = word(draws, around["openers"])
            inside = opener.split()[-1] == "y" and wording.startswith("¿")
            wording = f"{opener[:-1]}¿y {wording[1:].removeprefix('y ')}" if inside else f"{opener} {wording}"
        if draws.chance(fillers / 3):
            closer = word(draws, around["after_questions" if asks else "after_statements"])
            wording = f"{wording[:-1]}, {closer}?" if asks else f"{wording.rstrip('.')}, {closer}"
        if self.habits.chat_spelling:
            wording = habits.in_chat_spelling(wording)
        if draws.chance(self.habits.slips):
            wording = habits.misspelt(draws, wording)
        question = contracted(wording.format_map(slots)) if slots else wording
        if question[-1].isalnum() and draws.chance(0.1 if self.habits.dropped_marks else 0.4):
            question += draws.pick("....!")
        return self.habits.typed(question)

    def join_last_two(self) -> None:
        """Makes one message of them, with both replies."""
        (first, its_reply), (second, reply) = self.turns[-2:]
        joint = ", " if first[-1].isalnum() and "," not in self.habits.dropped_marks else " "
        self.turns[-2:] = [(first + joint + second, f"{its_reply} {reply}")]

    def add(self, question: str, reply: str) -> None:
        self.turns.append((question, reply))
        self.topic = topics_by_reply().get(reply)
