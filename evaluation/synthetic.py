"""Made-up failures for fitting, since the real ones cover few of the records."""

import random
import re
from collections.abc import Iterator, Sequence

from evaluation.failures import Failure
from raisebook.dataset.evidence import Evidence
from raisebook.dataset.record import Record

EDITED_WORDS = 0.2  # The share of words that a made-up rewording drops, replaces or adds.
SHORTEST = 5  # Words. A shorter message is mostly values, and says nothing about weights.

_VALUE = re.compile(r"\\(.)|\(\.[+*]\?\)", re.DOTALL)


def made_up_failures(
    records: Sequence[Record],
    evidence: Sequence[Evidence],
    values: Sequence[str],
    count: int,
    rng: random.Random,
) -> Iterator[Failure]:
    """Templates of errors without a note, filled with `values`: as they are, and with some words changed."""
    sites = {row["id"]: row["sites"][0] for row in evidence if row["provenance"] != "note"}
    usable = [
        r
        for r in records
        if r["id"] in sites and r["errorClass"] and len(r["messagePattern"].split()) >= SHORTEST
    ]
    vocabulary = [word for record in usable for word in record["messagePattern"].split() if word.isalpha()]
    for record in rng.sample(usable, count):
        name, site = (record["errorClass"] or "").rpartition(".")[2], sites[record["id"]]
        message = _VALUE.sub(lambda token: token[1] or rng.choice(values), record["messagePattern"])
        frame = (site["filePath"], site["lineNumber"], site["function"].rpartition(".")[2])
        for group, text in (("filled", message), ("edited", _edited(message, vocabulary, rng))):
            yield Failure(group, "", [record], name, text, _traceback(name, text, *frame))


def other_libraries_failures(
    messages: Sequence[tuple[str, str, str]], values: Sequence[str], rng: random.Random
) -> Iterator[Failure]:
    for path, name, template in messages:
        text = re.sub(r"\{[^}]*\}|%[sdr]", lambda _: rng.choice(values), template)
        yield Failure("other libraries", "", [], name, text, _traceback(name, text, path, 1, "check"))


def _edited(message: str, vocabulary: Sequence[str], rng: random.Random) -> str:
    words = []
    for word in message.split(" "):
        other = rng.choice(vocabulary)
        words += rng.choice([[], [other], [other, word]]) if rng.random() < EDITED_WORDS else [word]
    return " ".join(words)


def _traceback(name: str, message: str, path: str, line: int, function: str) -> str:
    return (
        'Traceback (most recent call last):\n  File "train.py", line 9, in <module>\n    step()\n'
        f'  File "/env/site-packages/{path}", line {line}, in {function}\n'
        f"    raise {name}(\n{name}: {message}\n"
    )
