import pytest

PAIRS = [("¿Quién ladra?", "El perro, claro."), ("¿Quién muge?", "La vaca."), ("¿Quién bala?", "La oveja. Y la cabra.")]


@pytest.mark.parametrize(
    "entry",
    [
        "Pregunta: {q}\nRespuesta: {a}\n",
        "Q: {q}\nA: {a}",
        "P{n}. {q}\n\nR. {a}\n\n---\n",
        "PREGUNTA {n}\n{q}\nRESPUESTA:\n{a}\n",
        "**Pregunta {n}:** {q}\n**Respuesta:** {a}\n",
        "- **Q: {q}**\n  A: {a}",
        "Usuario: {q}\nBot: {a}",
        "Pregunta: {q} Respuesta: {a}",
        "{n}. {q}\n{a}\n",
        "{n}.- {q}\nR/ {a}",
        "{n}) {q} {a}",
        "{q}\n{a}",
        "{q}\n\n{a}\n",
        "{q}\nR: {a}\n",
        "## {q}\n\n{a}\n",
        "## Granja\n### {n}. {q}\n*{a}*\n",
        "**{q}**\n{a}\n",
        "<details>\n<summary>{q}</summary>\n\n{a}\n</details>",
        "> nota\n# ? {q}\n\n**Filters:**\n- tipo = granja\n\n```markdown\n{a}\n```\n",
        "{n}. {q}\na) Nadie.\nb) {a}\nc) Yo.\nRespuesta: b\n",
        "{q}\nA. {a}\nB. Nadie.\nC. Yo.\nD. Tú.\nANSWER: A\n",
        "{n}. {q}\n   a) Nadie.\n   *b) {a}\n",
        "### {q}\n- [ ] Nadie.\n- [x] {a}\n",
        "// granja\n::P{n}:: [html]<p>{q}</p> {{\n~Nadie. #No.\n={a} #Bien.\n}}\n",
        "{q} {{~%0%Nadie. ~%100%{a}}}\n",
        "Q. {q}\nA. {a}\n",
        "Pregunta:\t{q}\nRespuesta:\t{a}",
        "pregunta: {q} | respuesta: {a}",
        "- {q}\n- {a}",
        "{q} {a}",
        "{q} - {a}",
        "{q}::{a}",
        "{q} | {a}",
        "{q};{a}",
        "- {q} => {a}",
        "{q} = {a}",
    ],
)
@pytest.mark.parametrize("title", ["", "Animales\n\n"])
def test_written_questions_become_pairs(files, title, entry):
    text = "\n".join(entry.format(n=n, q=q, a=a) for n, (q, a) in enumerate(PAIRS, 1))
    assert files.pairs("a.txt", title + text) == PAIRS


def test_an_answer_keeps_its_steps_and_loses_its_markdown(files):
    text = "## ¿Cómo?\n1. Abre **ya**.\n2. Ve a [casa](a.b).\n### Más\n`<br>` y 2 * 3\n## ¿Ya?\nSí.\n# Fin\nAdiós"
    assert files.pairs("a.md", text) == [("¿Cómo?", "Abre ya. Ve a casa. Más `<br>` y 2 * 3"), ("¿Ya?", "Sí.")]
    assert "Skipped 2 (lines 8, 9)" in files.notes("a.md", text)
    numbered = "1. ¿Cómo?\n1. Abre.\n2. Cierra.\n2. ¿Ya?\nSí."
    assert files.pairs("a.txt", numbered) == [("¿Cómo?", "1. Abre. 2. Cierra."), ("¿Ya?", "Sí.")]


@pytest.mark.parametrize("entry", ["{0}. {1}\n{2}", "## {1}\n{2}", "{1}:{2}", "{1},{2}"])
def test_a_question_needs_no_question_mark(files, entry):
    pairs = [("horario", "nueve"), ("precio", "seis"), ("lugar", "aquí")]
    text = "\n".join(entry.format(number, *pair) for number, pair in enumerate(pairs, 1))
    assert files.pairs("a.md", f"# Preguntas\n{text}") == pairs


@pytest.mark.parametrize(
    "answer",
    ["Hay:\n✅ pan\n✅ sal", "Hay:\n* pan\n* sal", "Mal.\nSolución: otra.", "Opción 1: a\nOpción 2: b"],
)
def test_an_answer_that_looks_like_options_or_has_a_label_inside_stays_whole(files, answer):
    assert files.pairs("a.txt", f"1. ¿Qué?\n{answer}\n2. ¿Ya?\nSí.")[0] == ("¿Qué?", answer.replace("\n", " "))


def test_a_qna_file_has_phrasings(files):
    text = "# ? hola\n- buenas\n```\nHola.\n```\n**Prompts:**\n- [más](#2)"
    assert files.pairs("a.qna", text) == [("hola", "Hola."), ("buenas", "Hola.")]


def test_gift_has_gaps_numbers_and_matches(files):
    text = "Un {=gato =minino} maúlla.\n\n2 \\= ? {#2:0.1}\n\nUne: {=sol -> día =luna -> noche}\n\nLlueve.{T}"
    expected = [("Un ____ maúlla.", "gato"), ("2 = ?", "2"), ("Une: sol", "día"), ("Une: luna", "noche")]
    assert files.pairs("a.gift", text) == expected
    assert "(line 7). The question is true-or-false" in files.notes("a.gift", text)


def test_anki_notes_lose_their_header_and_bookkeeping(files):
    top = "#separator:Semicolon\n#html:true\n#guid column:1\n#deck column:2\n#tags column:5\n"
    text = top + 'x1;Mazo;<b>dog</b>[sound:a.mp3];"perro&nbsp;grande";t\nx2;Mazo;El {{c1::sol::astro}} sale;;t\n'
    assert files.pairs("a.txt", text) == [("dog", "perro grande"), ("El ____ sale", "sol")]


@pytest.mark.parametrize(
    "text",
    [
        "ANA: Hola.\nLUIS: ¿Vienes?\nANA: No.\nLUIS: Vale.\nANA: Adiós.",
        "# Ríos\n\n## El Ebro\n\nEs largo. Va al mar.\n\n## El Tajo\n\nEs más largo. Cruza Toledo.",
        "—¿Vienes?\n—No.\n—¿Por qué?\n—Llueve.\nY se fue.",
        "¿Quién ladra?\n¿Quién muge?\n¿Quién bala?\n¿Quién pía?",
        "Era tarde.\n\n¿Llovería?\n\nNadie lo sabía.\n\n¿Y si volvía?\n\nNo. Era tarde ya.",
        "1. Abre la puerta.\n2. Entra.\n3. Cierra.",
        "2024-02-03 10:00:00 - Arranca\n2024-02-03 10:00:05 - Para",
    ],
)
def test_other_text_is_not_taken_for_pairs(files, text):
    assert not files.read("a.txt", text).exchanges


@pytest.mark.parametrize(
    ("question", "answer", "read"),
    [
        ("¿Qué?", '<p>Uno<br/>y <a href="a.html">dos</a> &amp; x<sup>2</sup></p>', "Uno y dos & x^2"),
        ("¿Cuál es menor?", "a<b, b>c y x<i>y", None),
        ("¿Qué etiqueta pone negrita?", "<b>así</b>", None),
        ("¿Cómo hago un salto de línea?", "Con <br> en medio.", None),
        ("¿Y esa?", "<br>", None),
        ("¿Dónde?", "En a.es/?x=1&copy=2, de AT&T", None),
        ("¿Qué es HTML?", "<div>Cosas como &lt;p&gt;</div>", "Cosas como <p>"),
    ],
)
def test_html_goes_unless_it_is_the_subject(files, question, answer, read):
    assert files.pairs("a.json", [{"q": question, "a": answer}]) == [(question, read or answer)]


QUIZ = [("¿Quién ladra?", "El perro"), ("El animal que muge es", "La vaca"), ("¿Quién bala?", "La oveja")]


@pytest.mark.parametrize(
    "entry",
    [
        "{n}. {q}\na) Nadie\nb) {a}*\nc) Yo\n",
        "Tema {n}: granja\n1. {q}\na)Nadie\nb){a} *\n",
        "{n}. {q}\na) Nadie\nb) **{a}**\nc) Yo\n",
        "{n}. {q}\n  - Nadie\n  - {a} (respuesta correcta)\n  - Yo\n",
        "{n}. {q}\n* Nadie\n* {a} ✅\n",
        "{q}\na) Nadie\nb) {a}\nb",
        "{n}\n{q}\na) Nadie\nb) {a}\n2",
        "{q}\nB\nNadie\n{a}\nYo",
        "{n}. {q}\nNadie\nYo\n{a}\nC\n",
        "{n}. {q}\nNadie\n{a}\nYo\n{a}\n",
    ],
)
def test_a_written_quiz_gives_the_right_option_however_it_is_shown(files, entry):
    text = "\n".join(entry.format(n=n, q=q, a=a) for n, (q, a) in enumerate(QUIZ, 1))
    assert files.pairs("a.txt", text) == QUIZ


def test_wrapped_questions_and_options_are_whole(files):
    text = "1. ¿Quién ladra\nde noche?\na) El perro\ndel vecino*\nb) Yo\n2. ¿Quién muge?\na) Yo\n*b) La vaca\ndel prado"
    assert files.pairs("a.txt", text) == [
        ("¿Quién ladra de noche?", "El perro del vecino"),
        ("¿Quién muge?", "La vaca del prado"),
    ]


def test_one_answer_with_a_bold_item_is_a_list_and_no_quiz(files):
    text = "¿Qué llevo?\n- Lápiz\n- **Goma**\n¿Cuándo?\nHoy.\n¿Dónde?\nAquí."
    assert "Lápiz" in files.pairs("a.txt", text)[0][1]


@pytest.mark.parametrize("card", ["{}\n{}\n", "{},{}"])
def test_cards_may_be_long_statements(files, card):
    cards = [
        (f"El animal de la granja del pueblo que siempre {verb}", verb[::-1]) for verb in ("ladra", "muge", "bala")
    ]
    assert files.pairs("a.txt", "\n".join(card.format(*each) for each in cards)) == cards


def test_couplets_are_no_cards(files):
    text = "\n".join(f"Sale la luna número {n}\ny se esconde en el mar.\n" for n in range(4))
    assert not files.read("a.txt", text).exchanges


def test_answers_that_each_begin_in_bold_are_whole(files):
    text = "".join(f"## {question}\n**En resumen**\n{answer}\n" for question, answer in PAIRS)
    assert files.pairs("a.md", text) == [(question, f"En resumen {answer}") for question, answer in PAIRS]


@pytest.mark.parametrize(
    "entry",
    [
        "{n}. {q}\na) Nadie  b) {a}  c) Yo\nRespuesta: b\n",
        "{n}. {q}\na) Nadie\nb) {a}\nLa respuesta correcta es: {a}\n",
        "Pregunta: {q}\n1. Nadie\n2. {a}\nRespuesta: 2\n",
        "Pregunta: {q}\n- Nadie\n- {a}\nRespuesta: {a}\n",
        "Pregunta: {q}\nOpciones: Nadie, {a}\nRespuesta: {a}\n",
        "Pregunta: {q}\n- Nadie\n+ {a}\n",
    ],
)
def test_options_are_part_of_neither_question_nor_reply(files, entry):
    text = "\n".join(entry.format(n=n, q=q, a=a) for n, (q, a) in enumerate(QUIZ, 1))
    assert files.pairs("a.txt", text) == QUIZ


@pytest.mark.parametrize(
    ("entry", "keys"),
    [
        ("{n}. {q}\na) Nadie\nb) {a}\n", "1. b\n2. b\n3. b"),
        ("{n}. {q}\na) Nadie\nb) {a}\n", "1-B, 2-B, 3-B"),
        ("{n}. {q}", "1. El perro\n2. La vaca\n3. La oveja"),
    ],
)
def test_answers_may_be_listed_at_the_end(files, entry, keys):
    text = "\n".join(entry.format(n=n, q=q, a=a) for n, (q, a) in enumerate(QUIZ, 1))
    assert files.pairs("a.txt", f"{text}\nSoluciones:\n{keys}\n") == QUIZ
