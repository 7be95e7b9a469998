import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dani_model.text import clean

PAIRS = [("uno", "dos"), ("tres", "cuatro")]
RECORDS = [{"question": question, "answer": answer} for question, answer in PAIRS]
TURNS = [
    {"role": role, "content": text} for pair in PAIRS for role, text in zip(("user", "assistant"), pair, strict=True)
]


def jsonl(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


@pytest.mark.parametrize(
    "document",
    [
        RECORDS,
        jsonl(RECORDS),
        "".join(json.dumps(record, indent=1) for record in RECORDS),
        {"version": 2, "tags": ["a"], "data": {"items": RECORDS}},
        {"bot": "Dani", "questions": RECORDS},
        {"first": RECORDS[0], "second": RECORDS[1]},
        [{"topic": "a", "faqs": RECORDS}],
        [{"id": 1, "Pregunta": q, "RESPUESTA": a} for q, a in PAIRS],
        [{"prompt": q, "completion": [{"type": "text", "text": a}]} for q, a in PAIRS],
        [{"instruction": q, "input": "", "output": a} for q, a in PAIRS],
        PAIRS,
        jsonl(PAIRS),
        {"pairs": PAIRS},
        {"columns": ["answer", "question"], "data": [pair[::-1] for pair in PAIRS]},
        {"question": ["uno", "tres"], "answer": ["dos", "cuatro"]},
        {"question": {"0": "uno", "1": "tres"}, "answer": {"0": "dos", "1": "cuatro"}},
        TURNS,
        [TURNS],
        {"messages": [{"role": "system", "content": "Sé amable."}, *TURNS]},
        [{"prompt": TURNS[:3], "completion": TURNS[3:]}],
        [{"conversations": [{"from": "human", "value": q}, {"from": "gpt", "value": a}]} for q, a in PAIRS],
    ],
)
@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_exchanges_are_found_in_every_usual_shape(files, name, document):
    assert files.pairs(name, document) == PAIRS


def test_json_is_known_under_another_name(files):
    assert files.pairs("a.txt", jsonl(RECORDS)) == files.pairs("a", PAIRS) == PAIRS


def test_alpaca_input_joins_the_instruction(files):
    record = {"instruction": "Traduce:", "input": "cat", "output": "gato"}
    assert files.pairs("a.json", [record]) == [("Traduce: cat", "gato")]


def test_numbers_stay_as_typed(files):
    assert files.pairs("a.json", '[{"q": 1e3, "a": 2.50}, {"q": 0, "a": false}]') == [("1e3", "2.50"), ("0", "false")]


def test_keys_may_be_the_questions(files):
    assert files.pairs("a.json", {"¿Vienes?": "Sí", "hola": "buenas"}) == [("¿Vienes?", "Sí"), ("hola", "buenas")]


def test_each_phrasing_gets_the_first_reply(files):
    intents = {"intents": [{"tag": "hi", "patterns": ["hola", "ey"], "responses": ["buenas", "qué tal"]}]}
    assert files.pairs("a.json", intents) == [("hola", "buenas"), ("ey", "buenas")]
    assert "only the first" in files.notes("a.json", intents)


def test_a_list_under_a_singular_key_is_one_text(files):
    assert files.pairs("a.json", [{"question": "cuenta", "answer": ["uno", "dos"]}]) == [("cuenta", "uno dos")]


def test_bare_texts_have_no_question(files):
    assert files.pairs("a.json", ["Ana"]) == files.pairs("a.jsonl", jsonl([{"text": "Ana"}])) == [("", "Ana")]


def test_a_chat_keeps_text_parts_and_passes_over_tools(files):
    parts = [{"type": "text", "text": "mira"}, {"type": "image_url", "image_url": {}}, {"type": "text", "text": "esto"}]
    chat = [
        {"role": "assistant", "content": "Hola."},
        {"role": "user", "content": parts},
        {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]},
        {"role": "tool", "content": "42"},
        {"role": "assistant", "content": "Un gato."},
        {"role": "user", "content": "gracias"},
    ]
    text = jsonl([{"messages": TURNS}, {"messages": chat}])
    assert files.pairs("a.jsonl", text) == [*PAIRS, ("mira esto", "Un gato.")]
    assert files.notes("a.jsonl", text).count("Skipped 1 (line 2)") == 2


def test_unknown_keys_and_rival_lists_need_an_option(files):
    records = [{"fr": "chat", "es": "gato"}]
    assert "1=fr, 2=es" in files.error("a.json", records)
    assert files.pairs("a.json", {"data": records}, question_column="es", answer_column="fr") == [("gato", "chat")]
    splits = {"train": RECORDS[:1], "test": RECORDS[1:]}
    assert files.remedy("a.json", splits) == "sheet"
    assert files.pairs("a.json", splits, sheet="test") == PAIRS[1:]


def test_a_record_without_an_exchange_is_reported(files):
    assert "Skipped 2 (items 2, 3)" in files.notes("a.json", [RECORDS[0], {"question": "sola"}, None])


@pytest.mark.parametrize("broken", ['{"question": "tr', '{"question": "tres",', '{"question": "a"', "hola"])
def test_a_broken_line_is_named(files, broken):
    assert "Line 3 " in files.error("a.jsonl", jsonl(RECORDS) + broken + "\n" + jsonl(RECORDS))


def test_a_repeated_key_is_refused_rather_than_lost(files):
    assert "“q” twice" in files.error("a.json", '{"q": "a", "a": "b", "q": "c"}')


def test_deep_nesting_is_refused(files):
    assert "nested too deeply" in files.error("a.json", "[" * 200_000)


texts = st.text(max_size=20).filter(clean)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(texts, texts), min_size=1, max_size=4))
def test_any_text_comes_back_cleaned_and_in_order(files, pairs):
    text = jsonl({"question": q, "answer": a} for q, a in pairs)
    assert files.pairs("a.jsonl", text) == [(clean(q), clean(a)) for q, a in pairs]


@pytest.mark.parametrize(
    "document",
    [
        dict(PAIRS),
        {"name": "Dani", "respuestas": dict(PAIRS)},
        {"saludos": dict(PAIRS[:1]), "dudas": dict(PAIRS[1:])},
        {question: [answer, "otra"] for question, answer in PAIRS},
        {question: {"respuesta": answer, "tema": "a"} for question, answer in PAIRS},
        {"facil": RECORDS[:1], "dificil": RECORDS[1:]},
        {"mates": {"nivel 1": RECORDS[:1], "nivel 2": []}, "lengua": {"nivel 1": RECORDS[1:]}},
        [{"keywords": [question], "respuesta": answer} for question, answer in PAIRS],
        {"keywords": {"a": ["uno"], "b": ["tres"]}, "respuestas": {"b": "cuatro", "a": "dos"}},
    ],
)
def test_dictionaries_keywords_and_levels_become_pairs(files, document):
    assert files.pairs("a.json", document) == PAIRS


def test_each_keyword_is_a_question(files):
    expected = [("hora", "Ya."), ("abre", "Ya.")]
    assert files.pairs("a.json", [{"palabras_clave": ["hora", "abre"], "respuesta": "Ya."}]) == expected
    assert files.pairs("a.csv", "Palabras clave;Respuesta\nhora, abre;Ya.") == expected


def test_a_dictionary_of_ids_is_not_learnt(files):
    document = {"claves": {"hora": "horas", "abre": "horas"}, "textos": {"horas": "A las nueve."}}
    assert "linked by their keys" in files.error("a.json", document)


def test_yaml_is_read_as_json_is_and_every_scalar_as_text(files):
    text = "faq:\n- q: ¿Abrís?\n  a: No\n- {q: 007, a: &hora 8:30}\n- q: >\n    a qué\n    hora\n  a: *hora\n"
    assert files.pairs("a.yaml", text) == [("¿Abrís?", "No"), ("007", "8:30"), ("a qué hora", "8:30")]
    assert "Line 2 is not valid YAML" in files.error("a.yml", "a: b\nc: d: e\n")


def test_chatterbots_speakers_take_turns(files):
    text = "categories:\n- a\nconversations:\n- - uno\n  - dos\n  - tres\n  - cuatro\n- - ya\n  - No: sí\n"
    assert [len(each.history) for each in files.read("a.yml", text).exchanges] == [0, 2, 0]
    assert files.pairs("a.txt", text) == [*PAIRS, ("ya", "No: sí")]


@pytest.mark.parametrize("text", ["nlu:\n- intent: a\n  examples: hola", "responses:\n  utter_a:\n  - text: Hola"])
def test_a_rasa_file_is_named_as_such(files, text):
    assert "Rasa" in files.error("a.yml", text)


def test_yaml_bombs_are_refused(files):
    laughs = "a0: &a0 ja\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))
    assert "limit" in files.error("a.yml", laughs)
    assert "not valid YAML" in files.error("a.yml", "&a [*a]")
    assert "nested too deeply" in files.error("a.yml", "[" * 150 + "]" * 150)
