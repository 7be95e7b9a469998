import queue
import threading

import pytest

from dani_model.messages import DaniError
from dani_tui.session.background import Background


@pytest.fixture
def posted():
    return queue.SimpleQueue()


def drain(posted, background):
    while background.busy:
        posted.get(timeout=30)()


def test_an_earlier_result_never_overwrites_a_newer_request(posted):
    background, release = Background(posted.put), threading.Event()
    background.want("old", lambda _: release.wait() and "old result")
    background.want("new", lambda _: "new result")
    release.set()
    posted.get(timeout=30)()
    assert background.result.value is None
    drain(posted, background)
    assert background.result.value == "new result"


def test_cancelled_work_stops_at_its_next_report(posted):
    background, cancelled, reached = Background(posted.put), threading.Event(), []

    def work(progress):
        cancelled.wait()
        progress(0.5)
        reached.append("the end")

    background.want("proof", work)
    background.cancel()
    cancelled.set()
    posted.get(timeout=30)()
    assert (reached, background.result.key) == ([], None)


def test_a_mistake_becomes_a_message_and_a_fault_is_raised(posted):
    def mistake(_):
        raise DaniError("No such word.")

    background = Background(posted.put)
    background.want(1, mistake)
    drain(posted, background)
    assert str(background.result.problem) == "No such word."
    background.want(2, lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        drain(posted, background)
