import pytest

from raisebook.cli import main
from raisebook.dataset.locate import latest_folder
from raisebook.dataset.read import Dataset
from tests.support import REPO, GitRepo


class Project:
    """A library with one error, whose message each commit sets."""

    def __init__(self, home, capsys):
        self.source = GitRepo(home / "source")
        self.out = home / "out"
        self.capsys = capsys

    def files(self, message):
        check = f"def pad(size):\n    if size < 0:\n        raise ValueError({message!r})\n"
        return {"gridkit/__init__.py": check if message else "def pad(size): ...\n"}

    def commit(self, message, tag=None):
        return self.source.commit(self.files(message), tag)

    def words(self, command, *words):
        source = [] if command in ("prune", "history") else [f"--source={self.source.path}"]
        return [command, *words, f"--repo={REPO}", f"--out={self.out}", *source]

    def run(self, *words, status=0):
        assert main(self.words(*words)) == status
        return self.capsys.readouterr()

    @property
    def latest(self):
        return Dataset(latest_folder(self.out, REPO))

    def dataset(self, sha):
        return Dataset(self.out / REPO / sha)


@pytest.fixture
def project(tmp_path, capsys):
    return Project(tmp_path, capsys)
