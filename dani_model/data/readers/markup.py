"""HTML that only formats a text is taken out. HTML that the text is about stays."""

import html
import re

from dani_model.data.readers.limits import MAX_CHARACTERS

_BLOCKS = "p|div|br|hr|li|ul|ol|h[1-6]|table|tbody|thead|tr|td|th|blockquote|pre|details|summary|img"
_INLINE = "b|i|u|s|strong|em|span|a|font|mark|small|big|sub|sup|code|center"
_ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s<>"']+))*+"""
_TAG = re.compile(rf"<(/?)(?:({_BLOCKS})|({_INLINE})){_ATTRIBUTES}\s*/?>", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,10};")
_CODE = re.compile(r"((?<!`)`++[^`]++`+)")
_ABOUT_HTML = re.compile(
    r"\b(?:x?html5?|css|jsx|xml|(?:qu[eé]|cu[aá]l|which|what)\b[^.?]{0,20}\b(?:etiqueta|tag|entidad|entity)s?"
    r"|saltos? de l[ií]nea|line breaks?)\b|\b(?:etiqueta|tag|elemento|element)s? <\w",
    re.IGNORECASE,
)


def unformatted(question: str, answer: str) -> tuple[str, str]:
    if len(question) + len(answer) > 2 * MAX_CHARACTERS:  # It will be skipped, and may be shared by many questions.
        return question, answer
    if "<" not in (both := f"{question} {answer}") and "&" not in both:
        return question, answer
    about = _ABOUT_HTML.search(re.sub(r"\S*[/.]html\b|<\w+ [^<>]*>", "", both))
    if about and "&lt;" not in both:  # Escaped tags show that the bare ones are formatting.
        return question, answer
    return without_tags(question), without_tags(answer)


def without_tags(text: str) -> str:
    """A tag that nothing closes, such as the one in `a<b>c`, is text, and so is whatever stands in backticks."""
    tags = {(tag[1], (tag[2] or tag[3]).lower()) for tag in _TAG.finditer(text)}

    def replace(tag: re.Match[str]) -> str:
        name = (tag[2] or tag[3]).lower()
        opens_text = tag.start() == 0 and name in ("p", "li", "div")
        if not (name in ("br", "hr", "img") or opens_text or {("", name), ("/", name)} <= tags):
            return tag[0]
        return " " if tag[2] else "^" if tag[0].lower() == "<sup>" else ""

    parts = _CODE.split(text)
    parts[::2] = [_ENTITY.sub(lambda entity: html.unescape(entity[0]), _TAG.sub(replace, part)) for part in parts[::2]]
    return "".join(parts) if "".join(parts).strip() or "src=" in text else text
