"""Finds every message template in the source."""

import ast
from pathlib import Path

from jinja2 import Environment, nodes

ROOT = Path(__file__).parents[2]


def templates():
    """Each literal first argument of t, Note or DaniError, with a file that has it."""
    found = {}
    for file in sorted([*ROOT.glob("dani_model/**/*.py"), *ROOT.glob("dani_tui/**/*.py")]):
        calls = (node for node in ast.walk(ast.parse(file.read_text("utf-8"))) if isinstance(node, ast.Call))
        for call in sorted(calls, key=lambda call: call.lineno):
            named = isinstance(call.func, ast.Name) and call.func.id in ("t", "Note", "DaniError")
            if named and isinstance(call.args[0], ast.Constant):
                found.setdefault(call.args[0].value, file.relative_to(ROOT))
    for file in sorted(ROOT.glob("dani_tui/exports/templates/*.html")):
        for call in Environment().parse(file.read_text("utf-8")).find_all(nodes.Call):
            if isinstance(call.node, nodes.Name) and call.node.name == "t":
                found.setdefault(call.args[0].value, file.relative_to(ROOT))
    return found
