"""Counts tokens roughly. Real tokenizers must be downloaded, and differ by model."""

import re

# Splits text about as a byte-pair tokenizer does.
_TOKEN = re.compile(r"[^\w\n]?_?[A-Za-z][a-z]{0,6}|_?[A-Z]{2,4}|\d{1,3}| ?[!-/:-@\[-`{-~]{1,3}\n*|\s+|.")


def estimated_tokens(text: str) -> int:
    return len(_TOKEN.findall(text))
