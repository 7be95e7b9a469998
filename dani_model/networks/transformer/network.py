"""The transformer's weights, and its forward pass from ids to logits."""

import numpy as np

from dani_model.arrays import Floats
from dani_model.data.sequences import Batch
from dani_model.networks.layers import Gradients, add_rows
from dani_model.networks.presets import transformer_defaults
from dani_model.networks.protocol import Decoder, Forward, Network
from dani_model.networks.transformer.block import EXPANSION, block_shapes
from dani_model.networks.transformer.decoder import CachedDecoder
from dani_model.networks.transformer.distractors import with_distractors
from dani_model.networks.transformer.embedding import PIECE_GAIN, PLACES, embed
from dani_model.networks.transformer.packing import pack
from dani_model.networks.transformer.spelling import spellings
from dani_model.networks.transformer.stack import run_stack, weight_name
from dani_model.networks.transformer.trace import lay_open, strengths, writes
from dani_model.settings import Settings
from dani_model.tokenizers.templates import OneTurn
from dani_model.tokenizers.vocabulary import Vocabulary

# Pieces start at zero, so one that training never met says nothing.
SPREADS = {"embedding": 0.2, "position": 0.3, "pieces": 0, "merge": 0.02, "contract": 0.02, "output": 0.05, "bias": 0}


class Transformer(Network):
    template = OneTurn()
    defaults = staticmethod(transformer_defaults)
    batches_by_length = True

    @classmethod
    def shapes(cls, settings: Settings, vocabulary: Vocabulary) -> dict[str, tuple[int, ...]]:
        width = settings.width
        return {
            "embedding": (len(vocabulary), width),
            "pieces": (settings.pairs + len(spellings(vocabulary, settings.ngram).numbers), width),
            "position": (2 * PLACES, width),
            **{
                weight_name(layer, part): shape
                for layer in range(settings.layers)
                for part, shape in block_shapes(width).items()
            },
            "output": (width, len(vocabulary.outputs)),
            "output_bias": (len(vocabulary.outputs),),
        }

    @classmethod
    def spread(cls, name: str, shape: tuple[int, ...], settings: Settings) -> float:
        return float(SPREADS.get(name.rpartition("_")[2], settings.width**-0.5))

    @classmethod
    def working_numbers(cls, settings: Settings, tokens: int) -> int:
        per_layer = (10 + 2 * EXPANSION) * settings.width + settings.heads * tokens
        return tokens * (settings.layers + 1) * per_layer

    @property
    def units(self) -> tuple[str, ...]:
        parts = [*(f"H{head + 1}" for head in range(self.settings.heads)), "FF"]
        return ("embedding", *(f"L{layer + 1}.{part}" for layer in range(self.settings.layers) for part in parts))

    @property
    def heads(self) -> tuple[int, ...]:
        return tuple(unit for unit in range(len(self.units)) if unit % (self.settings.heads + 1))

    def forward(self, batch: Batch, rng: np.random.Generator | None = None) -> Forward:
        if rng is not None:
            batch = with_distractors(batch, self.settings.distractors, rng)
        packing = pack(batch)
        embedded = embed(self, batch, packing, rng)
        stack = run_stack(self, embedded.stream, embedded.places, packing.groups, packing.reply_rows)

        def backward(d_logits: Floats) -> Gradients:
            d_stream, gradients = stack.backward(d_logits)
            gradients |= embedded.backward(d_stream)
            return {name: gradients[name] for name in self.weights}

        def activations() -> Floats:
            return strengths(writes(self, packing, stack, np.arange(len(stack.logits))))

        return Forward(
            stack.logits, stack.hidden, backward, activations, lambda n: lay_open(self, batch, packing, stack, n)
        )

    def decoder(self, batch: Batch) -> Decoder:
        return CachedDecoder(self, batch)

    def word_vectors(self) -> Floats:
        """Each token's own vector, plus its n-grams as they would add up in a question of that one word."""
        spelt = spellings(self.vocabulary, self.settings.ngram).of_ids
        scales = PIECE_GAIN / np.sqrt(spelt.lengths.repeat(spelt.lengths), dtype=np.float32)
        ngrams = self.weights["pieces"][self.settings.pairs + spelt.ids] * scales[:, None]
        return self.weights["embedding"] + add_rows(spelt.owners(), ngrams, len(spelt))
