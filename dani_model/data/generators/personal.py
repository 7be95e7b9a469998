"""Turns about the user: telling Dani something, correcting it, and asking for it back."""

from typing import Any

from dani_model.data.generators import lexicon
from dani_model.data.generators.dialogue import Dialogue, Slots
from dani_model.data.generators.habits import capitalised
from dani_model.data.generators.wordings import listed, parts

DETAILS = ("age", "town", "pet", "pet_name", "likes", "age", "town", "likes", "relative")  # the usual ones twice
ANYTHING = ("name", "name", "name", *DETAILS)


def tell(dialogue: Dialogue, *facts: str) -> None:
    """One or more things in one message."""
    facts = tuple(dict.fromkeys(facts))
    if "pet_name" in facts:  # which says what the pet is too
        facts = tuple(fact for fact in facts if fact != "pet")
    slots: Slots = {}
    for fact in facts:
        slots |= _note(dialogue, fact)
    wording = dialogue.wording(_table(facts[0])["tell"])
    for fact in facts[1:]:
        joint = dialogue.draws.pick((" y ", " y ", " y ", ", ", ". ") if fact == facts[-1] else (", ",))
        more = dialogue.wording(_table(fact)["tell"])
        wording += joint + (capitalised(more) if joint == ". " else more)
    if "name" in facts and dialogue.draws.chance(0.3):
        wording = dialogue.wording(_table("name")["introduce"]).replace("…", wording)
    dialogue.say(wording, _acknowledgement(dialogue, facts), slots, fillers=0.25)


def name_the_pet(dialogue: Dialogue) -> None:
    """Straight after saying what it is."""
    slots = _note(dialogue, "pet_name", dialogue.told["pet"])
    dialogue.say(dialogue.wording(_table("pet_name")["go_on"]), _acknowledgement(dialogue, ("pet_name",)), slots)


def dislike(dialogue: Dialogue) -> None:
    """Worded like a liking, but not to be recalled as one."""
    table, slots = _table("likes"), _values(dialogue, "likes", None)
    if slots["likes"] != dialogue.told.get("likes", {}).get("likes"):
        dialogue.say(dialogue.wording(table["dislike"]), table["dislike_reply"].format_map(slots), slots)


def correct(dialogue: Dialogue, fact: str) -> None:
    old = dialogue.told[fact]
    slots = _note(dialogue, fact, old) | {"old": old[fact]}
    if "correct" in _table(fact) and dialogue.draws.chance(0.45):
        wording = dialogue.wording(_table(fact)["correct"])
    else:
        wording = dialogue.wording(_table(fact)["tell"])
    if not wording.partition(" ")[0].endswith(",") and dialogue.draws.chance(0.75):
        wording = f"{dialogue.wording(_table('replies')['second_thoughts'])} {wording}"
    dialogue.say(wording, _acknowledgement(dialogue, (fact,)), slots, fillers=0.05)


def ask(dialogue: Dialogue, *facts: str) -> None:
    """The reply gives what was told, or says that it was not."""
    facts = tuple(dict.fromkeys(facts))
    slots: Slots = {}
    for fact in facts:
        slots |= dialogue.told.get(fact) or _values(dialogue, fact, dialogue.told.get("pet"))
    if len(facts) == 1 and dialogue.draws.chance(0.45):
        wording = dialogue.wording(_table(facts[0])["ask"])
    else:
        clauses = " y ".join(dialogue.wording(_table(fact)["clause"]) for fact in facts)
        wording = dialogue.wording(_table("replies")["asking"]).replace("…", clauses)
    replies = (_statement(dialogue, fact) if fact in dialogue.told else _table(fact)["not_told"] for fact in facts)
    dialogue.say(wording, " ".join(replies), slots, fillers=0.25)


def ask_everything(dialogue: Dialogue) -> None:
    facts = [fact for fact in dialogue.told if fact != "pet" or "pet_name" not in dialogue.told]
    reply = " ".join(_statement(dialogue, fact) for fact in facts)
    dialogue.say(dialogue.wording(_table("replies")["everything"]), reply)


def _note(dialogue: Dialogue, fact: str, before: Slots | None = None) -> Slots:
    slots = dialogue.told[fact] = _values(dialogue, fact, before)
    if fact == "pet_name":
        dialogue.told["pet"] = slots
    elif fact == "pet":
        dialogue.told.pop("pet_name", None)
    return slots


def _values(dialogue: Dialogue, fact: str, before: Slots | None) -> Slots:
    """A new value for a fact. A new name for a pet or a relative is for the one spoken of `before`."""
    draws, table, spelt = dialogue.draws, _table(fact), dialogue.habits.spelt
    match fact:
        case "name":
            return {"name": dialogue.name()}
        case "age":
            if draws.chance(0.08):
                return {"age": spelt(draws.pick(listed(parts("conversations/questions")["sums"]["numbers"])[5:]))}
            return {"age": str(draws.between(6, 19) if draws.chance(0.5) else draws.between(3, 99))}
        case "town":
            if dialogue.split == "train" and draws.chance(0.5):
                return {"town": draws.pick(table["prefixes"]) + dialogue.name()}
            return {"town": spelt(draws.pick(listed(table["values"])))}
        case "pet":
            pet = spelt(draws.favour_first(listed(table["values"])))
            return {"pet": pet, "animal": pet.partition(" ")[2]}
        case "pet_name":
            return (before or _values(dialogue, "pet", None)) | {"pet_name": dialogue.name()}
        case "relative":
            who = before["who"] if fact in dialogue.told and before else spelt(draws.pick(listed(table["values"])))
            return {"who": who, "relative": dialogue.name()}
        case _:
            favourite = draws.pick(list(table["values"]))
            likes = draws.pick(listed(table["values"][favourite]))
            if dialogue.split == "train" and draws.chance(0.35):
                article = draws.pick(("el ", "la ", "el ", "la ", "los ", "las ", ""))
                likes = article + lexicon.common_word(draws, "train") + ("s" if article.endswith("s ") else "")
            plural = likes.startswith(("los ", "las "))
            verbs = {"n": "n" if plural else "", "is": "son" if plural else "es"}
            return {"likes": spelt(likes), "favourite": favourite, "kind": favourite.split()[0], **verbs}


def _acknowledgement(dialogue: Dialogue, facts: tuple[str, ...]) -> str:
    greeting = _table("name")["greeting"].format_map(dialogue.told["name"]) if "name" in facts else None
    statements = (_statement(dialogue, fact) for fact in facts if fact != "name")
    return " ".join((greeting or _table("replies")["noted"], *statements))


def _statement(dialogue: Dialogue, fact: str) -> str:
    return str(_table(fact)["reply"].format_map(dialogue.told[fact]))


def _table(name: str) -> Any:
    return parts("conversations/personal")[name]
