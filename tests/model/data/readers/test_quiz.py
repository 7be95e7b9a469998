import pytest

QUESTIONS = ["¿Quién ladra?", "¿Quién muge?", "¿Quién bala?"]
OPTIONS = ["el perro", "la vaca", "la oveja"]
PAIRS = list(zip(QUESTIONS, OPTIONS, strict=True))


def quiz(fields):
    return [{"pregunta": question, **fields(at)} for at, question in enumerate(QUESTIONS)]


@pytest.mark.parametrize(
    "fields",
    [
        lambda at: {"opciones": OPTIONS, "respuesta": at},
        lambda at: {"options": OPTIONS, "correctAnswerIndex": at + 1},
        lambda at: {"respuestas": OPTIONS, "correcta": "abc"[at], "explicacion": "Porque sí."},
        lambda at: {"answers": OPTIONS, "answer": at},
        lambda at: {"choices": OPTIONS, "answer": OPTIONS[at]},
        lambda at: {"opciones": OPTIONS, "correctas": [at]},
        lambda at: {"respuestas": OPTIONS, "solucion": at},
        lambda at: {"opciones": OPTIONS, "correcta": float(at)},
        lambda at: {"o": OPTIONS, "a": at, "tags": ["x", "y"]},
        lambda at: {"opciones": dict(zip("ABC", OPTIONS, strict=True)), "respuesta_correcta": "abc"[at]},
        lambda at: {"opciones": [f"{a}) {b}" for a, b in zip("ABC", OPTIONS, strict=True)], "solucion": "ABC"[at]},
        lambda at: {"opciones": [{"id": 7 + i, "texto": o} for i, o in enumerate(OPTIONS)], "correcta": 7 + at},
        lambda at: {"respuestas": [{"respuesta": o, "esCorrecta": i == at} for i, o in enumerate(OPTIONS)]},
        lambda at: {"opciones": [{"opcion": o, "esVerdadera": i == at} for i, o in enumerate(OPTIONS)]},
        lambda at: {"answers": [{"text": o} | ({"correct": True} if i == at else {}) for i, o in enumerate(OPTIONS)]},
        lambda at: {"answerOptions": [{"answerText": o, "isCorrect": i == at} for i, o in enumerate(OPTIONS)]},
        lambda at: {"opciones": {o: i == at for i, o in enumerate(OPTIONS)}},
        lambda at: {"opciones": ["*" * (i == at) + o for i, o in enumerate(OPTIONS)]},
        lambda at: {"choices": {"text": OPTIONS, "label": list("ABC")}, "answerKey": "ABC"[at]},
        lambda at: {**dict(zip("abc", OPTIONS, strict=True)), "correct": "abc"[at]},
        lambda at: {**{f"opcion{i}": o for i, o in enumerate(OPTIONS, 1)}, "respuesta": f"opcion{at + 1}"},
        lambda at: {"correct_answer": OPTIONS[at], "incorrect_answers": ["el gato", "el pato"]},
    ],
)
def test_the_reply_is_the_text_of_the_right_option(files, fields):
    assert files.pairs("a.json", quiz(fields)) == PAIRS


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("pregunta;opcion_a;opcion_b;opcion_c;correcta", "{q};{options};{letter}"),
        ("Pregunta;Respuesta 1;Respuesta 2;Respuesta 3;Respuesta correcta", "{q};{options};{one}"),
        ("question;option1;option2;option3;answer", "{q};{options};{zero}"),
        ("id;Pregunta;A;B;C;Solución", "{one};{q};{options};{letter}"),
        ("Question - max 120 characters;Answer 1;Answer 2;Answer 3;Correct answer(s)", "{q};{options};{one}"),
        ("pregunta;opciones;respuesta", "{q};el perro|la vaca|la oveja;{letter}"),
        ("pregunta;respuesta;correcta", "{q};el gato;0\n{q};{text};1"),
        ("", "{q};{options};{letter}"),
        ("", "granja;{q};{text};{options}"),
    ],
)
@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_a_table_is_a_quiz_too(files, name, header, row):
    rows = [
        row.format(q=q, options=";".join(OPTIONS), letter="ABC"[at], zero=at, one=at + 1, text=OPTIONS[at])
        for at, q in enumerate(QUESTIONS)
    ]
    assert files.pairs(name, "\n".join([header, *rows])) == PAIRS


def test_where_0_or_1_could_be_the_first_it_asks(files):
    unclear = quiz(lambda at: {"opciones": OPTIONS, "correcta": 1})
    assert files.remedy("a.json", unclear) == "first_option"
    assert "“la vaca” or “el perro”" in files.error("a.json", unclear)
    assert [files.pairs("a.json", unclear, first_option=first)[0][1] for first in (0, 1)] == ["la vaca", "el perro"]


def test_the_whole_file_says_whether_a_number_is_a_text_or_a_position(files):
    legs = {"pregunta": "¿Patas?", "opciones": [2, 4, 6], "respuesta": 2}
    assert files.pairs("a.json", [legs, *quiz(lambda at: {"opciones": OPTIONS, "respuesta": at})])[0][1] == "6"
    assert files.pairs("a.json", [legs, *quiz(lambda at: {"opciones": OPTIONS, "respuesta": OPTIONS[at]})])[0][1] == "2"


def test_an_answer_beside_only_the_wrong_options_is_its_own_text(files):
    text = "pregunta,respuesta,opcion1,opcion2\n1+1,2,3,4\n¿Quién?,yo,tú,él\n"
    assert files.pairs("a.csv", text) == [("1+1", "2"), ("¿Quién?", "yo")]


def test_a_key_that_points_nowhere_is_reported(files):
    records = [*quiz(lambda at: {"opciones": OPTIONS, "correcta": at}), {"pregunta": "¿?", "opciones": OPTIONS}]
    records.append(records[0] | {"correcta": 9})
    assert "Skipped 2 (items 4, 5). No option is marked" in files.notes("a.json", records)


@pytest.mark.parametrize("reply", [lambda at: at > 0, lambda at: "abc"[at], lambda at: f"resp_{at}"])
def test_booleans_letters_and_ids_are_learnt_only_when_named(files, reply):
    records = quiz(lambda at: {"respuesta": reply(at)})
    assert "booleans, letters or ids" in files.error("a.json", records)
    assert len(files.pairs("a.json", records, answer_column="respuesta")) == 3


def test_options_may_be_numbered_plurals_or_share_a_cell_under_no_header(files):
    record = {"pregunta": "¿Quién muge?", "opciones1": "Yo", "opciones2": "La vaca", "respuesta_correcta": 2}
    assert files.pairs("a.json", [record]) == [("¿Quién muge?", "La vaca")]
    text = "¿Quién muge?;A. Yo|B. La vaca;B;Granja\n¿Quién bala?;A. La oveja|B. Yo;A;Granja"
    assert files.pairs("a.csv", text) == [("¿Quién muge?", "La vaca"), ("¿Quién bala?", "La oveja")]


def test_positions_among_options_that_cannot_be_found_are_not_learnt_as_replies(files):
    text = "pregunta,uno,dos,tres,correcta\n" + "".join(f"¿Cuál es {n}?,sol,mar,luz,{n}\n" for n in (1, 2, 3))
    assert files.remedy("a.csv", text) == "answer_column"


@pytest.mark.parametrize(
    "options",
    [
        [{"texto": "Yo", "puntos": 0}, {"texto": "La vaca", "puntos": 10}],
        [{"texto": "Yo", "value": False}, {"texto": "La vaca", "value": True}],
        [["Yo", False], ["La vaca", True]],
    ],
)
def test_the_right_option_may_be_the_only_one_with_points_or_a_flag_of_any_name(files, options):
    assert files.pairs("a.json", [{"pregunta": "¿Quién muge?", "respuestas": options}]) == [("¿Quién muge?", "La vaca")]


def test_a_key_with_an_unknown_name_is_asked_about_and_the_first_option_is_not_learnt(files):
    rows = [{"pregunta": f"¿Cuál es {n}?", "respuestas": ["sol", "mar"], "rc": n} for n in (0, 1)]
    assert "“rc”" in files.error("a.json", rows)
    assert [reply for _, reply in files.pairs("a.json", rows, answer_column="rc")] == ["sol", "mar"]
