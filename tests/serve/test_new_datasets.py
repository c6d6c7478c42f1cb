import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from raisebook.cli import main
from raisebook.errors import RaisebookError
from raisebook.serve.pages.website import Website
from raisebook.serve.watch import DatasetWatcher
from tests.serve.sample import LABEL, NEWER, TRACEBACK, serving
from tests.support import REPO, build_dataset


def test_a_running_server_moves_to_a_new_build_with_no_failed_request(tmp_path):
    old = build_dataset(tmp_path, tag="v1.0.0")
    started, built = threading.Barrier(4), threading.Event()

    def keep_asking(url, path):
        with httpx2.Client(base_url=url, trust_env=False, timeout=60) as client:
            responses = [client.get(path, params={"q": TRACEBACK})]
            started.wait(60)
            while not built.wait(0.005):
                responses.append(client.get(path, params={"q": TRACEBACK}))
        return {response.status_code for response in responses}

    with serving("--out", tmp_path / "out") as url, ThreadPoolExecutor() as pool:
        askers = [pool.submit(keep_asking, url, path) for path in ("api/search", "api/repos", f"{REPO}/")]
        try:
            started.wait(60)
            new = build_dataset(tmp_path, NEWER, tag="v1.1.0")
            shutil.rmtree(old)
        finally:
            built.set()
        assert [asker.result() for asker in askers] == [{200}] * 3
        assert httpx2.get(url + "api/repos", trust_env=False).json()["repos"][0]["analyzedSha"] == new.name
        assert "gridkit 1.1.0" in httpx2.get(url, trust_env=False).text


def test_a_damaged_or_missing_dataset_leaves_the_old_one_in_use(tmp_path, capsys):
    old, new = build_dataset(tmp_path), build_dataset(tmp_path, NEWER)
    served = shutil.copytree(old, tmp_path / "served")
    watcher = DatasetWatcher(served, tmp_path / "unused", None)

    def commit():
        assert watcher.registry().search(TRACEBACK, None, 1)["matches"]
        return watcher.registry().repos()["repos"][0]["analyzedSha"]

    shutil.copy(new / "manifest.json", served)
    assert commit() == old.name
    assert capsys.readouterr().err.count("errors.jsonl does not match") == 1
    shutil.rmtree(served)
    assert commit() == old.name
    shutil.copytree(new, served)
    assert commit() == new.name


def test_every_repository_is_shown_unless_one_is_named(tmp_path):
    build_dataset(tmp_path)
    out = tmp_path / "out"
    every, one = DatasetWatcher(None, out, None), DatasetWatcher(None, out, REPO)
    build_dataset(tmp_path, NEWER, repo="acme/fork")
    registry = every.registry()
    assert {match["repo"] for match in registry.search(TRACEBACK, None, 5)["matches"]} == {REPO, "acme/fork"}
    assert {match["repo"] for match in registry.search(TRACEBACK, REPO, 5)["matches"]} == {REPO}
    assert len(registry.search(TRACEBACK, None, 1)["matches"]) == 1
    assert Website(registry).find("")().count(b"<h2>Browse") == 2
    with pytest.raises(RaisebookError, match="name one of these"):
        registry.details_at(None, "any")
    assert one.registry().search(LABEL, None, 5)["matches"] == []


@pytest.mark.parametrize("command", ["serve", "site", "mcp"])
def test_with_no_dataset_each_command_says_how_to_make_one(command, tmp_path, capsys):
    assert main([command, "--out", str(tmp_path)]) == 2
    assert "raisebook build" in capsys.readouterr().err
