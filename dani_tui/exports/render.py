"""Fills the templates beside this file. Every value is escaped, so a user's text is only ever text."""

import re
from dataclasses import asdict
from datetime import date
from functools import partial
from importlib.metadata import version

from jinja2 import Environment, PackageLoader, StrictUndefined

from dani_tui.drawing.ink import LIGHT, probability_wash
from dani_tui.exports import plots
from dani_tui.strings import language, number, percent, say, t
from dani_tui.strings.names import epoch_name, name, shorten
from dani_tui.views.replies import END_MARK, earlier_questions
from dani_tui.views.report import failures, wording
from dani_tui.views.skills import skill_name

_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")

TEMPLATES = Environment(
    loader=PackageLoader("dani_tui.exports"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.globals |= {each.__name__: each for each in (t, say, language, number, percent, name, epoch_name, shorten)}
TEMPLATES.globals |= {"skill_name": skill_name, "earlier_questions": earlier_questions}
TEMPLATES.globals |= {"plots": plots, "words": wording, "mistakes": failures, "version": version, "today": date.today}
TEMPLATES.globals |= {"colours": asdict(LIGHT), "wash": partial(probability_wash, LIGHT), "END_MARK": END_MARK}


def render(template: str, /, **values: object) -> str:
    return _NOT_XML.sub("\ufffd", TEMPLATES.get_template(template).render(values)) + "\n"
