"""Many short runs of one network, shared out among the cores, with results that come as they are ready."""

import os
from collections.abc import Callable, Iterator
from itertools import batched

from dani_model.training.machine import one_thread
from dani_model.training.threads import side_by_side

BATCH_TOKENS = 128  # enough that the weights are not fetched from memory for only a few rows
THREADS = min(4, os.cpu_count() or 1)


def in_batches[Run](
    work: Callable[[list[Run]], list[float]], tokens: dict[Run, int]
) -> Iterator[tuple[float, dict[Run, float]]]:
    """`tokens` has the length of each run, in order. Yields the share that is done, and the newest results."""
    batches: list[list[Run]] = []
    for run in tokens:
        if not batches or sum(tokens[each] for each in batches[-1]) >= BATCH_TOKENS:
            batches.append([])
        batches[-1].append(run)
    done, total = 0, sum(tokens.values())
    for some in batched(batches, THREADS):
        with one_thread():  # a batch on each core is quicker than each product on all of them
            results = [result for batch in side_by_side(work, some) for result in batch]
        runs = [run for batch in some for run in batch]
        done += sum(tokens[run] for run in runs)
        yield done / total, dict(zip(runs, results, strict=True))
