"""Questions and answers as people write them in a text: labelled, numbered, in bold or under headings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile

from dani_model.data.readers.collector import Collector
from dani_model.data.readers.quiz import LETTERED, MARK
from dani_model.data.readers.records import PAIR, QUIZ, Record
from dani_model.data.readers.written_quiz import (
    is_option,
    key_list,
    keyed,
    lettered,
    one_a_line,
    opens_question,
    unlettered,
)
from dani_model.data.remarks import Remark
from dani_model.text import clean

_NUMBER = r"\d{1,4}(?:\\?[.)]-?|[ºª:]|\s?[-–])"
_LABEL = (  # Any bullet, bold or number, then a word with its mark, or else a short form.
    r"(?:[-*>•#]++\s*)?[*_]{{0,2}}(?:\d+[.)]\s*)?"
    r"(?:(?:{})\s?#?\d*[*_]{{0,2}}\s*+(?::|\.?[-–]\s|[.)=]\s|\.-|$)|{})[*_]{{0,2}}\s*"
)
_ASKS = re.compile(
    _LABEL.format("pregunta|question|q|p|usuario|user|humano?|cliente|prompt|anverso|front", "(?!)"), re.I
)
_ANSWERS = re.compile(
    _LABEL.format(
        "la respuesta correcta es|the correct answer is"
        "|(?:respuesta )?correcta|respuesta|opción correcta|(?:correct )?answer|solución|response|resp|rp?ta|ans"
        "|bot|chatbot|asistente|assistant|dani|reverso|back",
        r"[ar]\d*[*_]{0,2}\s?:|r\d*(?:/+[.:]?|\.-?|\s?=|\))",
    ),
    re.IGNORECASE,
)
_INLINE_ANSWER = re.compile(r"(?<=\S)(?:\s?[|;]\s?|\s++)(?=[*_]{0,2}(?:(?i:respuesta|answer)|R|A):)")
_HEADING = re.compile(r"(#{1,6})\s+(.*)")
_QUESTION = re.compile(r"(?![-—–«\"“]).{1,300}\?[*_\"»”\s#]{0,4}(?:</\w+>)*(?:\{#.*\}|\([^()]*\))?")
_OPENERS = {  # In the order in which they are tried.
    "label": _ASKS,
    "heading": re.compile(r"#{1,6}\s+(?:\?\s*)?|(?:<details>\s*)?<summary>"),
    "bold": re.compile(rf"(?:[-*]\s+|{_NUMBER}\s*)?(?=(\*\*|__)[^*_]+\?\1)"),
    "number": re.compile(rf"{_NUMBER}(?!\d)\s*"),
    "bare": re.compile(rf"(?:[-*•]\s+(?=¿))?(?={_QUESTION.pattern}$)"),
}
_WONDERING = re.compile(r"\?|^\W*(?:qué|cómo|cuál|cuánt|cuándo|dónde|quién|por qué|what|how|why|when|where|who)", re.I)
_FAQ = re.compile(r"faq|preguntas|dudas|questions|cuestionario", re.IGNORECASE)
_NO_CONTENT = re.compile(r"[-=*_]{3,}|```\w*|>\s.*!#.*|</?details>|<!--.*-->")
_ABOUT_THE_QUESTION = re.compile(r"(categoría|category|dificultad|difficulty|tema|tags)\s?:", re.IGNORECASE)
_NEAR = 10  # Lines of an answer in which options are looked for.


@dataclass
class _Entry:
    place: int
    opener: str
    question: str
    body: list[str]


def written(text: str, out: Collector, suffix: str, promised: bool) -> Iterator[Record] | None:
    """None unless most of the text is questions of one style, each with its answer."""
    sample = [clean(line) for line in text[:100_000].split("\n")]
    for style in _OPENERS:
        entries, outside = _entries(sample, style)
        if _is_convincing(entries, [sample[place - 1] for place in outside], style, promised):
            entries, outside = _entries([clean(line) for line in text.split("\n")], style)
            for place in outside:
                out.skip(place, Remark.OUTSIDE)
            markdown = suffix in (".md", ".qna") or (style in ("heading", "bold") and suffix != ".docx")
            quizzing = _is_quiz(entries)
            return (_record(entry, markdown, quizzing) for entry in entries)
    return None


def _entries(lines: list[str], style: str) -> tuple[list[_Entry], list[int]]:
    """Each question with the lines under it, and the numbers of the lines under none."""
    entries: list[_Entry] = []
    outside, current, level, fenced, step = [], None, 0, False, 0
    lines, keys = key_list(lines)
    if style == "heading":
        levels = [len(found[1]) for line in lines if (found := _HEADING.match(line)) and "?" in line]
        levels = levels or [len(found[1]) for line in lines if (found := _HEADING.match(line))]
        level = max(sorted(set(levels), reverse=True), key=levels.count, default=0)
    filled = [(place, line) for place, line in enumerate(lines, 1) if line]
    for (place, line), (_, below) in pairwise([*filled, (0, "")]):
        fenced ^= line.count("```") == 1
        if _NO_CONTENT.fullmatch(line) and not line.startswith("```"):
            continue
        opener, heading = (None, None) if fenced else (_OPENERS[style].match(line), _HEADING.match(line))
        if opener and heading and style == "heading" and "?" not in line and len(heading[1]) != level:
            opener = None
        if opener and style == "number" and current and "?" not in line:  # Steps in an answer are numbered too.
            number = int(re.split(r"\D", line)[0])
            is_step = not keys and number in (1, step + 1) and (step or not any(map(is_option, current.body[-_NEAR:])))
            step, opener = (number, None) if is_step else (0, opener)
        if not opener and style == "bare" and current and opens_question(below, current.body[:_NEAR]):
            opener = None if is_option(line) else re.match("", line)
        if opener and style == "bare" and (_ANSWERS.match(line) or (current and not current.body)):
            opener = None
        if opener:
            question, *rest = _INLINE_ANSWER.split(line[opener.end() :], maxsplit=1)
            if style in ("bold", "number") and not rest and not _QUESTION.fullmatch(question):
                question, *rest = re.split(r"(?:(?<=\?)|(?<=\?\*\*))\s+", question, maxsplit=1)
            entries.append(current := _Entry(place, opener[0], question, rest))
            step = 0
        elif _ABOUT_THE_QUESTION.match(line):
            outside.append(place)
        elif current and not (heading and (style != "heading" or len(heading[1]) < level)):
            current.body.append(line)
        else:
            current = None
            outside.append(place)
    for entry in entries if keys else ():
        if (numbered := re.match(r"\W*(\d{1,4})\W", lines[entry.place - 1])) and int(numbered[1]) in keys:
            entry.body.append(f"Respuesta: {keys[int(numbered[1])]}")
    return entries, outside


def _is_convincing(entries: list[_Entry], outside: list[str], style: str, promised: bool) -> bool:
    answered = [each for each in entries if each.body]
    labelled = sum(any(map(_ANSWERS.match, each.body)) for each in answered)
    lines = sum(len(each.body) + 1 for each in entries)
    if promised or not answered:
        return bool(answered)
    if 2 * labelled > len(entries) or _is_quiz(entries):
        return len(outside) <= 3 * lines and lines < 40 * len(entries)
    announced = style != "label" and any(len(line) < 60 and _FAQ.search(line) for line in outside[:2])
    announced |= style == "number" and len(entries) > 2 and all(len(each.body) == 1 for each in entries)
    asking = [each for each in answered if announced or _WONDERING.search(each.question)]
    if len(asking) < 2 or 2 * len(asking) < len(entries):
        return False
    if style != "bare":
        return len(outside) <= 2 * lines and lines <= 40 * len(entries)
    # A story has questions too, but further apart and after other sentences. A list of questions has no answers.
    story = not announced and any(line.endswith(".") for line in outside)
    close = len(asking) > 2 and lines <= 3 * len(entries) if story else lines <= 8 * len(entries)
    return close and len(outside) <= 2 + lines / 10 and 2 * sum(e.body[-1][-1] == "?" for e in answered) <= len(entries)


def _is_quiz(entries: list[_Entry]) -> bool:
    """Whether most questions have options, one of which is said to be right."""
    quizzes = filter(None, (_quiz("", each.body, quizzing=True) for each in entries[:100]))
    keyed = sum(bool(key) or any(map(MARK.search, options)) for _, key, options in quizzes)
    return keyed > max(1, len(entries[:100]) / 2)


def _record(entry: _Entry, markdown: bool, quizzing: bool) -> Record:
    question, body = re.sub(rf"^{_NUMBER}\s+", "", entry.question), entry.body
    if len(body) > 1 and "¿" in question and "?" not in question and body[0].endswith("?"):  # It was wrapped.
        question, body = f"{question} {body[0]}", body[1:]
    if quiz := _quiz(question, body, quizzing):
        return Record(entry.place, [_plain(quiz[0], markdown), *quiz[1:]], QUIZ)
    labels = [at for at, line in enumerate(body) if _ANSWERS.match(line)]
    phrasings = []
    if "?" in entry.opener:  # A .qna file has phrasings, then filters, then the answer in a fence.
        phrasings = [line[2:] for line in takewhile(lambda line: line.startswith("- "), body)]
        fences = [at for at, line in enumerate(body) if line.startswith("```")]
        body = body[fences[0] + 1 : fences[-1]] if len(fences) > 1 else body[len(phrasings) :]
    elif labels and (labels[0] == 0 or "?" not in question or _ASKS.match(entry.opener)):
        question = " ".join([question, *body[: labels[0]]])  # It runs on up to the answer's label.
        body = [_unlabelled(line) for line in body[labels[0] :]]
    elif body and not question:
        question, *body = body
    elif body and not any(map(LETTERED.match, body[1:])):  # "A." is a label unless a "B." follows.
        body = [re.sub(r"^A\d*[.)] |^[-•] " if len(body) == 1 else r"^A\d*[.)] ", "", body[0]), *body[1:]]
    questions = [_plain(each, markdown) for each in (question, *phrasings)]
    return Record(entry.place, [questions, _plain("\n".join(body), markdown)], PAIR)


def _quiz(question: str, body: list[str], quizzing: bool) -> tuple[str, str, list[str]] | None:
    """The question, the key and the options. With no key, the right option should have a mark."""
    label = next((at for at in reversed(range(len(body))) if _ANSWERS.match(body[at])), len(body))
    key = next(filter(None, map(_unlabelled, body[label:])), "").strip(".* ")
    above, options, alone = lettered(one_a_line(body[:label]) if key else body[:label])
    if options and (quizzing or key or alone or any(map(MARK.search, options)) or len(options) == len(body) > 2):
        return " ".join([question, *above]), key or alone, options
    if key and (options := keyed(body[:label], key)):  # A word processor's own letters are not in the text.
        return question, key, options
    return (question, *found) if quizzing and label == len(body) and (found := unlettered(body)) else None


def _unlabelled(line: str) -> str:
    return line[label.end() :] if (label := _ANSWERS.match(line)) else line


def _plain(text: str, markdown: bool) -> str:
    if text.count("**") == 1:  # Its partner was part of the label.
        text = text.replace("**", "")
    if not markdown or len(text) > 100_000 or not re.search(r"[*_`\[<>#\\]", text):
        return text
    from markdown_it import MarkdownIt

    parts = [
        part for block in MarkdownIt().parse(text.replace("</summary>", "")) for part in (block.children or [block])
    ]
    return "".join(
        f"`{part.content}`" if part.type == "code_inline" and "<" in part.content
        else "" if part.type == "image" else part.content or " " * (part.block or part.type.endswith("break"))
        for part in parts
    )  # fmt: skip
