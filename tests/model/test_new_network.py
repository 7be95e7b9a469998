import doctest
from pathlib import Path

from dani_model.registry import NETWORKS
from tests.test_doc_examples import blocks


def test_the_manuals_bigram_trains_saves_chats_and_explains_from_outside_the_package(tmp_path, monkeypatch):
    source, session = blocks("new-network.md", "python")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(NETWORKS, "bigram", None)  # so that the entry goes again
    Path("bigram.py").write_text(source, encoding="utf-8")
    failed, attempted = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(session, {}, "", None, 0))
    assert attempted and not failed
