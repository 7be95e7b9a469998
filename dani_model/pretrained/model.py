"""A model's folder, opened as a `LanguageModel` like any other."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from dani_model.inference.model import LanguageModel
from dani_model.messages import DaniError
from dani_model.networks.forks import RememberingGPT
from dani_model.pretrained import files
from dani_model.pretrained.config import read_config
from dani_model.pretrained.hardware import require_memory, too_large
from dani_model.pretrained.offers import title
from dani_model.pretrained.template import ChatTemplate
from dani_model.pretrained.tokenizer import PublishedTokenizer
from dani_model.pretrained.weights import read_weights
from dani_model.settings import Settings
from dani_model.text import clean
from dani_model.tokenizers.vocabulary import Vocabulary
from dani_model.training.threads import side_by_side

LONGEST_CONTEXT = 1024  # tokens. Attention takes memory as its square.


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PretrainedModel(LanguageModel):
    template: ChatTemplate
    source: str  # its name on the Hub, or its folder
    earlier: LanguageModel | None = None  # before its template was edited, so that its replies can still be inspected

    @property
    def name(self) -> str:
        return _title(self.source)

    def with_system(self, system: str) -> Self:
        return self.with_template(replace(self.template, system=clean(system)))

    def with_template(self, template: ChatTemplate) -> Self:
        self.require_chat()
        return replace(self, template=template, earlier=self)

    def require_chat(self) -> None:
        if self.continues:
            raise DaniError("A base model has no system prompt and no hidden tokens: it reads only the text.")


class _Sizes(Settings):
    def __post_init__(self) -> None:
        """The limits are for what can be trained here."""


def read_model(folder: Path, source: str) -> PretrainedModel:
    config = read_config(folder)
    require_memory(_title(source), config.size)
    settings = _Sizes(
        model="gpt",
        tokens="bpe",
        layers=config.layers,
        width=config.width,
        heads=config.heads,
        vocabulary=config.vocabulary,
        context=min(config.context, LONGEST_CONTEXT),
    )
    jobs: list[Callable[[], Any]] = [lambda: _read_text_side(folder, settings), lambda: read_weights(folder, config)]
    try:
        (vocabulary, template), weights = side_by_side(lambda job: job(), jobs)
    except MemoryError as error:
        raise too_large(_title(source), config.size) from error
    network = RememberingGPT(settings, vocabulary, weights, published=config)
    return PretrainedModel(network, template=template, continues=not template.source, source=source)


def _read_text_side(folder: Path, settings: Settings) -> tuple[Vocabulary, ChatTemplate]:
    tokenizer = PublishedTokenizer(folder, settings.vocabulary)
    described = {
        **files.read_json(folder / files.SPECIAL_TOKENS, dict[str, Any], optional=True),
        **files.read_json(folder / files.TOKENIZER_CONFIG, dict[str, Any], optional=True),
    }
    template = ChatTemplate(tokenizer, _template_source(folder, described), _named_tokens(described))
    tokens = tokenizer.table()
    vocabulary = Vocabulary(tokenizer, tokens, tuple(range(len(tokens))), _stops(folder, template))
    if template.source:  # one that cannot work is better found now
        template.prompt(vocabulary, (), "?", settings.context)
    return vocabulary, template


def _title(source: str) -> str:
    return clean(title(Path(source).as_posix()))


def _template_source(folder: Path, described: dict[str, Any]) -> str:
    if (folder / files.TEMPLATE).exists():
        return files.read_text(folder / files.TEMPLATE)
    given = described.get("chat_template") or ""
    if isinstance(given, list):  # several, by name
        usual = (each.get("template") for each in given if isinstance(each, dict) and each.get("name") == "default")
        given = next(usual, None)
    if not isinstance(given, str):
        raise files.damaged(folder / files.TOKENIZER_CONFIG, "chat_template")
    return given


def _named_tokens(described: dict[str, Any]) -> dict[str, str]:
    tokens = {name: value.get("content") if isinstance(value, dict) else value for name, value in described.items()}
    return {name: token for name, token in tokens.items() if name.endswith("_token") and isinstance(token, str)}


def _stops(folder: Path, template: ChatTemplate) -> tuple[int, ...]:
    """The tokenizer's own end first, as it is the one that a template ends a reply with."""
    tokens, ending = template.tokenizer.table(), template.variables.get("eos_token")
    stops = [tokens.index(ending)] if ending in tokens else []
    for name in (files.GENERATION, files.CONFIG):
        if (given := files.read_json(folder / name, dict[str, Any], optional=True).get("eos_token_id")) is not None:
            listed = given if isinstance(given, list) else [given]
            stops += [id_ for id_ in listed if isinstance(id_, int) and 0 <= id_ < len(tokens)]
            break
    if not stops:
        raise DaniError("This model names no token that ends a text (eos_token_id).")
    return tuple(dict.fromkeys(stops))
