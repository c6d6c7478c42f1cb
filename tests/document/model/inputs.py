"""Libraries to document, and ways to look at the result."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from raisebook.document.examples.settings import LibraryVersion, RunSettings
from raisebook.document.writers import Writers
from raisebook.evidence.gather import gather
from raisebook.extract.run import extract
from raisebook.profiles import profile_for
from tests.support import REPO, source_tree


def findings_of(files):
    return _findings(tuple(files.items()))


@cache
def _findings(files):
    with TemporaryDirectory() as folder:
        return gather(extract(source_tree(dict(files)), Path(folder), lambda count: None), profile_for(REPO))


def writers_of(files, store, settings):
    version = LibraryVersion(f"of {len(str(files))} characters")
    return Writers(findings_of(files), profile_for(REPO), store, settings, (), version, RunSettings())


def many_errors(count):
    check = (
        'def check_{0}(size):\n    if size > {0}:\n        raise ValueError("The size is above limit {0}")\n'
    )
    return {"gridkit/__init__.py": "\n".join(map(check.format, range(count)))}


def entry_for(documented, words):
    [entry] = [entry for entry in documented.entries if words in entry.finding.message]
    return entry


def unwritten(documented):
    return [entry.finding.message for entry in documented.entries if not entry.is_written]
