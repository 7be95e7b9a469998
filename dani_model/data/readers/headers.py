"""Which of a table's headers, or of a record's keys, name the question, the reply and a quiz's options."""

import re
from collections.abc import Sequence
from functools import lru_cache

from dani_model.data.readers.collector import find, listed
from dani_model.data.readers.options import ReadOptions
from dani_model.data.readers.records import Columns
from dani_model.messages import DaniError
from dani_model.text import clean, fold


def _any_of(words: str) -> re.Pattern[str]:
    """Matches each of the words and its plural."""
    return re.compile(f"(?:{'|'.join(words.split())})(?:e?s)?")


KEYWORDS = _any_of(r"key\s?word (palabras?\s?)?clave keys trigger sinonimo synonym")
# Each side has words that can mean little else, then words that count when there is none better, then a last resort.
QUESTION = (
    _any_of("pregunta question prompt instruction instruccion consulta query queries cuestion duda enunciado"),
    _any_of(
        "q p preg input entrada user usuario human humano cliente customer alumno estudiante student request peticion"
        " message mensaje utterance pattern patron frase text texto source src origen problem problema term termino"
        " concept concepto word palabra front anverso"
    ),
    _any_of(f"{KEYWORDS.pattern} example ejemplo phrase variante title titulo frente conversation"),
)
ANSWER = (
    _any_of("respuesta answer response reply replies completion contestacion chosen preferred elegid[ao] preferid[ao]"),
    _any_of(
        "a r resp output salida assistant asistente bot chatbot dani gpt agent agente profesor teacher target tgt"
        " destino solution solucion definition definicion meaning significado translation traduccion back reverso"
    ),
    _any_of("ans rta dorso"),
)
_NEITHER = _any_of(  # Words about a column, and replies that are not to be learnt.
    "id n no non num numero number tipo type fecha date idioma lang language score count categoria"
    " incorrect[ao]? wrong erronea falsa rejected rechazad[ao]"
)
_NEUTRAL = _any_of(  # Headers that do not say which side they are.
    r"english spanish ingles español espanol (column|columna|col|campo|field)\s?\d id tema topic label etiqueta intent"
    " intencion info informacion information descripcion description content contenido key clave value valor"
)
_AROUND = "la|es|is|id|de|n|num|numero|indice|index|idx|letra|letter|key|opcion|option|choice|alternativa|resp"
_AROUND = f"(?:{_AROUND}|pos|posicion|position|respuesta|answer|text|texto|s)(?:e?s)?"
RIGHT = re.compile(  # The name of a quiz's key, or of the flag on its right option.
    rf"({_AROUND} ?)*(correct[aoe]?s?|right|verdader[ao]|valida|buena)( ?{_AROUND})*( choose.*)?"
    r"|(answer|respuesta) (index|idx|indice|key)|(indice|index)( de)? (respuesta|answer)"
)
_OPTIONS = _any_of(r"(lista\s)?opcion option choice alternativa alternative posible(s\srespuesta)? respuestas\sposible")
OPTION = re.compile(
    r"(?:(?:(?:opcion|option|choice|alternativa|respuesta|answer)(?:e?s)?|opc?|opt|alt|ans|resp?|rta|r) ?)?"
    r"([a-h\d])(?: max.*)?"
)
EXTRAS = {
    "rejected": re.compile(r"(\w+ )?(rejected|non preferred|rechazad[ao]|descartad[ao])( \w+)?"),
    "system": _any_of(r"system(\s(prompt|instruction|message))? sistema"),
    "history": _any_of("history historial"),
    "tools": _any_of("tool function herramienta"),
}
_SOLUTION = _any_of("solucion solution sol ok acierto")
_INSTRUCTION = _any_of("instruction instruccion")
_INPUT = _any_of("input entrada context contexto")
_SENTENCE = re.compile(r"[?!¿¡]|\w{5}\.\s*$")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")

MAX_NAMES = 1_000  # Columns or keys looked at.
SURE, LIKELY, POSSIBLE, FAINT = 4, 3, 2, 1


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """`respuestaCorrecta` and `RESPUESTA_CORRECTA` are both `respuesta correcta`."""
    return " ".join(re.findall(r"[^\W_]+", fold(clean(_CAMEL_HUMP.sub(" ", name[:200])))))


def likeness(name: str, side: tuple[re.Pattern[str], ...]) -> int:
    """How surely a header names this side of an exchange, from 0 to SURE."""
    words = plain(name).split()
    strong, weak, last = side
    if _SENTENCE.search(name[:200]):
        return LIKELY if len(words) == 1 and strong.fullmatch(words[0]) else 0
    if len(words) > 5 or any(map(_NEITHER.fullmatch, words)) or EXTRAS["system"].fullmatch(plain(name)):
        return 0
    if any(map(strong.fullmatch, words)):
        return SURE if len(words) == 1 else LIKELY
    if len(words) == 1:
        return POSSIBLE if weak.fullmatch(words[0]) else FAINT if last.fullmatch(words[0]) else 0
    return FAINT if len(words) == 2 and any(len(word) > 2 and weak.fullmatch(word) for word in words) else 0


def named(pattern: re.Pattern[str], names: Sequence[str]) -> list[int]:
    return [index for index, name in enumerate(names) if pattern.fullmatch(plain(name))]


def _scores(names: Sequence[str]) -> tuple[list[int], list[int]]:
    """Each name counts for the side it resembles more, so `answer_text` is no question."""
    both = [(likeness(name, QUESTION), likeness(name, ANSWER)) for name in names]
    return [q if q > a else 0 for q, a in both], [a if a > q or a == q == FAINT else 0 for q, a in both]


def header_score(names: Sequence[str]) -> int:
    """How surely a row is a header: as surely as it names its less certain side."""
    questions, answers = _scores(names)
    return min(max(questions, default=0), SURE if named(RIGHT, names) else max(answers, default=0))


def hints_at_header(names: Sequence[str]) -> bool:
    """Whether a row reads as labels, though it does not name both sides."""
    filled = [name for name in names if name.strip()]
    if any(plain(name).count(" ") > 3 or _SENTENCE.search(name[:200]) for name in filled):
        return False
    questions, answers = _scores(filled)
    others = [plain(name) for name in filled if not _NEUTRAL.fullmatch(plain(name))]
    return (len(others) < len(filled) and {*others} <= {"text", "texto"}) or (questions + answers).count(SURE) == 1


def choose(names: Sequence[str], given: ReadOptions, spare: Sequence[int] = ()) -> Columns | None:
    """The columns that the options or the names point to. A side left open takes the only `spare` column."""
    questions, answers = _scores(names)
    question = find(given.question_column, names) if given.question_column else None
    answer = find(given.answer_column, names) if given.answer_column else None
    if (given.question_column and question is None) or (given.answer_column and answer is None):
        return None
    if question is not None and question == answer:
        raise DaniError("The question and the reply have the same column. Name two different ones.", remedy="columns")
    if answer is not None and question is None and set(spare) == {answer}:
        return Columns(names, (), answer)
    keys, lists, each = named(RIGHT, names), named(_OPTIONS, names)[:1], named(OPTION, names)
    each = each if len(each) > 1 and not {question, answer} & {*each} else []
    if not lists and (answers.count(SURE) > 1 or named(_SOLUTION, names)):  # As in {"answers": […], "answer": 2}.
        lists = [at for at, name in enumerate(names) if plain(name) in ("answers", "respuestas")][:1]
    reply = _best(answers, question, *keys, *each, *lists)
    if question is None:
        question = _best(questions, answer, *keys)
    if answer is None:  # Options alone will do, since the right one may be marked among them.
        answer = next(
            (
                at
                for at in (*keys, reply, *named(_SOLUTION, names if lists or each else ()), *lists)
                if at not in (None, question)
            ),
            None,
        )
    left = [index for index in spare if index not in (question, answer)]
    if len(left) == (question, answer).count(None):
        question = left.pop(0) if question is None else question
        answer = left.pop(0) if answer is None else answer
    if question is None or answer is None:
        return None
    options = each or lists or ([reply] if answer in keys and reply is not None else [])
    instructed = not given.question_column and any(map(_INSTRUCTION.fullmatch, plain(names[question]).split()))
    inputs = [index for index in named(_INPUT, names) if instructed and index != answer]
    keywords = question in named(KEYWORDS, names)
    return Columns(names, (question, *inputs), answer, tuple(options), extras(names, question, answer), keywords)


def extras(names: Sequence[str], *taken: int) -> dict[str, int]:
    return {part: at for part, pattern in EXTRAS.items() for at in named(pattern, names)[:1] if at not in taken}


def _best(scores: list[int], *taken: int | None) -> int | None:
    free = {index: score for index, score in enumerate(scores) if score and index not in taken}
    top = max(free.values(), default=0)
    best = [index for index, score in free.items() if score == top]
    return best[0] if len(best) == 1 else None


def unclear(names: Sequence[str], given: ReadOptions) -> DaniError:
    """The error for names from which `choose` could make nothing."""
    shown = listed(f"{number}={name}" for number, name in enumerate(names, 1) if name.strip())
    for choice in (given.question_column, given.answer_column):
        if choice and find(choice, names) is None:
            return DaniError(
                "It has no column “{name}”. Name one of these: {columns}.", name=listed([choice]), columns=shown
            )
    return DaniError(
        "It is unclear where the questions and replies are ({columns}). Name their columns.",
        remedy="columns",
        columns=shown,
    )
