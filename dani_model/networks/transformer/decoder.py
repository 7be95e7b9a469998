"""Writing with a cache: the question goes through the layers once, and after that only the newest token does."""

import numpy as np

from dani_model.arrays import Floats, Ints, Ragged
from dani_model.data.sequences import Batch
from dani_model.networks.protocol import Network
from dani_model.networks.transformer.attention import Cache
from dani_model.networks.transformer.embedding import embed, reply_position, token_vectors
from dani_model.networks.transformer.packing import Group, pack
from dani_model.networks.transformer.stack import run_stack
from dani_model.tokenizers.vocabulary import END


class CachedDecoder:
    def __init__(self, network: Network, batch: Batch) -> None:
        self._network = network
        unread = Ragged.of([[END]] * len(batch))  # any one token
        self._batch = Batch.joined(batch.questions, unread, batch.unknown_words)
        self._written = 0
        self._members: list[Ints] = []  # the replies in each group
        self._past: list[list[Cache]] = []  # by layer, then by group
        self._gists: Floats = np.zeros((len(batch), 0))

    def step(self, previous: Ints | None) -> Floats:
        network = self._network
        if previous is not None:
            order = np.concatenate(self._members)
            stream = token_vectors(network, previous[order], reply_position(np.full(len(order), self._written)))
            stream += self._gists[order]
            places = self._batch.questions.lengths[order] + self._written
            stack = run_stack(network, stream, places, self._groups(), order.argsort(), self._past)
        else:
            packing = pack(self._batch)
            embedded = embed(network, self._batch, packing, None)
            self._members, self._gists = [group.members for group in packing.groups], embedded.gists
            stack = run_stack(network, embedded.stream, embedded.places, packing.groups, packing.reply_rows)
        self._past = [block.attended.caches for block in stack.blocks]
        self._written += 1
        return stack.logits

    def keep(self, rows: Ints) -> None:
        stays = [np.flatnonzero(np.isin(rows, members)) for members in self._members]  # as places in `rows`
        slots = np.empty(len(self._batch), np.intp)  # each reply's place within its group
        for members in self._members:
            slots[members] = np.arange(len(members))
        self._past = [
            [
                Cache(keys[:, slots[rows[staying]]], values[:, slots[rows[staying]]])
                for (keys, values), staying in zip(caches, stays, strict=True)
                if len(staying)
            ]
            for caches in self._past
        ]
        self._members = [staying for staying in stays if len(staying)]
        self._batch, self._gists = self._batch.take(rows), self._gists[rows]

    def _groups(self) -> list[Group]:
        """One new token for each reply. It may see all that came before, so there is no mask."""
        groups, row = [], 0
        for members in self._members:
            groups.append(Group(members, slice(row, row + len(members))))
            row += len(members)
        return groups
