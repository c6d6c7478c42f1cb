"""The values of string literals."""

import codecs
import inspect
import re

from tree_sitter import Node

from raisebook.extract.syntax import operands, text, unbracketed

STRINGS = frozenset({"string", "concatenated_string"})
_ESCAPE = re.compile(
    r"""\\(?:[\n\\'"abfnrtv]|[0-3][0-7]{2}|[0-7]{1,2}(?![0-7])|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}"""
    r"|U[0-9a-fA-F]{8}|N\{[ -|]+?\})"
)
_SURROGATE = re.compile("[\ud800-\udfff]")


def string_parts(node: Node) -> list[str | Node]:
    """A literal's decoded text, with an `interpolation` node for each value of an f-string."""
    parts: list[str | Node] = []
    for literal in operands(node) if node.type == "concatenated_string" else [node]:
        children = literal.children
        prefix = text(children[0]).lower() if children else ""
        for child in children:
            if child.type == "interpolation":
                parts.append(child)
            elif child.type == "string_content":
                parts.append(_decoded(text(child), prefix))
            elif child.type == "string_end" and (backslashes := text(child).rstrip("'\"")):
                parts.append(backslashes)  # The grammar counts those that end a raw string as its quote.
    return parts


def string_value(node: Node) -> str | None:
    """The text of a literal that has no interpolation."""
    node = unbracketed(node)
    if node.type not in STRINGS:
        return None
    parts = string_parts(node)
    texts = [part for part in parts if isinstance(part, str)]
    return "".join(texts) if len(texts) == len(parts) else None


def docstring(body: Node) -> str | None:
    first = next((child for child in body.named_children if not child.is_extra), None)
    if first is None or first.type != "expression_statement":
        return None
    value = string_value(first.children[0])
    return inspect.cleandoc(value) or None if value else None


def _decoded(content: str, prefix: str) -> str:
    if "f" in prefix or "t" in prefix:
        content = content.replace("{{", "{").replace("}}", "}")
    if "r" in prefix or "\\" not in content:
        return content
    return _ESCAPE.sub(_unescaped, content)


def _unescaped(escape: re.Match[str]) -> str:
    try:
        value = codecs.decode(escape[0], "unicode_escape")
    except UnicodeDecodeError:
        return escape[0]
    # A lone surrogate cannot be stored, and Python prints it as its escape.
    return escape[0] if _SURROGATE.match(value) else value
