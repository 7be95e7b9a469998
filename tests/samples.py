"""One small, sound file of every kind that Dani reads, by name. The fuzzing damages them."""

import gzip
import json
from dataclasses import replace
from datetime import UTC, datetime

from dani_model.data.corpus import Corpus
from dani_model.data.examples import Document
from dani_model.lessons.answers import Answer
from dani_model.lessons.hand_in import HandIn, LessonWork, StepWork
from dani_model.storage.model_file import save_run
from dani_model.storage.taught import as_lines, preferable
from dani_model.training.run import new_run
from dani_model.training.stages import after
from dani_model.training.trainer import Trainer, finish
from dani_tui.exports.classwork import hand_in_html
from tests import office
from tests.chats import chatty_run
from tests.pets import PETS, QUICK
from tests.staged import PREFERENCES, TINY, book

FEW = [tuple(each) for each in PETS[:12:3]]


def _each(pattern):
    return "".join(pattern.format(q=q, a=a, n=n) for n, (q, a) in enumerate(FEW, 1))


def _turns(*texts):
    return [{"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(texts)]


def _encoded(files):
    return {
        name: each if isinstance(each, bytes) else (each if isinstance(each, str) else json.dumps(each)).encode()
        for name, each in files.items()
    }


def _node(number, turn):
    message = {"author": {"role": turn["role"]}, "content": {"content_type": "text", "parts": [turn["content"]]}}
    return {"parent": f"n{number - 1}", "message": message}


_CHAT = _turns(*FEW[0], *FEW[1])
_EXPORT = [{"title": "a", "current_node": "n3", "mapping": {f"n{n}": _node(n, turn) for n, turn in enumerate(_CHAT)}}]
_WHATSAPP = _each("[{n}/2/24, 23:10:00] Ana: {q}\n[{n}/2/24, 23:11:00] Taller: {a}\n")
_CELLS = "".join("<w:tr>" + "".join(f"<w:tc>{office.paragraph(c)}</w:tc>" for c in row) + "</w:tr>" for row in FEW)
_HEADED = "".join(office.paragraph(q, style="Heading2") + office.paragraph(a) for q, a in FEW)
_REPEATED = 'table:number-rows-repeated="2"'

CORPORA = _encoded(
    {
        "a.xlsx": office.workbook({"a": [*FEW, ("IVA", (0.21, "# ?/4")), ("hora", (0.5, 45))]}, merged=["A1:A2"]),
        "a.xls": office.xls(),
        "a.ods": office.ods(*((_REPEATED, *row) for row in FEW)),
        "table.docx": office.word(f"<w:tbl>{_CELLS}</w:tbl>"),
        "headed.docx": office.word(_HEADED),
        "a.csv": ("pregunta;respuesta\n" + _each("{q};<b>{a}</b>\n")).encode("cp1252"),
        "quiz.csv": "question,A,B,C,answer\n" + _each("{q},{a},Nada.,Todo.,A\n"),
        "a.tsv": _each("{q}\t{a}\n").encode("utf-16"),
        "a.jsonl": as_lines(PETS[:6]),
        "a.jsonl.gz": gzip.compress(as_lines(PETS[:6]).encode(), mtime=0),
        "chats.json": [{"system": "Sé breve.", "messages": _CHAT}, {"messages": _turns(*FEW[2])}],
        "quiz.json": [{"question": q, "options": [a, "Nada."], "answer": n % 2} for n, (q, a) in enumerate(FEW)],
        "flags.json": [{"question": q, "answers": [{"text": a, "correct": True}, {"text": "No."}]} for q, a in FEW],
        "intents.json": {"intents": [{"tag": "a", "patterns": [q, "hola"], "responses": [a]} for q, a in FEW]},
        "chatgpt.json": _EXPORT,
        "chatgpt.zip": office.zipped({"conversations.json": json.dumps(_EXPORT)}),
        "whatsapp.txt": _WHATSAPP,
        "whatsapp.zip": office.zipped({"_chat.txt": _WHATSAPP, "foto.jpg": "x"}),
        "a.yaml": _each("- question: {q}\n  answer: &a{n} {a}\n"),
        "chatterbot.yml": "categories:\n- a\nconversations:\n" + _each("- - {q}\n  - {a}\n"),
        "labels.txt": _each("Pregunta: {q}\nRespuesta: {a}\n\n"),
        "numbered.txt": _each("{n}. ¿Y {q}?\n{a}\n\n"),
        "quiz.txt": _each("{n}. ¿Y {q}?\na) {a}\nb) Nada.\nRespuesta: a\n\n"),
        "key.txt": _each("{n}. ¿Y {q}?\na) {a}\nb) Nada.\n\n") + "Respuestas\n" + _each("{n}. a\n"),
        "anki.txt": "#separator:tab\n#html:true\n" + _each("{q}\t{a}<br>\n"),
        "cards.txt": _each("{q} :: {a}\n"),
        "a.md": "# FAQ\n\n" + _each("## ¿Y {q}?\n{a}\n\n"),
        "a.qna": _each("# ? {q}\n- otra {n}\n```\n{a}\n```\n\n"),
        "a.gift": _each("::P{n}:: {q} {{={a} ~Nada.#No}}\n\n"),
        "a.srt": _each("{n}\n00:00:0{n},000 --> 00:00:0{n},900\n<i>{a}</i>\n\n"),
        "a.vtt": "WEBVTT\n\n" + _each("00:0{n}.000 --> 00:0{n}.900\n{a}\n\n"),
        "book.txt": f"*** START OF THE PROJECT GUTENBERG EBOOK A ***\n{book(12)}\n*** END OF THE PROJECT GUTENBERG",
        "names.txt": "ana\nluis\neva\nmar\n",
    }
)
PREFERENCE_FILES = _encoded(
    {
        "a.csv": "prompt,chosen,rejected\n" + _each("{q},{a},No sé.\n"),
        "a.jsonl": "\n".join(json.dumps({"prompt": q, "chosen": a, "rejected": "No sé."}) for q, a in FEW),
        "chats.json": [{"chosen": _CHAT, "rejected": _turns(*FEW[0], FEW[1][0], "No sé.")}],
        "transcripts.json": [
            {name: f"\n\nHuman: hola\n\nAssistant: {name}" for name in ("chosen", "rejected")},
        ],
    }
)


def hand_in():
    answers = [Answer(kind, "¿Cuál?", False, "Esta", 0, False, "Esa") for kind in ("prediction", "quiz")]
    answers.append(Answer("writing", "¿Por qué?", given="Porque sí."))
    steps = tuple(StepWork(str(number), number, True, each) for number, each in enumerate(answers, 1))
    lessons = (LessonWork("01-tokens", 1, "Tokens", True, 1, 10, steps),)
    return HandIn("Ana", "a", datetime(2027, 1, 4, tzinfo=UTC), lessons)


def hand_ins():
    work = hand_in()
    return {"a.html": hand_in_html(work, []).encode(), "b.html": hand_in_html(replace(work, name="Bea"), []).encode()}


def staged_run():
    """Pre-trained, fine-tuned, tuned on a file of preferences, and given one choice."""
    text = Corpus("book", (Document(" ".join(book(20).split()), "", book(20)),))
    run = finish(Trainer(new_run(text, {"model": "gpt", **TINY})))
    for name, examples in (("pets", PETS[:8]), ("liked", PREFERENCES)):
        run = finish(Trainer(after(run, Corpus(name, examples), {"epochs": 1})))
    trainer = Trainer(run)
    trainer.teach((preferable("hola", "Miau.", "Guau."),))
    return finish(trainer)


def model_files(folder):
    def pets(model, **more):
        return finish(Trainer(new_run(Corpus("pets", PETS), {"model": model, **QUICK[model], "epochs": 3, **more})))

    runs = {"classic": pets("classic"), "transformer": pets("transformer", pairs=16)}
    for name, run in {**runs, "chats": chatty_run(), "stages": staged_run()}.items():
        save_run(replace(run, timeline=run.timeline[:: len(run.timeline) // 3 + 1]), folder / f"{name}.npz")
    return {file.name: file.read_bytes() for file in folder.glob("*.npz")}
