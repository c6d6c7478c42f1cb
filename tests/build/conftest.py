import pytest

from raisebook.build import BuildRequest, build
from raisebook.source.origin import Origin
from tests.support import LIBRARY, REPO, GitRepo, contents_of


class Project:
    """A library with one commit, and an output folder for it."""

    def __init__(self, folder):
        self.repo = GitRepo(folder / "source")
        self.sha = self.repo.commit(LIBRARY, tag="v1.0")
        self.out = folder / "out"

    @property
    def folder(self):
        return self.out / REPO / self.sha

    @property
    def store(self):
        return self.out / "store.duckdb"

    def words(self, *more):
        return ["build", "--repo", REPO, "--source", str(self.repo.path), "--out", str(self.out), *more]

    def build(self, source=None, exclude=(), **options):
        origin = Origin(REPO, source or str(self.repo.path), exclude=exclude)
        return build(BuildRequest(origin, self.out, **options))

    def published(self):
        return contents_of(self.out / "acme")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture
def at(monkeypatch):
    """Sets the clock, in seconds."""
    return lambda seconds: monkeypatch.setenv("SOURCE_DATE_EPOCH", str(seconds))
