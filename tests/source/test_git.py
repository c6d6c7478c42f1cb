import shutil
from pathlib import Path

import pytest

from raisebook.errors import RaisebookError
from raisebook.source.commits import resolve
from raisebook.source.open import open_source
from raisebook.source.origin import Origin
from raisebook.source.releases import tagged_releases
from tests.support import LIBRARY, REPO, GitRepo, contents_of


@pytest.fixture(scope="module")
def upstream(tmp_path_factory):
    repo = GitRepo(tmp_path_factory.mktemp("upstream"))
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.first = repo.commit(LIBRARY)
    repo.git("tag", "--annotate", "--message=First", "v1.9")
    repo.middle = repo.commit({**LIBRARY, "gridkit/middle.py": ""})
    repo.last = repo.commit({**LIBRARY, "gridkit/last.py": ""}, tag="v1.10")
    repo.git("tag", "nightly")
    repo.git("branch", "topic/old", repo.first)
    return repo


@pytest.fixture(params=["clone", "remote"])
def origin(request, upstream):
    return Origin(REPO, upstream.url if request.param == "remote" else str(upstream.path))


def read(origin, cache, ref):
    with open_source(origin, cache, ref) as snapshot:
        return snapshot, {file.path: snapshot.tree.read(file).decode() for file in snapshot.tree.code}


def test_every_kind_of_ref(origin, upstream, tmp_path):
    first, middle, last = (upstream.first, "1.9"), (upstream.middle, None), (upstream.last, "1.10")
    refs = {middle[0][:7]: middle, middle[0].upper(): middle, "v1.9": first, "1.9": first, "topic/old": first}
    for ref, expected in {**refs, "main": last, None: last}.items():
        snapshot, _ = read(origin, tmp_path, ref)
        assert (snapshot.sha, snapshot.release) == expected, ref


def test_files_licence_and_time(origin, tmp_path):
    with open_source(origin, tmp_path, "v1.9") as snapshot:
        code = {file.path: snapshot.tree.read(file).decode() for file in snapshot.tree.code}
        assert code == {path: text for path, text in LIBRARY.items() if path.startswith("gridkit/")}
        assert [file.path for file in snapshot.tree.tests] == ["tests/test_grid.py"]
        assert snapshot.licence == {"name": "0BSD", "filePath": "LICENSE", "text": LIBRARY["LICENSE"]}
        assert snapshot.committed_at == "2025-06-15T15:06:40.000Z"


def test_releases_are_in_version_order(origin, tmp_path):
    assert list(tagged_releases(origin, tmp_path).items()) == [("1.9", "v1.9"), ("1.10", "v1.10")]


@pytest.mark.parametrize("ref", ["v7", "abcdef1", "f" * 40, "../../x", "v1.*"])
def test_an_unknown_ref_is_named(origin, tmp_path, ref):
    with pytest.raises(RaisebookError, match=r"has no .*commit") as caught:
        read(origin, tmp_path, ref)
    assert ref in str(caught.value)


@pytest.mark.parametrize("ref", ["", "--all", "-h", "main:refs/heads/x", "a b", "a\nb", "^main"])
def test_a_ref_is_never_an_option_or_refspec(origin, tmp_path, ref):
    with pytest.raises(RaisebookError, match="is not a SHA, tag or branch"):
        read(origin, tmp_path, ref)


@pytest.mark.parametrize("source", ["--upload-pack=touch ran", "ext::touch ran", "file:///absent", "~absent"])
def test_a_source_is_never_a_command(tmp_path, monkeypatch, source):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(RaisebookError, match=r"does not exist|cannot reach"):
        read(Origin(REPO, source), tmp_path / "cache", "main")
    assert not list(tmp_path.rglob("ran"))


def test_a_clone_is_left_as_it_is_and_its_edits_are_ignored(upstream, tmp_path, monkeypatch):
    clone = shutil.copytree(upstream.path, tmp_path / "clone $HOME")
    (clone / "gridkit/errors.py").write_text("uncommitted")
    before = contents_of(clone)
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "elsewhere"))
    _, code = read(Origin(REPO, str(clone)), tmp_path / "cache", "main")
    assert code["gridkit/errors.py"] == LIBRARY["gridkit/errors.py"]
    assert contents_of(clone) == before


def test_bare_clones_and_branches_that_were_never_checked_out(upstream, tmp_path):
    for name, options in {"bare": ["--bare"], "plain": []}.items():
        upstream.git("clone", *options, ".", str(tmp_path / name))
        assert read(Origin(REPO, str(tmp_path / name)), tmp_path, "topic/old")[0].sha == upstream.first


def test_a_linked_worktree_is_a_clone_too(upstream, tmp_path):
    upstream.git("clone", ".", str(tmp_path / "clone"))
    GitRepo(tmp_path / "clone").git("worktree", "add", "--detach", "../linked", upstream.middle)
    assert read(Origin(REPO, str(tmp_path / "linked")), tmp_path, None)[0].sha == upstream.middle


def test_a_partial_clone_is_not_filled_in(upstream, tmp_path):
    upstream.git("clone", "--bare", "--filter=blob:none", upstream.url, str(tmp_path / "partial"))
    before = contents_of(tmp_path / "partial")
    with pytest.raises(RaisebookError, match="If the clone is partial"):
        read(Origin(REPO, str(tmp_path / "partial")), tmp_path, "main")
    assert contents_of(tmp_path / "partial") == before


def test_one_commit_is_fetched_and_kept_but_a_branch_is_asked_again(tmp_path):
    repo = GitRepo(tmp_path / "remote")
    older, tagged = repo.commit({"a.py": "1"}), repo.commit({"a.py": "2"}, tag="v1.0")
    origin, cache = Origin(REPO, repo.url), tmp_path / "cache"
    assert read(origin, cache, "main")[0].sha == tagged
    (kept,) = (cache / "git").iterdir()
    assert older not in repo.git(f"--git-dir={kept}", "cat-file", "--batch-all-objects", "--batch-check")
    newer = repo.commit({"a.py": "3"})
    assert resolve(origin, cache, "main") == newer
    with pytest.raises(RaisebookError, match="has no commit"):
        read(origin, cache, "f" * 40)
    shutil.rmtree(repo.path)
    assert [read(origin, cache, ref)[1] for ref in ("v1.0", tagged, tagged[:8])] == [{"a.py": "2"}] * 3
    with pytest.raises(RaisebookError, match="cannot reach"):
        read(origin, cache, "main")


def test_symlinks_are_not_followed_and_odd_names_are_kept(tmp_path):
    (tmp_path / "secret.py").write_text("secret")
    odd = {f"src/{name}.py": name for name in ("two words", "-rf", "naïve", "new\nline", "tab\there", '"q"')}
    repo = GitRepo(tmp_path / "repo")
    repo.commit({**odd, "src/link.py": tmp_path / "secret.py", "src/loop": Path(), "src/\udcff.py": ""})
    with open_source(Origin(REPO, str(repo.path)), tmp_path) as snapshot:
        assert {file.path: snapshot.tree.read(file).decode() for file in snapshot.tree.code} == odd
        assert [problem["filePath"] for problem in snapshot.unread] == [r"src/\xff.py"]


def test_nothing_in_scope(upstream, tmp_path):
    with pytest.raises(RaisebookError, match=r"nothing is in scope.* under jax/\*\*.*--repo"):
        read(Origin("jax-ml/jax", str(upstream.path)), tmp_path, "main")


def test_an_annotated_tags_own_sha_stands_for_its_commit(origin, upstream, tmp_path):
    tag = upstream.git("rev-parse", "v1.9")
    assert tag != upstream.first
    for ref in (tag, tag, tag[:9]):  # Fetched, then cached.
        snapshot, _ = read(origin, tmp_path, ref)
        assert (snapshot.sha, snapshot.release) == (upstream.first, "1.9")


def test_a_folders_sha_is_no_commit(origin, upstream, tmp_path):
    with pytest.raises(RaisebookError, match=r"has no .*commit"):
        read(origin, tmp_path, upstream.git("rev-parse", "main:gridkit"))


@pytest.mark.parametrize(
    "setting",
    [
        "GIT_DEFAULT_HASH=sha256",
        "GIT_WORK_TREE={}",
        "GIT_OBJECT_DIRECTORY={}",
        "GIT_COMMON_DIR={}",
        "GIT_NAMESPACE=other",
        "init.defaultObjectFormat=sha256",
        "protocol.version=0",
        "remote.origin.url={}",
        "core.hooksPath={}",
        "safe.bareRepository=explicit",
    ],
)
def test_the_users_git_settings_change_nothing(origin, upstream, tmp_path, monkeypatch, setting):
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    (elsewhere / "reference-transaction").write_text("#!/bin/sh\nexit 1\n")
    (elsewhere / "reference-transaction").chmod(0o755)
    name, value = setting.format(elsewhere).split("=")
    if name.isupper():
        monkeypatch.setenv(name, value)
    else:
        upstream.git("config", f"--file={tmp_path / 'config'}", name, value)
        monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    for ref, sha in {upstream.middle[:8]: upstream.middle, "v1.9": upstream.first}.items():
        snapshot, code = read(origin, tmp_path / "cache", ref)
        assert snapshot.sha == sha and code["gridkit/errors.py"] == LIBRARY["gridkit/errors.py"]
    assert len(list(elsewhere.iterdir())) == 1


def test_tracing_does_not_hide_the_cause(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_TRACE", "1")
    with pytest.raises(RaisebookError, match="does not appear to be a git repository"):
        read(Origin(REPO, (tmp_path / "absent").as_uri()), tmp_path, "main")
