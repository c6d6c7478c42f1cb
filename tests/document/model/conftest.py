import json

import pytest

from raisebook.document.model import batch, pacer
from raisebook.document.settings import ModelSettings
from raisebook.document.stage import document
from raisebook.store.database import Store
from tests.document.model.inputs import writers_of
from tests.document.model.server import ModelServer
from tests.support import LIBRARY, REPO, GitRepo


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(pacer, "FIRST_WAIT", 0.001)
    monkeypatch.setattr(batch, "FIRST_POLL", 0.001)
    with ModelServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        yield server


@pytest.fixture
def write(server, tmp_path):
    """Runs the stage on one store. `server.calls` then holds just that run's requests."""
    with Store(tmp_path / "out") as store:

        def run(files=LIBRARY, model="tiny", **settings):
            server.calls.clear()
            return document(writers_of(files, store, ModelSettings(model, **settings)))

        yield run


class Project:
    """A git repository and an output folder, for the command line."""

    def __init__(self, folder):
        self.source, self.out = GitRepo(folder / "source"), folder / "out"
        self.source.commit(LIBRARY)

    def words(self, command, *more, repo=REPO):
        return [command, "--repo", repo, "--source", str(self.source.path), "--out", str(self.out), *more]

    def lines(self, name):
        return list(map(json.loads, (self.out / REPO / "latest" / name).read_text().splitlines()))


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)
