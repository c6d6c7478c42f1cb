"""Python as coloured HTML.

A record's source is a window that can start inside a docstring and that overlaps its neighbours'. So code
is lexed a line at a time, each distinct line once, with only an open string carried between lines.
"""

import keyword
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from html import escape
from typing import Any, NamedTuple

from markupsafe import Markup
from pygments.lexer import inherit
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String, Text

LONGEST_COLOURED_LINE = 1000

_TRIPLE_QUOTES = ('"""', "'''")
_STYLES = {
    Comment: "c",
    String.Interpol: "i",
    String: "s",
    Keyword: "k",
    Operator.Word: "k",
    Number: "n",
    Name.Function: "f",
    Name.Class: "f",
    Name.Decorator: "f",
}
_NAME = rf"(?!(?:{'|'.join(keyword.kwlist)}|match|case)\b)[A-Za-z_]\w*+"


class _Lexer(PythonLexer):
    """Takes a run of uncoloured code in one step, where the base tries some fifty rules on each word."""

    tokens = {  # noqa: RUF012
        "root": [
            (rf"""(?:{_NAME}(?!['"(])|[][ .,:(){{}}=<>+*/%&|!-])++""", Text),
            (rf"{_NAME}(?=\()", Name.Function),
            inherit,
        ]
    }


_LEXER = _Lexer()


class _Lexed(NamedTuple):
    html: str
    open_string: str  # The prefix and quotes of a string that goes on past this line.
    opened_brackets: int


def code(source: str) -> Markup:
    return Markup("\n".join(line.html for line in _lex(source.strip("\n").split("\n"))))


def compared(source: str, other: str) -> Markup:
    """With the lines that `other` lacks marked."""
    lines, shared = source.split("\n"), {"", *other.split("\n")}
    return Markup(
        "".join(
            f"<{tag}>{line.html}\n</{tag}>"
            for text, line in zip(lines, _lex(lines), strict=True)
            for tag in ["span" if text in shared else "mark"]
        )
    )


def window(source: str, first_line: int, marked_line: int) -> Markup:
    """Numbered lines, with the whole statement at `marked_line` marked."""
    lines = source.split("\n")
    start = marked_line - first_line
    # The statement cannot be inside a string. If it seems to be, the window began inside a docstring, and its
    # closing quotes were read as opening ones. So lex again, starting inside that string.
    above = list(_lex(lines[:start]))
    lexed = list(_lex(lines, above[-1].open_string[-3:] if above else ""))
    end, depth = start, 0
    for line, text in zip(lexed[start:], lines[start:], strict=True):
        end, depth = end + 1, depth + line.opened_brackets
        if depth <= 0 and not line.open_string and not text.endswith("\\"):
            break
    return Markup(
        "".join(
            f'<{tag} data-line="{first_line + index}">{line.html}\n</{tag}>'
            for index, line in enumerate(lexed)
            for tag in ["mark" if start <= index < end else "span"]
        )
    )


def _lex(lines: Iterable[str], open_string: str = "") -> Iterator[_Lexed]:
    for line in lines:
        lexed = _lex_line(line, open_string)
        open_string = lexed.open_string
        yield lexed


@lru_cache(maxsize=20_000)
def _lex_line(line: str, open_string: str) -> _Lexed:
    if len(line) > LONGEST_COLOURED_LINE:
        return _Lexed(escape(line), open_string, 0)
    runs: list[list[str]] = []
    still_open, prefix, brackets = "", "", 0
    for position, kind, text in _LEXER.get_tokens_unprocessed(open_string + line):
        style = _style(kind)
        if not style:
            brackets += sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))
        elif style == "s" and text in _TRIPLE_QUOTES:
            still_open = "" if still_open else prefix + text
        prefix = text if kind is String.Affix else ""
        shown = text[max(0, len(open_string) - position) :]
        if runs and runs[-1][0] == style:
            runs[-1][1] += shown
        else:
            runs.append([style, shown])
    html = "".join(
        f'<i class="{style}">{escape(text, False)}</i>' if style else escape(text, False)
        for style, text in runs
    )
    return _Lexed(html, still_open, brackets)


@cache
def _style(kind: Any) -> str:
    return next((style for family, style in _STYLES.items() if kind in family), "")
