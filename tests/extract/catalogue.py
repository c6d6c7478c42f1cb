"""Findings straight from source text, with no git, store or worker."""

import re
import textwrap

from raisebook.evidence.gather import gather
from raisebook.extract.file import file_facts
from raisebook.extract.run import Extracted
from raisebook.profiles import profile_for


def gathered(files, profile=None):
    if not isinstance(files, dict):
        files = {"lib/core.py": files}
    encoded = {p: s if isinstance(s, bytes) else textwrap.dedent(s).encode() for p, s in files.items()}
    code = {path: file_facts(data) for path, data in ({"lib/__init__.py": b""} | encoded).items()}
    return gather(Extracted(code, {}), profile or profile_for("acme/lib"))


def messages(files):
    return sorted(error.message for error in gathered(files).errors)


def only(files):
    [error] = gathered(files).errors
    return error


def function(body, parameters="a, b, c"):
    return f"def f({parameters}):\n" + textwrap.indent(textwrap.dedent(body), "    ") + "\n"


def fits(errors, text):
    return any(re.fullmatch(error.pattern, text, re.DOTALL) for error in errors)
