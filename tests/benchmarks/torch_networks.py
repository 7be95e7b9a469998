"""The three networks in eager PyTorch, written the usual way (padded batches, autograd), from the same weights.

Each `prepare` turns a batch into tensors. The benchmark does that beforehand, outside PyTorch's time.
"""

import numpy as np
import torch
from torch.nn import functional

from dani_model.networks.layers import rope_turns
from dani_model.networks.spelling import PIECE_GAIN, pieces, preceding
from dani_model.networks.transformer import GIST_SIZE, PLACES
from dani_model.networks.window import EMPTY, windows_before
from dani_model.tokenizers.vocabulary import UNKNOWN


class Peer:
    def __init__(self, network):
        self.settings, self.vocabulary = network.settings, network.vocabulary
        self.network = network
        self.weights = {name: torch.tensor(weight, requires_grad=True) for name, weight in network.weights.items()}

    def optimizers(self):
        rate, decay, weights = self.settings.rate, self.settings.weight_decay, self.weights
        if self.settings.optimizer == "sgd":
            return [torch.optim.SGD(weights.values(), rate)]
        if self.settings.optimizer == "adamw":
            return [torch.optim.AdamW(weights.values(), rate, (0.9, 0.99), weight_decay=decay, fused=True)]
        matrices = [name for name in weights if name.startswith("layer") and weights[name].ndim == 2]
        rest = [weight for name, weight in weights.items() if name not in matrices]
        return [
            torch.optim.Muon([weights[name] for name in matrices], rate, decay),
            torch.optim.AdamW(rest, rate * 0.75, (0.9, 0.99), weight_decay=decay, fused=True),
        ]

    def logits(self, hidden):
        return torch.addmm(self.weights["output_bias"], hidden, self.weights["output"])

    def rotation(self, length):
        sizes = self.network.config
        return rope_turns(np.arange(length), 1, sizes.head_size, sizes.rope_theta, np.dtype(np.float32))

    def prepare(self, batch):
        return [torch.as_tensor(array) for array in (self.vocabulary.columns[batch.targets.ids], *self.arrays(batch))]

    def loss(self, prepared, training):
        """The mean loss, and the logits."""
        targets, *inputs = prepared
        logits = self.logits(self.hidden(training, *inputs))
        return functional.cross_entropy(logits, targets), logits


def kept(count, dropout, training):
    return torch.rand(count) >= dropout * training


class TorchClassic(Peer):
    def arrays(self, batch):
        questions, replies = batch.questions, batch.targets
        return (
            questions.ids,
            questions.starts,
            questions.owners(),
            replies.owners(),
            windows_before(replies, self.settings.window),
        )

    def hidden(self, training, words, starts, askers, owners, windows):
        table = self.weights["embedding"]
        heard = kept(len(words), self.settings.dropout, training).float()
        shares = heard / torch.bincount(askers, heard).clamp(min=1)[askers]
        means = functional.embedding_bag(words, table, starts, mode="sum", per_sample_weights=shares)
        recent = functional.embedding(windows, table, padding_idx=EMPTY).flatten(1)
        features = torch.cat([means.index_select(0, owners), recent], dim=1)
        return torch.tanh(torch.addmm(self.weights["hidden_bias"], features, self.weights["hidden"]))


class TorchTransformer(Peer):
    def arrays(self, batch):
        questions, replies, settings = batch.questions, batch.targets, self.settings
        length = int((questions.lengths + replies.lengths).max())
        asked = questions.owners() * length + questions.places()
        said = replies.owners() * length + questions.lengths[replies.owners()] + replies.places()
        ids, positions = np.zeros((2, len(batch) * length), np.intp)
        ids[asked], ids[said] = questions.ids, preceding(replies)
        positions[asked], positions[said] = questions.places() % PLACES, PLACES + replies.places() % PLACES
        places = np.arange(length)
        visible = (places <= places[:, None]) | (places < questions.lengths[:, None, None, None])
        found = pieces(batch, self.vocabulary, settings)
        shares = found.shares.astype(np.float32)
        return ids, positions, asked, said, visible, self.rotation(length), found.rows, asked[found.words], shares

    def hidden(self, training, ids, positions, asked, said, visible, rotation, rows, slots, shares):
        weights, settings = self.weights, self.settings
        count, length, width = len(visible), visible.shape[-1], settings.width
        heard = kept(len(ids), settings.dropout, training)
        chosen = heard[slots] & kept(len(rows), settings.piece_dropout, training)
        rows, slots, shares = rows[chosen], slots[chosen], shares[chosen]
        lengths = torch.bincount(slots // length, shares * shares).sqrt()[slots // length]
        scales = PIECE_GAIN * shares / lengths / (1 - settings.piece_dropout * training) ** 0.5
        spelt = torch.zeros(len(ids), width).index_add(
            0, slots, weights["pieces"].index_select(0, rows) * scales[:, None]
        )
        gists = GIST_SIZE * normalised(spelt.view(count, length, width).sum(dim=1))
        ids = ids.index_fill(0, asked[~(heard[asked] & kept(len(asked), settings.piece_dropout, training))], UNKNOWN)
        x = weights["embedding"].index_select(0, ids) + weights["position"].index_select(0, positions) + spelt
        x = x.index_add(0, said, gists.index_select(0, said // length))

        for layer in range(settings.layers):
            attention, merge, expand, expand_bias, contract = (
                weights[f"layer{layer + 1}_{part}"]
                for part in ("attention", "merge", "expand", "expand_bias", "contract")
            )
            q, k, v = (normalised(x) @ attention).view(count, length, 3, settings.heads, -1).unbind(2)
            q, k, v = (part.transpose(1, 2) for part in (rotated(q, rotation), rotated(k, rotation), v))
            mixed = functional.scaled_dot_product_attention(q, k, v, visible).transpose(1, 2).reshape(-1, width)
            if layer == settings.layers - 1:
                x, mixed = x.index_select(0, said), mixed.index_select(0, said)
            x = torch.addmm(x, mixed, merge)
            x = torch.addmm(x, torch.addmm(expand_bias, normalised(x), expand).relu(), contract)
        return normalised(x)


class TorchGPT(Peer):
    def arrays(self, batch):
        sequences, predicting = batch.sequences()
        length = int(sequences.lengths.max())
        slots = sequences.owners() * length + sequences.places()
        ids = np.zeros(len(sequences) * length, np.intp)
        ids[slots] = sequences.ids
        return ids.reshape(-1, length), slots[predicting], self.rotation(length)

    def hidden(self, training, ids, predicting, rotation):
        config = self.network.config
        x = functional.embedding(ids, self.weights["embedding"]).flatten(0, 1)
        for layer in range(config.layers):
            w = {name.removeprefix(f"layer{layer + 1}_"): weight for name, weight in self.weights.items()}
            normal = self.norm(x, w["attention_norm"])
            q, k, v = ((normal @ w[name]).view(*ids.shape, config.heads, -1) for name in ("query", "key", "value"))
            q, k = rotated(self.norm(q, w["query_norm"]), rotation), rotated(self.norm(k, w["key_norm"]), rotation)
            mixed = functional.scaled_dot_product_attention(
                *(each.transpose(1, 2) for each in (q, k, v)), is_causal=True
            )
            mixed = mixed.transpose(1, 2).reshape(-1, config.width)
            if layer == config.layers - 1:
                x, mixed = x.index_select(0, predicting), mixed.index_select(0, predicting)
            x = torch.addmm(x, mixed, w["merge"])
            normal = self.norm(x, w["feed_forward_norm"])
            x = torch.addmm(x, functional.silu(normal @ w["gate"]) * (normal @ w["expand"]), w["contract"])
        return self.norm(x, self.weights["output_norm"])

    def norm(self, x, gain):
        return functional.rms_norm(x, gain.shape, gain, self.network.config.norm_epsilon)

    def logits(self, hidden):
        return functional.linear(hidden, self.weights["embedding"])


def normalised(x):
    return functional.rms_norm(x, x.shape[-1:], eps=1e-5)


def rotated(x, rotation):
    return torch.view_as_real(torch.view_as_complex(x.unflatten(-1, (-1, 2))) * rotation).flatten(-2)


PEERS = {"classic": TorchClassic, "transformer": TorchTransformer, "gpt": TorchGPT}
