"""What a large model asks of the computer: memory, and all of its cores."""

import os
from contextlib import suppress
from pathlib import Path

import psutil
from threadpoolctl import threadpool_limits

from dani_model.messages import DaniError, Note

_CONTAINER = Path("/sys/fs/cgroup")


def memory_for(weights: int) -> int:
    """Bytes: four for each weight, and room to read and inspect a conversation."""
    return 4 * weights + min(3 * weights, 400_000_000)


def free_memory() -> int:
    free: int = psutil.virtual_memory().available
    with suppress(OSError, ValueError):  # a container may have a lower limit; with none, the file says "max"
        free = min(free, int((_CONTAINER / "memory.max").read_text()) - psutil.Process().memory_info().rss)
    return max(0, free)


def require_memory(name: str, weights: int) -> None:
    if memory_for(weights) > free_memory():
        raise too_large(name, weights)


def too_large(name: str, weights: int) -> DaniError:
    return DaniError(
        "{name} needs about {needed} of memory, and cannot have it ({free} free). "
        "Close other programs, or choose a smaller model.",
        name=name,
        needed=size(memory_for(weights)),
        free=size(free_memory()),
    )


def size(count: int) -> Note:
    return Note("{size:.1f} GB", size=count / 1e9) if count >= 999_500_000 else Note("{size:.0f} MB", size=count / 1e6)


def use_cores(spare: int) -> None:
    """For a process that has held BLAS to one thread: matrices of this size gain from more."""
    allowed = getattr(psutil.Process(), "cpu_affinity", None)  # macOS has none
    physical = psutil.cpu_count(logical=False) or 1  # memory sets the pace, so a core's second thread adds nothing
    threadpool_limits(max(1, min(8, physical, (len(allowed()) if allowed else os.cpu_count() or 1) - spare)))
