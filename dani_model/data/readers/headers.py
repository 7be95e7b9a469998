"""Which of a table's headers, or of a record's keys, name the question and the reply."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from dani_model.data.readers.collector import listed
from dani_model.data.readers.options import ReadOptions
from dani_model.messages import DaniError
from dani_model.text import clean, fold


def _any_of(words: str) -> re.Pattern[str]:
    """Matches each of the words and its plural."""
    return re.compile(f"(?:{'|'.join(words.split())})(?:e?s)?")


# Each side has words that can mean little else, then words that count when there is none better.
QUESTION = (
    _any_of("pregunta question prompt instruction instruccion consulta query queries cuestion duda enunciado"),
    _any_of(
        "q p preg input entrada user usuario human humano cliente customer alumno estudiante student request peticion"
        " message mensaje utterance pattern patron frase text texto source src origen problem problema term termino"
        " concept concepto word palabra front anverso"
    ),
)
ANSWER = (
    _any_of("respuesta answer response reply replies completion contestacion"),
    _any_of(
        "a r resp output salida assistant asistente bot chatbot dani gpt agent agente profesor teacher target tgt"
        " destino solution solucion definition definicion meaning significado translation traduccion back reverso"
    ),
)
_ABOUT_A_COLUMN = _any_of("id n no num numero number tipo type fecha date idioma lang language score count categoria")
_NEUTRAL = _any_of(  # Headers that do not say which side they are.
    r"english spanish ingles español espanol (column|columna|col|campo|field)\s?\d id tema topic label etiqueta intent"
    " intencion info informacion information descripcion description content contenido key clave value valor"
)
_INSTRUCTION = _any_of("instruction instruccion")
_INPUT = _any_of("input entrada context contexto")
_SENTENCE = re.compile(r"[?!¿¡]|\w{5}\.\s*$")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")

MAX_NAMES = 1_000  # Columns or keys looked at.
SURE, LIKELY, POSSIBLE, FAINT = 4, 3, 2, 1


@dataclass(frozen=True)
class Columns:
    """Positions from 0. Plain text has no question column, and Alpaca's `input` is a second one."""

    question: tuple[int, ...]
    answer: int


@lru_cache(maxsize=1024)
def _words(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", fold(clean(_CAMEL_HUMP.sub(" ", name[:200])))))


def likeness(name: str, side: tuple[re.Pattern[str], re.Pattern[str]]) -> int:
    """How surely a header names this side of an exchange, from 0 to SURE."""
    words = _words(name)
    strong, weak = side
    if _SENTENCE.search(name[:200]):
        return LIKELY if len(words) == 1 and strong.fullmatch(words[0]) else 0
    if len(words) > 5 or any(map(_ABOUT_A_COLUMN.fullmatch, words)):
        return 0
    if any(map(strong.fullmatch, words)):
        return SURE if len(words) == 1 else LIKELY
    if len(words) == 1:
        return POSSIBLE if weak.fullmatch(words[0]) else 0
    return FAINT if len(words) == 2 and any(len(word) > 2 and weak.fullmatch(word) for word in words) else 0


def _scores(names: Sequence[str]) -> tuple[list[int], list[int]]:
    """Each name counts for the side it resembles more, so `answer_text` is no question."""
    both = [(likeness(name, QUESTION), likeness(name, ANSWER)) for name in names]
    return [q if q > a else 0 for q, a in both], [a if a > q or a == q == FAINT else 0 for q, a in both]


def header_score(names: Sequence[str]) -> int:
    """How surely a row is a header: as surely as it names its less certain side."""
    questions, answers = _scores(names)
    return min(max(questions, default=0), max(answers, default=0))


def hints_at_header(names: Sequence[str]) -> bool:
    """Whether a row reads as labels, though it does not name both sides."""
    filled = [name for name in names if name.strip()]
    if any(len(_words(name)) > 4 or _SENTENCE.search(name[:200]) for name in filled):
        return False
    questions, answers = _scores(filled)
    others = [name for name in filled if not _NEUTRAL.fullmatch(" ".join(_words(name)))]
    if len(others) < len(filled) and all(_words(name) in (("text",), ("texto",)) for name in others):
        return True
    return (questions + answers).count(SURE) == 1


def is_number(choice: str) -> bool:
    return re.fullmatch(r"[0-9]{1,9}", choice.strip()) is not None


def find(choice: str, names: Sequence[str]) -> int | None:
    """The position that an option means: a number from 1, else a name, whatever its case and accents."""
    if is_number(choice):
        return int(choice) - 1 if 1 <= int(choice) <= len(names) else None
    if choice in names:
        return names.index(choice)
    wanted = fold(clean(choice))
    return next((index for index, name in enumerate(names) if fold(clean(name[:200])) == wanted), None)


def choose(names: Sequence[str], options: ReadOptions, spare: Sequence[int] = ()) -> Columns | None:
    """The columns that the options or the names point to. A side left open takes the only `spare` column."""
    questions, answers = _scores(names)
    question = find(options.question_column, names) if options.question_column else None
    answer = find(options.answer_column, names) if options.answer_column else None
    if (options.question_column and question is None) or (options.answer_column and answer is None):
        return None
    if question is not None and question == answer:
        raise DaniError("--question-column and --answer-column name the same column. Name two different ones.")
    if answer is not None and question is None and set(spare) == {answer}:
        return Columns((), answer)
    if question is None:
        question = _best(names, questions, answer)
    if answer is None:
        answer = _best(names, answers, question)
    left = [index for index in spare if index not in (question, answer)]
    if len(left) == (question, answer).count(None):
        question = left.pop(0) if question is None else question
        answer = left.pop(0) if answer is None else answer
    if question is None or answer is None:
        return None
    if options.question_column or not any(map(_INSTRUCTION.fullmatch, _words(names[question]))):
        return Columns((question,), answer)
    inputs = [index for index, name in enumerate(names) if index != answer and _INPUT.fullmatch(" ".join(_words(name)))]
    return Columns((question, *inputs), answer)


def _best(names: Sequence[str], scores: list[int], taken: int | None) -> int | None:
    top = max((score for index, score in enumerate(scores) if index != taken), default=0)
    best = [index for index, score in enumerate(scores) if score == top > 0 and index != taken]
    return best[0] if len(best) == 1 else None


def unclear(names: Sequence[str], options: ReadOptions) -> DaniError:
    """The error for names from which `choose` could make nothing."""
    shown = listed(f"{number}={name}" for number, name in enumerate(names, 1) if name.strip())
    for choice in (options.question_column, options.answer_column):
        if choice and find(choice, names) is None:
            return DaniError(
                "It has no column “{name}”. Name one of these: {columns}.", name=listed([choice]), columns=shown
            )
    return DaniError(
        "It is unclear where the questions and replies are ({columns}). Use --question-column and --answer-column.",
        columns=shown,
    )
