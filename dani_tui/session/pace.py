"""How fast training is going, by the clock on the wall."""

import time
from collections import deque

from dani_model.training.run import Run


class Pace:
    """Averaged over the last few seconds, so that the time left follows the machine's real load."""

    def __init__(self) -> None:
        self._marks: deque[tuple[float, int, int]] = deque(maxlen=25)

    def restart(self) -> None:
        self._marks.clear()

    def measure(self, run: Run, tokens: int) -> tuple[float, float | None]:
        """Tokens a second, and the seconds left if there is enough to go on."""
        now, step = time.perf_counter(), run.snapshot.step
        self._marks.append((now, step, tokens))
        then, step_then, tokens_then = self._marks[0]
        if step <= step_then:
            return 0.0, None
        return (tokens - tokens_then) / (now - then), (run.snapshot.plan.steps - step) * (now - then) / (
            step - step_then
        )
