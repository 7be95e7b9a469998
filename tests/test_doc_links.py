"""What the manual points to exists."""

import re

import pytest

from tests.manual import DOCS, ROOT

PAGES = sorted([*ROOT.glob("*.md"), *DOCS.glob("*.md"), *ROOT.glob("data/*/README.md")])
SOURCES = [path for folder in ("dani_model", "dani_tui", "tests") for path in (ROOT / folder).rglob("*.py")]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_and_source_file_named_exists(page):
    missing = []
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            missing.append(f"{path}#{anchor}")
    named = re.findall(r"`([\w/]+\.py)`", prose(page))
    assert missing + [name for name in named if not any(path.match(name) for path in SOURCES)] == []


@pytest.mark.parametrize("page", ["classic.md", "transformer.md", "gpt.md"])
def test_every_function_beside_a_formula_is_defined(page):
    source = "".join(path.read_text("utf-8") for path in (ROOT / "dani_model").rglob("*.py"))
    tables = "".join(re.findall(r"\| Function \|\n((?:\|.*\n)+)", prose(DOCS / page)))
    named = {name for row in tables.splitlines() for name in re.findall(r"\w+", row.split("|")[-2])}
    assert named and named <= set(re.findall(r"(?:def|class) (\w+)", source))


def test_the_readme_lists_every_page():
    assert set(re.findall(r"\(docs/([\w-]+\.md)", prose(ROOT / "README.md"))) == {
        page.name for page in DOCS.glob("*.md")
    }
