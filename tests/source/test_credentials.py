import base64
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from raisebook.errors import RaisebookError
from raisebook.redact import redact
from raisebook.source.commits import resolve
from raisebook.source.open import open_source
from raisebook.source.origin import Origin
from tests.support import LIBRARY, REPO, GitRepo, contents_of

USER, PASSWORD = "builder7", "hush-4711"


class PrivateGitServer(BaseHTTPRequestHandler):
    def do_GET(self):
        if (
            self.headers["Authorization"]
            != "Basic " + base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()
        ):
            self.wfile.write(b'HTTP/1.0 401 No\r\nWWW-Authenticate: Basic realm="git"\r\n\r\n')
            return
        path, _, query = self.path.partition("?")
        env = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self.server.root),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
        }
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = subprocess.run(["git", "http-backend"], input=body, env=env, capture_output=True).stdout
        self.wfile.write(b"HTTP/1.0 200 OK\r\n" + reply)

    do_POST = do_GET


@pytest.fixture
def host(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    with HTTPServer(("127.0.0.1", 0), PrivateGitServer) as server:
        server.root = tmp_path
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def test_credentials_work_and_are_neither_stored_nor_shown(host, tmp_path, capfd):
    repo = GitRepo(tmp_path / "private")
    older, _ = repo.commit(LIBRARY), repo.commit({})
    with open_source(
        Origin(REPO, f"http://{USER}:{PASSWORD}@{host}/private"), tmp_path / "cache", older[:8]
    ) as snapshot:
        assert len(snapshot.tree.code) == 4
    shown = capfd.readouterr().err
    assert f"from http://{host}/private" in shown
    traces = shown + repr(contents_of(tmp_path / "cache"))
    assert USER not in traces and PASSWORD not in traces


@pytest.mark.parametrize(
    "url", ["http://me:wrong-4711@{}/x", "http://wrong-4711@{}/x", "http://{}/x?k=wrong-4711"]
)
def test_a_refusal_does_not_show_them(host, tmp_path, url):
    with pytest.raises(RaisebookError, match=f"cannot reach http://{host}/x") as caught:
        open_source(Origin(REPO, url.format(host)), tmp_path / "cache", "main").__enter__()
    assert "4711" not in str(caught.value)


@given(
    st.text("ab/@:?# %'é", max_size=6), st.booleans(), st.sampled_from(["https://", "https:/", "ssh://", ""])
)
def test_no_spelling_of_a_password_survives(awkward, escaped, scheme):
    password = f"4711{awkward}0815"
    url = f"{scheme}me:{quote(password, safe='') if escaped else password}@git.example/a.git"
    shown = redact(f"unable to access '{url}/': no", url)
    assert "git.example/a.git" in shown
    assert "4711" not in shown and "0815" not in shown


@pytest.mark.parametrize("variable", ["GIT_ASKPASS", "SSH_ASKPASS"])
def test_no_program_is_started_to_prompt(host, tmp_path, monkeypatch, variable):
    prompt = tmp_path / "prompt"
    prompt.write_text('#!/bin/sh\ntouch "$0.ran"\n')
    prompt.chmod(0o755)
    monkeypatch.setenv(variable, str(prompt))
    with pytest.raises(RaisebookError, match="cannot reach"):
        open_source(Origin(REPO, f"http://{host}/private"), tmp_path / "cache", "main").__enter__()
    assert not (tmp_path / "prompt.ran").exists()


def test_a_credential_helper_is_asked_but_never_given_a_urls_password(host, tmp_path, monkeypatch):
    repo, saved = GitRepo(tmp_path / "private"), tmp_path / "saved"
    sha = repo.commit(LIBRARY)
    repo.git("config", f"--file={tmp_path / 'config'}", "credential.helper", f"store --file={saved}")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    assert resolve(Origin(REPO, f"http://{USER}:{PASSWORD}@{host}/private"), tmp_path, "main") == sha
    assert not saved.exists()
    saved.write_text(f"http://{USER}:{PASSWORD}@{host}\n")
    assert resolve(Origin(REPO, f"http://{host}/private"), tmp_path, "main") == sha
