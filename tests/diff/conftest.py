import pytest

from raisebook.diff.errors import error_of
from raisebook.evidence.gather import gather
from raisebook.extract.file import file_facts
from raisebook.extract.run import Extracted
from raisebook.profiles import profile_for
from tests.support import REPO


@pytest.fixture(scope="session")
def errors_in():
    """The errors of `{module: source}`, or of one module's source, with no store."""

    def find(sources):
        modules = sources if isinstance(sources, dict) else {"a": sources}
        code = {f"gridkit/{name}.py": file_facts(source.encode()) for name, source in modules.items()}
        return [error_of(finding) for finding in gather(Extracted(code, {}), profile_for(REPO)).errors]

    return find
