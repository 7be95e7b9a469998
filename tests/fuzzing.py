"""Damaged files, and what a reader owes them: a result that works, or a DaniError of one printable line."""

import gzip
import io
import json
import zipfile
from contextlib import suppress
from dataclasses import replace

import numpy as np

from dani_model.data.examples import Exchange
from dani_model.data.readers import read
from dani_model.evaluation import report
from dani_model.explain.explanation import explain
from dani_model.inference.chat import answer
from dani_model.messages import DaniError
from dani_model.storage.model_file import load_run, save_run
from dani_model.storage.taught import TaughtFile, as_lines
from dani_model.text import has_controls
from dani_model.training.trainer import Trainer
from tests.pets import PETS

VALUES = [None, True, -1, 0, 1, 2, 3, 50, 4096, 2**40, 10**400, 0.5, 1e308, float("nan"), "", "ab", "\x1b[2J", "\ud800"]
VALUES += ["{x.__class__}", "<end>", "transformer", "adamw", "letters", [], {}, [[]], ["", ""], [["a", "b"]], {"a": 1}]
SCRAPS = [
    b"\0",
    b"\xff\xfe",
    b"\x1b[2J",
    b"\n",
    b"\r",
    b'"',
    b",",
    b"\t",
    b"[" * 5000,
    b"9" * 5000,
    b"\\ud800",
    b"null",
]
_ROWS = "\n".join(f"{question};{reply}" for question, reply in PETS[:6])
_CHATS = [{"messages": [{"role": "user", "content": q}, {"role": "assistant", "content": a}]} for q, a in PETS[:3]]


def _workbook():
    def row(texts):
        return "<row>" + "".join(f'<c t="inlineStr"><is><t>{text}</t></is></c>' for text in texts) + "</row>"

    def link(kind, target):
        kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
        return f'<Relationships><Relationship Id="r" Type="{kinds}/{kind}" Target="{target}"/></Relationships>'

    parts = {
        "_rels/.rels": link("officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": link("worksheet", "sheet.xml"),
        "xl/workbook.xml": '<workbook xmlns:r="r"><sheets><sheet name="a" sheetId="1" r:id="r"/></sheets></workbook>',
        "xl/sheet.xml": f"<worksheet><sheetData>{''.join(map(row, PETS[:4]))}</sheetData></worksheet>",
    }
    with zipfile.ZipFile(result := io.BytesIO(), "w") as archive:
        for name, xml in parts.items():
            archive.writestr(zipfile.ZipInfo(name), xml)
    return result.getvalue()


CORPORA = {
    "a.xlsx": _workbook(),
    "a.csv": f"pregunta;respuesta\n{_ROWS}".encode("cp1252"),
    "a.tsv": _ROWS.replace(";", "\t").encode("utf-16"),
    "a.jsonl": as_lines(PETS[:6]).encode(),
    "a.jsonl.gz": gzip.compress(as_lines(PETS[:6]).encode(), mtime=0),
    "a.json": json.dumps(_CHATS).encode(),
    "a.txt": " ".join(reply for _, reply in PETS).encode(),
}


def scrambled(raw, rng):
    data = bytearray(raw)
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(data) + 1)
        stop = start + rng.choice([0, 1, 1, 4, 30, len(data)])
        data[start:stop] = rng.choice(
            [b"", rng.randbytes(min(4, stop - start)), data[start:stop] * 2, rng.choice(SCRAPS)]
        )
    return bytes(data)


def altered(value, rng):
    """A JSON document with one value, somewhere in it, changed or gone."""
    if not (isinstance(value, dict | list) and value and rng.random() < 0.93):
        return rng.choice(VALUES)
    copy = value.copy()
    key = rng.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
    copy[key] = altered(copy[key], rng)
    if rng.random() < 0.04:
        del copy[key]
    return copy


def rezipped(raw, name, change, compression=zipfile.ZIP_STORED):
    """An archive that is sound, but for what `change` does to the bytes of one member."""
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(raw)) as old, zipfile.ZipFile(result, "w", compression) as new:
        for each in old.namelist():
            new.writestr(each, change(old.read(each)) if each == name else old.read(each))
    return result.getvalue()


def damaged(raw, rng):
    return (_damaged_archive if raw.startswith(b"PK") else _damaged_text)(raw, rng)


def _damaged_archive(raw, rng):
    if rng.random() < 0.2:
        return scrambled(raw, rng)
    names = zipfile.ZipFile(io.BytesIO(raw)).namelist()
    documents = [name for name in names if name.endswith(".json")]
    if documents and rng.random() < 0.85:
        return rezipped(raw, rng.choice(documents), lambda text: json.dumps(altered(json.loads(text), rng)))
    return rezipped(raw, rng.choice(names), lambda member: scrambled(member, rng))


def _damaged_text(raw, rng):
    with suppress(ValueError):
        if rng.random() < 0.5:
            return "\n".join(json.dumps(altered(json.loads(line), rng)) for line in raw.splitlines()).encode()
    return scrambled(raw, rng)


def use_model(path):
    run = load_run(path)
    corpus = run.snapshot.corpus
    with np.errstate(all="ignore"):
        said = answer(run.snapshot, PETS[0].question).text
        explain(run.snapshot, PETS[0].question).as_json()
        report(run).as_json()
        trainer = Trainer(run)
        trainer.teach((Exchange(PETS[0].question, "Ronronea."),))
        trainer.advance(2)
    save_run(replace(trainer.run(), timeline=()), path)
    return [said, corpus.name, *map(str, corpus.notes + corpus.limits), *run.snapshot.corpus.train[0]]


def use_taught(path):
    before = TaughtFile(path).read()
    TaughtFile(path).add(PETS[-1])
    assert TaughtFile(path).read() == (*before, PETS[-1])
    return [text for exchange in before for text in exchange]


def use_corpus(path):
    reading = read(path)
    return [*map(str, reading.notes), *(text for exchange in reading.exchanges for text in exchange)]


def opens(use, path, contents):
    """Whether the file was accepted. Anything but a DaniError escapes."""
    path.write_bytes(contents)
    try:
        shown, accepted = use(path), True
    except DaniError as error:
        shown, accepted = [str(error)], False
        assert path.read_bytes() == contents
    assert not has_controls("".join(shown))
    return accepted
