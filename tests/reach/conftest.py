import textwrap
from dataclasses import replace

import pytest

from raisebook.evidence.gather import gather
from raisebook.extract.file import expected_errors, file_facts
from raisebook.extract.run import Extracted
from raisebook.profiles import profile_for


@pytest.fixture(scope="session")
def catalogue():
    """The errors, by message, of a package `lib` whose private module is `lib._core`."""

    def build(core, exports="", files=None, tests=None, **profile):
        init = "".join(f"from lib._core import {name} as {name}\n" for name in exports.split())
        sources = {"lib/__init__.py": init, "lib/_core.py": core, **(files or {})}
        extracted = Extracted(
            {path: file_facts(textwrap.dedent(source).encode()) for path, source in sources.items()},
            {
                path: expected_errors(textwrap.dedent(source).encode())
                for path, source in (tests or {}).items()
            },
        )
        errors = gather(extracted, replace(profile_for("acme/lib"), **profile)).errors
        return {error.message: error for error in errors}

    return build
