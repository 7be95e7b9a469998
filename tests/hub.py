"""A stand-in for the Hugging Face Hub, inside its own client: no socket is opened."""

import hashlib
import os
from contextlib import contextmanager

import httpx2
import huggingface_hub
from huggingface_hub.utils import _http

from tests.published import write_model

NAME, COMMIT = "HuggingFaceTB/SmolLM2-135M-Instruct", "1" * 40


class Hub:
    def __init__(self, folder):
        self.files = {file.name: file.read_bytes() for file in folder.iterdir()} | {"own.py": b"", "model.bin": b"1"}
        self.fetched = []
        self.fault = lambda request: None  # may raise, or give another response

    def __call__(self, request):
        if response := self.fault(request):
            return response
        if "/api/models/" in request.url.path:
            files = [{"rfilename": name, "size": len(data)} for name, data in self.files.items()]
            return httpx2.Response(200, json={"id": NAME, "sha": COMMIT, "siblings": files})
        data = self.files[name := request.url.path.rpartition("/")[2]]
        self.fetched += [name] * (request.method == "GET")
        headers = {"X-Repo-Commit": COMMIT, "ETag": hashlib.sha1(data).hexdigest(), "Content-Length": str(len(data))}
        return httpx2.Response(200, headers=headers, content=data * (request.method == "GET"))


@contextmanager
def serving(tmp_path, monkeypatch):
    served = Hub(write_model(tmp_path / "served", shards=2))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
    # As for most users of Windows. Wine, besides, claims to have made links that it has not.
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_SYMLINKS", os.name == "nt")
    huggingface_hub.set_client_factory(lambda: httpx2.Client(transport=httpx2.MockTransport(served)))
    yield served
    huggingface_hub.set_client_factory(_http.default_client_factory)
