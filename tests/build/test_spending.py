"""Slips on the command line that must not reach a model."""

import pytest

from raisebook.cli import main
from tests.document.model.server import ModelServer
from tests.support import LIBRARY, REPO, GitRepo


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["--include=gridkit/"], "--repo OWNER/NAME"),
        ([f"--repo={REPO}", "--model=stand-in", "--prices", "1", "2"], "--dry-run"),
        ([f"--repo={REPO}", "--model=stand-in", "--json"], "--dry-run"),
    ],
)
def test_a_forgotten_option_sends_and_publishes_nothing(tmp_path, monkeypatch, capsys, words, advice):
    source = GitRepo(tmp_path / "source")
    source.commit(LIBRARY)
    with ModelServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "not-a-key")
        status = main(["build", f"--source={source.path}", f"--out={tmp_path / 'out'}", *words])
    assert (status, server.calls, list(tmp_path.glob("out/*/*/latest"))) == (2, [], [])
    assert advice in capsys.readouterr().err
