"""A docstring as Markdown, with nothing left out."""

import re
import textwrap
from collections.abc import Iterator
from itertools import groupby

from raisebook.evidence.explain import plain_markup

_CODE_DIRECTIVE = re.compile(r"\s*\.\. (?:code|code-block|testcode|doctest)::")
_LINE_BLOCK = re.compile(r"(?m)^( *(?:\d+\. +)?)\| ")
_TERM = re.compile(r"(?m)^( *)([A-Z].*)\n(?=\1 +[A-Z])")  # A heading with its text indented below.
_WRAPPED_LINE = re.compile(r"\n(?!(?:[-*]|\d+\.) )")  # A list item keeps its own line.


def as_markdown(doc: str) -> str:
    """Each paragraph becomes one line. Literal blocks and `>>>` examples are fenced."""
    parts = []
    for is_code, group in groupby(_classified(doc), key=lambda pair: pair[0]):
        lines = [line for _, line in group]
        if is_code:
            source = textwrap.dedent("\n".join(lines)).strip("\n")
            parts += [f"```python\n{source}\n```"] if source else []
        else:
            text = _TERM.sub(r"\1\2\n\n", _LINE_BLOCK.sub(r"\1", "\n".join(lines).strip("\n")))
            paragraphs = re.split(r"\n{2,}", "\n".join(line.strip() for line in text.split("\n")).strip())
            parts += [plain_markup(_WRAPPED_LINE.sub(" ", paragraph)) for paragraph in paragraphs]
    return "\n\n".join(filter(None, parts))


def _classified(doc: str) -> Iterator[tuple[bool, str]]:
    """Each line, after whether it is code."""
    literal_after: int | None = None  # The indentation of the line that ended in `::`.
    is_doctest = is_fenced = False
    for line in doc.split("\n"):
        text = line.strip()
        indent = len(line) - len(line.lstrip())
        if text and literal_after is not None and indent <= literal_after:
            literal_after = None
        is_doctest = text.startswith(">>>") or (is_doctest and bool(text))
        if text.startswith("```"):
            is_fenced = not is_fenced
        elif is_fenced or is_doctest or literal_after is not None:
            yield True, line
        elif _CODE_DIRECTIVE.match(line):
            literal_after = indent
        elif text.endswith("::") and not text.startswith(".. "):
            literal_after = indent
            yield False, line.rstrip().removesuffix(":") if text != "::" else ""
        else:
            yield False, line
