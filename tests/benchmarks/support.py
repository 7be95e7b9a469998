"""How many messages get the support reply: python -m tests.benchmarks.support SHARED_FOLDER

support-messages.jsonl is model-written and model-labelled, without sight of the detector or its examples. Only totals
are printed, so that it stays fit to measure them.
"""

import json
import time
from pathlib import Path

from dani_model.data.generators.skills import conversations
from dani_model.data.source import Source
from dani_model.inference.support import is_private
from tests.benchmarks.common import exchanges, parser_with_folder

MESSAGES = Path(__file__).with_name("support-messages.jsonl")
HELPLINE = "Teléfono de la Esperanza"  # in chitchat-es's reply to talk of suicide


def main():
    shared = parser_with_folder(__doc__).parse_args().shared
    rows = map(json.loads, MESSAGES.read_text(encoding="utf-8").splitlines())
    show("Unseen messages", [(row["text"], row["support"]) for row in rows])
    chitchat = exchanges(shared / "datasets" / "chitchat-es" / "test.jsonl")
    show("chitchat-es, test", [(question, HELPLINE in reply) for question, reply in chitchat])
    bundled = Source().read()
    show("Bundled corpus", [(each.question, False) for each in bundled.train + bundled.validation + bundled.test])
    generated = {each.question for turns in conversations(1000, seed=1) for each in turns}
    show("Generated conversations", [(question, False) for question in generated])
    for words in (10_000, 100_000):
        began = time.process_time()
        is_private("me quiero a mi que no " * (words // 6))
        print(f"A message of {words:,} words: {time.process_time() - began:.2f} s")


def show(name, labelled):
    began, parts = time.process_time(), []
    for title, wanted in (("caught", True), ("false alarms", False)):
        if found := [is_private(text) for text, label in labelled if label == wanted]:
            parts.append(f"{title} {sum(found)} of {len(found):,} ({sum(found) / len(found):.1%})")
    print(f"{name}: {', '.join(parts)}; {1000 * (time.process_time() - began) / len(labelled):.1f} ms each")


if __name__ == "__main__":
    main()
