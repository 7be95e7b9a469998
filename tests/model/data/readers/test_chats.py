import json
from itertools import pairwise

import pytest

from dani_model.data.examples import chained
from dani_model.data.readers import Preference, read_preferences
from dani_model.data.readers.limits import MAX_CONVERSATION
from dani_model.messages import DaniError
from dani_model.tokenizers.roles import Role, Turn

PAIRS = [("¿Abrís?", "Sí, a las nueve. Pasa."), ("¿Y mañana?", "También.")]
SYSTEM = (Turn(Role.SYSTEM, "Sé breve."),)


def messages(pairs):
    return [{"role": r, "content": c} for pair in pairs for r, c in zip(("user", "assistant"), pair, strict=False)]


@pytest.mark.parametrize(
    "record",
    [
        {"messages": [{"role": "system", "content": "Sé breve."}, *messages(PAIRS)]},
        {"system": "Sé breve.", "conversations": messages(PAIRS)},
        {"system": "Sé breve.", "history": PAIRS[:1], "instruction": PAIRS[1][0], "output": PAIRS[1][1]},
    ],
)
def test_a_chat_keeps_its_turns_and_its_system_prompt(files, record):
    assert list(files.read("a.json", [record, record]).exchanges) == 2 * chained(PAIRS, SYSTEM)


def test_a_reply_with_weight_0_is_heard_but_not_learnt(files):
    chat = messages(PAIRS)
    chat[1]["weight"] = 0
    assert list(files.read("a.json", [{"messages": chat}]).exchanges) == chained(PAIRS)[1:]
    assert "Skipped 1 (item 1). A reply with weight 0" in files.notes("a.json", [{"messages": chat}])


def test_a_tools_schema_is_counted_and_not_learnt(files):
    record = {"messages": messages(PAIRS), "tools": [{"properties": {"query": "Qué buscar", "response": "Lo hallado"}}]}
    assert files.pairs("a.json", record) == files.pairs("a.json", [record]) == PAIRS
    assert "Tools" in files.notes("a.json", record)


def test_a_long_chat_is_cut_and_each_part_keeps_the_system_prompt(files):
    pairs = [(f"di {number}", str(number)) for number in range(MAX_CONVERSATION + 2)]
    read = files.read("a.json", [{"system": "Sé breve.", "messages": messages(pairs)}]).exchanges
    assert list(read) == chained(pairs[:MAX_CONVERSATION], SYSTEM) + chained(pairs[MAX_CONVERSATION:], SYSTEM)


@pytest.mark.parametrize(
    "stamp",
    [
        "[{d}/2/24, 23:{m}:00] ",
        "[2/{d}/24, 11:{m}:00\u202fPM] ",
        "{d}/02/2024 11:{m}\xa0p.\xa0m. - ",
        "2/{d}/24, 23:{m} - ",
        "[2024-02-0{d}, 23:{m}:00] ",
        "{d}.02.24, 23:{m} - ",
    ],
)
def test_whatsapp_gives_conversations_without_notices(files, zipped, stamp):
    said = [
        (3, "Los mensajes y las llamadas están cifrados de extremo a extremo. Más: aquí"),
        (3, "Taller: \u200eTaller es un contacto."),
        (3, "Ana: ¿Abrís?"),
        (3, "Taller: Sí,\na las nueve."),
        (3, "Taller: <Multimedia omitido>"),
        (3, "Taller: Pasa. <Se editó este mensaje.>"),
        (3, "Ana: Se eliminó este mensaje."),
        (3, "Ana: ¿Y mañana?"),
        (4, "Taller: También."),
        (6, "Ana: gracias"),
        (6, "Taller: De nada."),
    ]
    text = "".join(f"{stamp.format(d=day, m=10 + at)}{line}\n" for at, (day, line) in enumerate(said))
    reading = files.read("a.zip", zipped({"_chat.txt": text, "foto.jpg": "x", "lista.csv": "a,b"}))
    assert list(reading.exchanges) == chained(PAIRS) + chained([("gracias", "De nada.")])
    assert reading.exchanges == files.read("a.txt", text).exchanges
    assert "saved model holds these messages" in files.notes("a.txt", text)
    assert files.pairs("a.txt", text, answer_column="ana")[0] == ("Sí, a las nueve. Pasa.", "¿Y mañana?")


def test_chatgpts_export_gives_the_branch_that_its_user_last_saw(files, zipped):
    def node(role, text, **more):
        return {"author": {"role": role}, "content": {"content_type": "text", "parts": [text]}, **more}

    path = [
        None,
        node("system", "", metadata={"is_visually_hidden_from_conversation": True}),
        node("user", PAIRS[0][0]),
        node("assistant", "search('horario')", recipient="web"),
        node("tool", "9:00"),
        node("assistant", PAIRS[0][1] + "\ue200cite\ue202turn0\ue201", recipient="all"),
        *(node(role, text) for role, text in zip(("user", "assistant"), PAIRS[1], strict=True)),
    ]
    mapping = {f"n{b}": {"parent": f"n{a}", "message": path[b]} for a, b in pairwise(range(-1, len(path)))}
    mapping["old"] = {"parent": "n2", "message": node("assistant", "Ni idea.")}
    export = json.dumps([{"title": "Horario", "mapping": mapping, "current_node": "n7"}])
    archive = zipped({"user.json": "{}", "conversations-000.json": export, "conversations-001.json": export})
    assert list(files.read("a.zip", archive).exchanges) == 2 * chained(PAIRS)
    assert "saved model holds these messages" in files.notes("a.json", export)


ASKED = messages(PAIRS)[:3]
GOOD, BAD = ([{"role": "assistant", "content": text}] for text in ("También.", "No."))


def transcript(chat):
    return "".join(f"\n\n{'Human' if each['role'] == 'user' else 'Assistant'}: {each['content']}" for each in chat)


@pytest.mark.parametrize(
    "record",
    [
        {"prompt": ASKED, "chosen": GOOD, "rejected": BAD},
        {"prompt": ASKED, "chosen": "También.", "rejected": "No."},
        {"chosen": ASKED + GOOD, "rejected": ASKED + BAD},
        {"prompt": "¿Abrís?", "chosen": ASKED + GOOD, "rejected": ASKED + BAD, "score_rejected": 2},
        {"chosen": transcript(ASKED + GOOD), "rejected": transcript(ASKED + BAD)},
        {"conversations": ASKED, "chosen": GOOD[0], "rejected": BAD[0]},
        {"input": {"messages": ASKED}, "preferred_output": GOOD, "non_preferred_output": BAD},
    ],
)
def test_a_preference_has_its_history(files, record):
    row = Preference(*PAIRS[1], "No.", chained(PAIRS)[1].history)
    assert read_preferences(files.write("a.jsonl", record)).rows == (row,)
    assert files.pairs("a.jsonl", [record]) == PAIRS
    assert "rejected reply is not learnt" in files.notes("a.jsonl", [record])


def test_a_preference_between_equals_gets_a_plain_message(files):
    rows, notes = read_preferences(files.write("a.csv", "pregunta;elegida;rechazada\nhola;Hola.;Qué.\nya;Sí.;Sí. \n"))
    assert rows == (Preference("hola", "Hola.", "Qué."),)
    assert "(line 3). The chosen and the rejected reply are the same" in str(notes[0])
    with pytest.raises(DaniError, match=r"a\.csv.*needs a prompt, a chosen reply and a rejected one"):
        read_preferences(files.write("a.csv", "pregunta;respuesta\nhola;Hola.\n"))
