"""Runs a chat template that came with a model. It can reach nothing outside, and cannot go on for ever."""

import json
import re
import sys
import time
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NoReturn

import jinja2
from jinja2.exceptions import SecurityError
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

from dani_model.messages import DaniError
from dani_model.text import clean

MOST_STEPS = 300_000  # lines of Python; a long conversation takes a few thousand
_GENERATION = re.compile(r"(\{%-?)\s*(?:end)?generation\s*(-?%\})")  # marks a reply for training, and writes nothing


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset({"*", "**"})

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        """One such step could fill the memory."""
        sizes = [len(each) if hasattr(each, "__len__") else abs(each) for each in (left, right)]
        if operator == "**" or sizes[0] * sizes[1] > MOST_STEPS:
            raise SecurityError(f"too large: {operator}")
        return super().call_binop(context, operator, left, right)


def render(source: str, **variables: Any) -> str:
    """With the settings and helpers that `transformers` gives a template."""
    tracing = sys.gettrace()
    try:
        template = _compiled(source)
        sys.settrace(_step_counter())
        return template.render(**variables)
    except Exception as error:  # a template can raise whatever Python can
        raise DaniError("The model's chat template failed: {cause}", cause=clean(str(error))[:160]) from error
    finally:
        sys.settrace(tracing)


@lru_cache(maxsize=4)
def _compiled(source: str) -> jinja2.Template:
    sandbox = _Sandbox(trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"])
    sandbox.filters["tojson"] = lambda value, **options: json.dumps(value, **{"ensure_ascii": False, **options})
    sandbox.globals.update(raise_exception=_refuse, strftime_now=time.strftime)
    return sandbox.from_string(_GENERATION.sub(r"\1 if false %}{% endif \2", source))


def _refuse(message: str) -> NoReturn:
    raise jinja2.TemplateError(message)


def _step_counter() -> Callable[..., Any]:
    steps = iter(range(MOST_STEPS))

    def count(*_: object) -> Callable[..., Any]:
        if next(steps, None) is None:
            raise SecurityError("too many steps")
        return count

    return count
