"""HTML and SVG as trees. A string is only ever a text or an attribute's value, so none can become markup."""

import re
from typing import Literal
from xml.etree.ElementTree import Element, tostring

Child = Element | str | None
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def tag(selector: str, /, *children: Child, **attributes: str | float) -> Element:
    """From "name.class.class". In an attribute's name, an underscore stands for a hyphen."""
    name, *classes = selector.split(".")
    element = Element(name, {"class": " ".join(classes)} if classes else {})
    for key, value in attributes.items():
        element.set(key.replace("_", "-"), value if isinstance(value, str) else f"{value:.5g}")
    for child in children:
        if isinstance(child, Element):
            element.append(child)
        elif child and len(element):
            element[-1].tail = (element[-1].tail or "") + child
        elif child:
            element.text = (element.text or "") + child
    return element


def serialised(root: Element, method: Literal["html", "xml"]) -> str:
    return _NOT_XML.sub("\ufffd", tostring(root, encoding="unicode", method=method)) + "\n"
