import pytest

from raisebook.errors import RaisebookError
from raisebook.source.open import open_source
from raisebook.source.origin import Origin
from raisebook.source.releases import index_releases
from tests.support import REPO, GitRepo
from tests.support.wheels import use_index, write_wheel

COMMIT = "0123456789" * 4
PACKAGE = {"gridkit/__init__.py": "", "gridkit/core.py": "raise ValueError('no')\n"}


@pytest.fixture
def index(tmp_path, monkeypatch):
    return use_index(monkeypatch, tmp_path / "index")


def test_a_wheel_that_names_its_commit_needs_no_git_and_is_kept(index, tmp_path, capfd):
    files = {**PACKAGE, "gridkit/version.py": f"_git_hash: str = '{COMMIT}'\n"}
    write_wheel(index, "gridkit", "1.2.0", {**files, "../outside.py": "", "gridkit/tests/a.py": ""})
    origin, cache = Origin(REPO, str(tmp_path / "no clone")), tmp_path / "cache"

    def check():
        with open_source(origin, cache, release="1.2") as snapshot:
            assert (snapshot.sha, snapshot.release, snapshot.kind) == (COMMIT, "1.2.0", "wheel")
            assert {file.path: snapshot.read(file).decode() for file in snapshot.tree.code} == files
            assert [problem["filePath"] for problem in snapshot.unread] == ["../outside.py"]
            assert snapshot.licence["name"] == "0BSD" and snapshot.licence["text"] == "Free for all.\n"
        return "Downloading" in capfd.readouterr().err

    assert [check(), check()] == [True, False]
    (kept,) = cache.rglob("*.whl")
    kept.write_bytes(kept.read_bytes().replace(b"'no'", b"'on'"))
    assert check()


def test_otherwise_the_tag_gives_the_commit_and_the_paths(index, tmp_path):
    write_wheel(index, "gridkit", "1.0", {**PACKAGE, "gridkit/version.py": "_git_hash = None\n"})
    repo = GitRepo(tmp_path / "repo")
    origin = Origin(REPO, repo.url)
    sha = repo.commit({f"src/{path}": text for path, text in PACKAGE.items()})
    repo.git("branch", "1.0")
    with pytest.raises(RaisebookError, match="names no commit, so its git tag is needed"):
        open_source(origin, tmp_path, release="1.0").__enter__()

    repo.git("tag", "v1.0")
    with open_source(origin, tmp_path, release="1.0") as snapshot:
        blobs = {file.path: file.blob for file in snapshot.tree.code}
        assert snapshot.sha == sha
        assert blobs["src/gridkit/core.py"] == repo.git("rev-parse", "HEAD:src/gridkit/core.py")

    stranger = GitRepo(tmp_path / "stranger")
    stranger.commit({"other/__init__.py": ""}, tag="v1.0")
    with pytest.raises(RaisebookError, match="shares no file with"):
        open_source(Origin(REPO, stranger.url), tmp_path, release="1.0").__enter__()


def test_a_tag_may_spell_the_number_otherwise_and_is_kept_for_offline_use(index, tmp_path):
    write_wheel(index, "gridkit", "2024.1.0", PACKAGE)
    repo = GitRepo(tmp_path / "repo")
    sha = repo.commit(PACKAGE, tag="v2024.01.0")
    with open_source(Origin(REPO, repo.url), tmp_path, release="2024.1.0") as snapshot:
        assert snapshot.sha == sha
    repo.path.rename(tmp_path / "gone")
    with open_source(Origin(REPO, repo.url), tmp_path, release="2024.1.0") as snapshot:
        assert snapshot.sha == sha


def test_the_releases_on_the_index(index, tmp_path):
    for version in ("1.10", "1.9"):
        write_wheel(index, "gridkit", version, PACKAGE)
    assert index_releases(Origin(REPO)) == ["1.9", "1.10"]
    with pytest.raises(RaisebookError, match=r"no wheel of that release. Its newest are 1\.9, 1\.10"):
        open_source(Origin(REPO), tmp_path, release="7").__enter__()


@pytest.mark.parametrize("text", ["--pre", "../x", "1.0 --no-binary=:all:", "1.*", "a @ file:///x"])
def test_neither_release_nor_name_reaches_pip_as_anything_else(index, tmp_path, text):
    with pytest.raises(RaisebookError, match="is not a release number"):
        open_source(Origin(REPO), tmp_path, release=text).__enter__()
    with pytest.raises(RaisebookError, match="is not a package's name"):
        open_source(Origin(REPO, distribution=text), tmp_path, release="1.0").__enter__()
