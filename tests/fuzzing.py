"""Damaged files, and what a reader owes them: a result that works, or a DaniError of one printable line."""

import html
import io
import json
import re
import zipfile
from contextlib import suppress
from dataclasses import replace

import numpy as np

from dani_model.data.examples import Exchange
from dani_model.data.readers import ReadOptions, read, read_preferences
from dani_model.evaluation import report
from dani_model.evaluation.stage_effects import stage_scores
from dani_model.explain.explanation import explain
from dani_model.explain.tokenization import cut
from dani_model.inference.chat import answer, converse
from dani_model.inference.sampling import Sampling
from dani_model.messages import DaniError
from dani_model.pretrained.model import read_model
from dani_model.storage.model_file import load_run, save_run
from dani_model.storage.taught import TaughtFile, preferable
from dani_model.text import has_controls
from dani_model.training.trainer import Trainer
from dani_tui.exports.classwork import passed_over, write_summary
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
        nearly = [not value] if isinstance(value, bool) else [0, value - 1, value + 1] if isinstance(value, int) else []
        return rng.choice(nearly if nearly and rng.random() < 0.5 else VALUES)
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
    if raw.startswith(b"PK"):
        return _damaged_archive(raw, rng)
    if raw[8:10] == b'{"' and raw[7] == 0 and rng.random() < 0.7:  # safetensors: a length, a header, the numbers
        end = 8 + int.from_bytes(raw[:8], "little")
        header = _damaged_text(raw[8:end], rng)
        return len(header).to_bytes(8, "little") + header + raw[end:]
    if (record := re.search(rb'<data id="[^"]*" value="([^"]*)"', raw)) and rng.random() < 0.9:  # a hand-in
        changed = _damaged_text(html.unescape(record[1].decode()).encode(), rng)
        return raw.replace(record[1], changed.replace(b"&", b"&amp;").replace(b'"', b"&quot;"))
    return _damaged_text(raw, rng)


def _damaged_archive(raw, rng):
    if rng.random() < 0.2:
        return scrambled(raw, rng)
    names = zipfile.ZipFile(io.BytesIO(raw)).namelist()
    documents = [name for name in names if name.endswith(".json")]
    if documents and rng.random() < 0.85:
        return rezipped(raw, rng.choice(documents), lambda text: json.dumps(altered(json.loads(text), rng)))
    return rezipped(raw, rng.choice(names), lambda member: _damaged_member(member, rng))


def _damaged_member(raw, rng):
    """Scrambled XML hardly ever parses, so most often one attribute or one text gets another value."""
    if raw.startswith(b"<") and rng.random() < 0.7:
        place = rng.choice(list(re.finditer(rb'(?<==")[^"]*|(?<=>)[^<]+', raw)))
        return raw[: place.start()] + str(rng.choice(VALUES)).encode(errors="replace") + raw[place.end() :]
    return scrambled(raw, rng)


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
        converse(run.snapshot, ["me llamo Ana", "¿cómo me llamo?"])
        cut(run.snapshot, "¿Qué 🙂?").as_json()
        report(run).as_json()
        trainer = Trainer(run)
        if len(run.snapshot.phases) > 1:
            [each.as_json() for each in stage_scores(run)]
            trainer.teach((preferable(PETS[1].question, "Miau.", "Guau."),))
        trainer.teach((Exchange(PETS[0].question, "Ronronea."),))
        trainer.advance(2)
    save_run(replace(trainer.run(), timeline=()), path)
    return [said, corpus.name, *map(str, corpus.notes + corpus.limits), corpus.train[0].text]


def use_taught(path):
    before = TaughtFile(path).read()
    TaughtFile(path).add(PETS[-1])
    assert TaughtFile(path).read() == (*before, PETS[-1])
    return [text for exchange in before for text in exchange]


def use_corpus(path):
    reading = read(path, ReadOptions(format="xls" if path.suffix == ".xls" else None))  # ours has no container
    turns = (turn.text for exchange in reading.exchanges for turn in exchange.history)
    return [*map(str, reading.notes), *(each.text for each in reading.examples), *turns]


def use_preferences(path):
    rows, notes = read_preferences(path)
    assert all(row.chosen != row.rejected for row in rows)
    return [*map(str, notes), *(text for row in rows for text in (*row[:3], *(turn.text for turn in row.history)))]


def use_published(path):
    """The folder that the file is in."""
    model = read_model(path.parent, str(path.parent))
    with np.errstate(all="ignore"):
        said = answer(model, "a Peru", Sampling(max_tokens=3)).text
        cut(model, "a Peru").as_json()
    return [said.replace("\n", ""), model.name]


def use_hand_in(path):
    """With the rest of the class, in the folder that the file is in."""
    room, _ = write_summary(path.parent, path.parent.with_suffix(".html"), replace=True)
    for note in passed_over(room):
        raise DaniError("{note}", note=note)
    return [student.label for student in room.students]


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
