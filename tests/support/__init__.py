"""What tests in every area share: real git repositories, datasets built from them, and the command."""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

from raisebook.source.files import SourceFile, SourceTree
from raisebook.source.origin import Origin
from raisebook.source.scope import split_scope
from tests.support.library import LIBRARY, REPO

__all__ = [
    "COMMAND",
    "LIBRARY",
    "REPO",
    "ROOT",
    "GitRepo",
    "build_dataset",
    "contents_of",
    "raisebook",
    "source_tree",
]

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "raisebook"]
FIRST_COMMIT_TIME = 1_750_000_000


def _as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


class GitRepo:
    """Its commits are a minute apart, and have the same SHAs in every run."""

    def __init__(self, path):
        self.path = Path(path)
        if not (self.path / ".git").exists():
            self.path.mkdir(parents=True, exist_ok=True)
            self.git("init", "--quiet", "--template=", "--initial-branch=main")

    @property
    def url(self):
        return self.path.as_uri()

    def git(self, *words, seconds=FIRST_COMMIT_TIME):
        env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        for role in ("AUTHOR", "COMMITTER"):
            env[f"GIT_{role}_NAME"], env[f"GIT_{role}_EMAIL"] = "test", "test@example.invalid"
            env[f"GIT_{role}_DATE"] = f"{seconds} +0000"
        done = subprocess.run(["git", *words], cwd=self.path, env=env, capture_output=True, check=True)
        return done.stdout.decode().strip()

    def commit(self, files, tag=None):
        """`files` is the whole tree. A value is text, bytes, or a Path for a symlink to it."""
        for entry in self.path.iterdir():
            if entry.is_symlink() or entry.is_file():
                entry.unlink()
            elif entry.name != ".git":
                shutil.rmtree(entry)
        for name, content in files.items():
            path = self.path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Path):
                path.symlink_to(content)
            else:
                path.write_bytes(_as_bytes(content))
        seconds = FIRST_COMMIT_TIME + 60 * int(self.git("rev-list", "--count", "--all"))
        self.git("add", "--all", "--force")
        self.git("commit", "--quiet", "--allow-empty", "--message=Change the library", seconds=seconds)
        if tag:
            self.git("tag", tag)
        return self.git("rev-parse", "HEAD")


def build_dataset(tmp_path, files=LIBRARY, tag=None, repo=REPO):
    """Commits `files` to tmp_path/source and builds that commit into tmp_path/out."""
    from raisebook.build import BuildRequest, build

    source = GitRepo(tmp_path / "source")
    sha = source.commit(files, tag)
    return build(BuildRequest(Origin(repo, str(source.path)), tmp_path / "out", ref=sha)).folder


def source_tree(files=LIBRARY, repo=REPO):
    contents = {
        SourceFile(path, hashlib.sha1(_as_bytes(text)).hexdigest(), len(_as_bytes(text))): _as_bytes(text)
        for path, text in files.items()
        if path.endswith(".py")
    }
    code, tests = split_scope(contents, contents.__getitem__, include=(), exclude=(), all_shipped=True)
    return SourceTree(repo, code, tests, contents.__getitem__)


def contents_of(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def raisebook(*words, stdin="", **options):
    command = [*COMMAND, *map(str, words)]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", timeout=120, **options)
