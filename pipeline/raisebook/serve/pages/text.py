"""Text from a dataset as HTML. Only code, paragraphs and placeholders mean anything in it."""

import re
import textwrap
from collections.abc import Iterable

from markupsafe import Markup, escape

TITLE_WIDTH = 130
LONGEST_TITLE_PLACEHOLDER = 32

_CODE_SPAN = re.compile(r"(?<!`)(`{1,2})([^`]+)\1(?!`)")
_FENCED = re.compile(r"^(`{3,})\w*\n(.*?)(?:\n\1$|\Z)", re.DOTALL | re.MULTILINE)
_ITEM = re.compile(r"\n(?=(?:[-*]|\d+\.) )")
_PLACEHOLDER = re.compile(r"\{(?:[^{}]|\{[^{}]*\})+\}")
_WORD = re.compile(rf"(?:{_PLACEHOLDER.pattern}|\S)+")


def inline(text: str) -> Markup:
    return Markup(_CODE_SPAN.sub(r"<code>\2</code>", str(escape(text))))


def paragraphs(text: str) -> Markup:
    html, end = [], 0
    for fenced in _FENCED.finditer(text):
        html += [_paragraphs(text[end : fenced.start()]), f"<pre><code>{escape(fenced[2])}</code></pre>"]
        end = fenced.end()
    return Markup("".join([*html, _paragraphs(text[end:])]))


def _paragraphs(text: str) -> str:
    blocks = (block.strip() for block in re.split(r"\n[ \t\r]*\n", text))
    return "".join(f"<p>{_ITEM.sub('<br>', inline(block))}</p>" for block in blocks if block)


def template(message: str) -> Markup:
    return Markup(_PLACEHOLDER.sub(r"<var>\g<0></var>", str(escape(message))))


def title(message: str, width: int = TITLE_WIDTH) -> str:
    """The start of a message, on one line. It ends at a sentence if it can, and never inside a word."""
    line = _PLACEHOLDER.sub(_abbreviated, " ".join(message.split()))
    if len(line) <= width:
        return line or "(blank message)"
    words = list(_WORD.finditer(line, 0, 4 * width))
    fitting = [word for word in words if word.end() <= width] or words[:1]
    sentences = [word.end() for word in fitting if word.end() > width // 3 and _ends_sentence(line, word)]
    if sentences:
        return line[: sentences[0]]
    end = fitting[-1].end()
    return line if end == len(line) else line[:end].rstrip(",;:") + "\N{NO-BREAK SPACE}…"


def _abbreviated(placeholder: re.Match[str]) -> str:
    return placeholder[0] if len(placeholder[0]) <= LONGEST_TITLE_PLACEHOLDER else "{…}"


def _ends_sentence(line: str, word: re.Match[str]) -> bool:
    is_abbreviation = word[0].lstrip("(").lower() in ("e.g.", "i.e.", "vs.")
    return word[0][-1] in ".!?" and not is_abbreviation and line[word.end() + 1 : word.end() + 2].isupper()


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def summary(prose: str) -> str:
    return textwrap.shorten(prose[:240].replace("`", ""), 160, placeholder=" …")


def web_links(links: Iterable[str]) -> list[str]:
    return [link for link in links if link.startswith(("https://", "http://"))]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
