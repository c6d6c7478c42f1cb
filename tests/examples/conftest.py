import pytest

from tests.document.model.server import ModelServer
from tests.support.released import installed, project, released

__all__ = ["installed", "project", "released"]


@pytest.fixture
def server(monkeypatch):
    with ModelServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        yield server
