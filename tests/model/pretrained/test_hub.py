import errno
import json
from types import SimpleNamespace

import httpx2
import pytest

from dani_model import DaniError, load_pretrained
from dani_model.pretrained import hardware
from dani_model.pretrained.hub import cache, download, folder_of, quote
from tests.hub import NAME


def raising(error, when=lambda _: True):
    def fault(request):
        if when(request):
            raise error

    return fault


def last_shard(request):
    return request.method == "GET" and "00002-of" in request.url.path


def test_a_quote_fetches_nothing_and_a_download_only_what_is_quoted(hub):
    quoted, progress = quote(NAME), []
    assert not hub.fetched and folder_of(NAME) is None
    assert download(quoted, progress.append) == folder_of(NAME)
    assert sorted(hub.fetched) == sorted(hub.files.keys() - {"own.py", "model.bin"})
    assert progress == sorted(progress) and progress[-1] == sum(len(hub.files[name]) for name in hub.fetched)


def test_once_downloaded_it_needs_no_network(hub):
    with pytest.raises(DaniError, match="not been downloaded"):
        load_pretrained(NAME, download=False)
    first = load_pretrained(NAME).ask("hola", max_tokens=3).text
    hub.fault = raising(AssertionError("the network was used"))
    assert load_pretrained("smollm2-135m-instruct").ask("hola", max_tokens=3).text == first


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (raising(httpx2.ConnectError("down")), "no connection"),
        (lambda _: httpx2.Response(200, text="<html>Sign in to the Wi-Fi"), "no connection"),
        (lambda _: httpx2.Response(404, headers={"X-Error-Code": "RepoNotFound"}), "no public model"),
        (lambda _: httpx2.Response(401, headers={"X-Error-Code": "GatedRepo"}), "is gated"),
        (lambda _: httpx2.Response(403), "error 403"),
        (raising(httpx2.DecodingError("broken"), last_shard), "or it broke"),
        (raising(OSError(errno.ENOSPC, "full"), last_shard), "no room"),
    ],
)
def test_a_failure_gets_a_plain_message_and_the_next_try_works(hub, fault, message):
    hub.fault = fault
    with pytest.raises(DaniError, match=message):
        load_pretrained(NAME)
    assert folder_of(NAME) is None
    hub.fault = lambda _: None
    assert load_pretrained(NAME).language_model.name == "SmolLM2-135M-Instruct"
    assert hub.fetched.count("config.json") == 1


def test_a_cancelled_download_leaves_no_half_file(hub):
    quoted = quote(NAME)

    def cancel(done):
        if done == quoted.total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        download(quoted, cancel)
    assert folder_of(NAME) is None and not list(cache().rglob("*.incomplete"))


def test_no_weight_is_fetched_for_a_model_that_cannot_be_kept_or_run(hub, monkeypatch):
    hub.files["config.json"] = json.dumps(json.loads(hub.files["config.json"]) | {"mlp_bias": True}).encode()
    with pytest.raises(DaniError, match="mlp_bias"):
        load_pretrained(NAME)
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=10))
    with pytest.raises(DaniError, match="no room"):
        load_pretrained(NAME)
    monkeypatch.setattr(hardware, "free_memory", lambda: 10)
    with pytest.raises(DaniError, match="of memory"):
        load_pretrained(NAME)
    assert hub.fetched == ["config.json"]


@pytest.mark.parametrize("name", ["", "no-such-folder", "../up/there", "a/b/c", "x" * 5000])
def test_what_is_no_name_is_not_sent_to_the_hub(hub, name):
    hub.fault = raising(AssertionError("the network was used"))
    with pytest.raises(DaniError, match="neither"):
        load_pretrained(name)
