"""One failure, in each form that people paste."""

import json
import re
import textwrap

from evaluation.failures import Failure

STALE_LINES = 23  # How far the lines of another version have moved.
TITLE_WORDS = 6
TERMINAL_WIDTH = 80
MAIL_WIDTH = 60

_FRAME = re.compile(r'^  File "(.*)", line (\d+), in (.*)\n(?:    (.*)\n)?', re.MULTILINE)


def pastes(failure: Failure) -> dict[str, str]:
    name, message = failure.error_class, failure.message
    error = f"{name}: {message}" if message else name
    stale = re.sub(r"(?<=, line )\d+(?=, in )", lambda n: str(int(n[0]) + STALE_LINES), failure.traceback)
    ipython = _notebook_traceback(failure, "File {path}:{line}, in {function}(x)")
    output = {"ename": name, "evalue": message, "traceback": f"\x1b[0;31m{ipython}\x1b[0m".split("\n")}
    summary = f"FAILED tests/test_fit.py::test_step - {error.splitlines()[0]}"
    forms = {
        "message": error,
        "no class": message,
        "issue title": f"{name}: {' '.join(message.split()[:TITLE_WORDS])} after upgrading",
        "traceback": failure.traceback,
        "stale lines": stale,
        "filtered": failure.filtered,
        "IPython": ipython,
        "Colab": _notebook_traceback(failure, "[{path}](https://localhost:8080/#) in {function}(x)"),
        "pytest": f"    def test_step():\n>       step()\n{textwrap.indent(error, 'E       ')}",
        "pytest summary": summary
        if len(summary) <= TERMINAL_WIDTH
        else f"{summary[: TERMINAL_WIDTH - 3]}...",
        "quoted": f"It fails for me too:\n\n{textwrap.indent(error, '> ')}\n\nIs there a workaround?",
        "wrapped": "\n".join(textwrap.fill(line, MAIL_WIDTH) for line in error.splitlines()),
        "notebook JSON": json.dumps(
            {"cells": [{"source": [failure.program], "outputs": [output]}]}, indent=1
        ),
        "chained": (
            'Traceback (most recent call last):\n  File "run.py", line 4, in <module>\n    cache[key]\n'
            "KeyError: 'step'\n\nDuring handling of the above exception, another exception occurred:\n\n"
            f"{failure.filtered or stale}"
        ),
        "log prefix": textwrap.indent(stale, "2026-02-03T04:05:06.789Z stderr F "),
    }
    return {form: text for form, text in forms.items() if text}


def _notebook_traceback(failure: Failure, heading: str) -> str:
    """Notebooks show the lines around each frame, so the last one often has another error's `raise`."""
    lines = ["-" * 75, f"{failure.error_class}        Traceback (most recent call last)"]
    number = 0
    for path, line, function, source in _FRAME.findall(failure.traceback):
        number = int(line) + STALE_LINES
        lines += ["", heading.format(path=path, line=number, function=function), f"--> {number} {source}"]
    lines += [f"    {number + at} {line}" for at, line in enumerate(_next_raise(failure), start=1)]
    return "\n".join([*lines, "", f"{failure.error_class}: {failure.message}"])


def _next_raise(failure: Failure) -> list[str]:
    for record in failure.records:
        after = (record["sourceCode"] or "").split("\n")[
            record["lineNumber"] - record["sourceCodeStart"] + 1 :
        ]
        for at, line in enumerate(after):
            if line.lstrip().startswith("raise "):
                return after[at : at + 2]
    return []
