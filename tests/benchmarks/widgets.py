"""Textual's own tabs, list, footer and palette beside Dani's, in milliseconds of processor time."""

import asyncio
import time

from textual.app import App
from textual.binding import Binding
from textual.fuzzy import Matcher
from textual.widgets import Footer, OptionList, Tabs

from dani_tui.dialogs.picker import Item, matching
from dani_tui.drawing.contents import Drawing
from dani_tui.drawing.layout import line, row, tabs
from dani_tui.drawing.rows import Rows
from dani_tui.widgets.sheet import Sheet

TITLES = [f"Tab {number}" for number in range(16)]
WORDS = [f"palabra {number}" for number in range(50_000)]
CHANGES = 16


class Drawn(Sheet):
    place = 0

    def __init__(self, lines, height):
        super().__init__()
        self.lines, self.styles.height = lines, height

    def state(self):
        return self.place

    def draw(self, width, height):
        return Drawing(self.lines(self.place, width))

    def move(self, place):
        self.place = place
        self.sync()


async def cost(make, change):
    """Of showing the widget, and of one change to it."""

    class Trial(App):
        BINDINGS = tuple(Binding(f"f{number}", f"key({number})", title) for number, title in enumerate(TITLES[:8], 1))
        hidden = 0

        def check_action(self, action, parameters):
            return parameters != (self.hidden,)

    app = Trial()
    app.animation_level = "none"
    async with app.run_test(size=(80, 24)):
        await asyncio.sleep(0.1)
        began = time.process_time()
        await app.mount(widget := make())
        await asyncio.sleep(0.3)
        shown = time.process_time()
        for place in range(CHANGES):
            change(widget, (place + 1) % CHANGES)
            await asyncio.sleep(0.08)
        return f"{1000 * (shown - began):6.1f} to show, {1000 * (time.process_time() - shown) / CHANGES:5.1f} a change"


def rebind(footer, place):
    footer.app.hidden = place % 8 + 1
    footer.app.refresh_bindings()


def listed(place, width):
    return Rows(len(WORDS), lambda i: row(WORDS[i], i == place, width))


async def main():
    titles = [(each, each) for each in TITLES]
    trials = {
        "16 tabs, Textual": (lambda: Tabs(*TITLES), lambda widget, _: widget.action_next_tab()),
        "16 tabs, Dani": (lambda: Drawn(lambda i, width: [tabs(titles, TITLES[i], width, "tab")], 1), Drawn.move),
        "50,000 rows, Textual": (lambda: OptionList(*WORDS), lambda widget, _: widget.action_cursor_down()),
        "50,000 rows, Dani": (lambda: Drawn(listed, 24), Drawn.move),
        "footer, Textual": (Footer, rebind),
        "footer, Dani": (lambda: Drawn(lambda i, _: [line("  ".join(TITLES[i:][:7]))], 1), Drawn.move),
    }
    for title, trial in trials.items():
        print(f"{title:22}{await cost(*trial)}")
    found = Matcher("epoca").match("época") > 0, bool(matching([Item("época", "", bool)], "epoca"))
    print('"epoca" finds "época": Textual {}, Dani {}'.format(*found))


if __name__ == "__main__":
    asyncio.run(main())
