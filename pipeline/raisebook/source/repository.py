"""Reads commits from git's objects. Nothing here writes to the repository."""

import os
import re
from pathlib import Path
from typing import Any

from raisebook.errors import RaisebookError
from raisebook.redact import redact
from raisebook.source.files import SourceFile

try:
    import git
except ImportError as error:  # GitPython looks for the program as it is imported.
    raise RaisebookError("git was not found. Install it, or put it on the PATH.") from error

MISSING = -1  # The size of a file whose content the repository lacks.

# Set by a caller such as a git hook, these would make git read or write another repository.
_FOREIGN_VARIABLES = re.compile(
    r"GIT_(?:WORK_TREE|COMMON_DIR|NAMESPACE|(?:ALTERNATE_)?OBJECT_DIRECTOR(?:Y|IES)|QUARANTINE_PATH"
    r"|(?:INDEX|SHALLOW|GRAFT)_FILE)"
)
# Tracing would bury git's error message, and could show a URL's password.
_TRACE_VARIABLES = re.compile(r"GIT_(?:TRACE\w*|CURL_VERBOSE)")


class _IsolatedGit(git.Git):
    def execute(self, command: Any, *args: Any, **options: Any) -> Any:
        """Goes through `env -u`, as GitPython can set a variable but not remove one."""
        unwanted = (n for n in os.environ if _FOREIGN_VARIABLES.fullmatch(n) or _TRACE_VARIABLES.fullmatch(n))
        return super().execute(["env", *(f"-u{name}" for name in unwanted), *command], *args, **options)


class GitFailure(RaisebookError):
    """A git command failed. The message is git's own."""


class Repository:
    def __init__(self, git_dir: Path, name: str) -> None:
        self.name = name  # As messages call it.
        self.git_dir = git_dir
        self._git = _IsolatedGit()
        self._git.update_environment(
            GIT_DIR=str(git_dir),  # A caller such as a git hook may have set its own.
            GIT_NO_LAZY_FETCH="1",  # Reading a partial clone would otherwise download into it.
            GIT_NO_REPLACE_OBJECTS="1",
        )

    def close(self) -> None:
        self._git.clear_cache()

    def run(self, *words: str, env: dict[str, str] | None = None) -> str:
        status, output, complaint = self._git.execute(
            [git.Git.GIT_PYTHON_GIT_EXECUTABLE or "git", *words],
            with_extended_output=True,
            with_exceptions=False,
            env=env,
        )
        if status:
            # The cause is the first line that is not a warning: ssh's own, if it has one, or else git's.
            causes = re.findall(r"(?im)^(?!warning|hint)(?:remote: |fatal: |error: )*(.*[^.\s])", complaint)
            raise GitFailure(causes[0] if causes else f"git exited with {status}")
        return str(output)

    def commit_of(self, ref: str) -> str | None:
        """For an annotated tag, or its own SHA, the commit that it points at."""
        try:
            return self.run("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
        except GitFailure:
            return None

    def tags(self, sha: str | None = None) -> list[str]:
        only = [f"--points-at={sha}"] if sha else []
        return self.run("for-each-ref", "--format=%(refname:lstrip=2)", *only, "refs/tags").split()

    def time_and_rank(self, sha: str) -> tuple[int, int]:
        """A commit's time, and its rank: 1 plus the number of its ancestors that were made in that second."""
        seconds = int(self.run("rev-list", "--timestamp", "--max-count=1", sha).split()[0])
        return seconds, int(self.run("rev-list", "--count", f"--max-age={seconds}", sha))

    def files(self, sha: str) -> list[SourceFile]:
        """Regular files only: a symlink's target is listed under its own name, or is outside the commit."""
        listing = self.run("ls-tree", "-r", "--long", "-z", "--full-tree", sha)
        return [
            SourceFile(path, blob, int(size) if size.isdigit() else MISSING)
            for blob, size, path in re.findall(r"(?:^|\0)100\d+ blob (\w+) +(\S+)\t([^\0]+)", listing)
        ]

    def read(self, file: SourceFile) -> bytes:
        try:
            content = self._git.get_object_data(file.blob)[3]
        except (ValueError, OSError):
            content = None
        if content is None or len(content) != file.size:
            raise GitFailure(f"the content of {file.path} is missing or damaged")
        return content


def is_url(source: str) -> bool:
    return bool(re.match(r"[^/]+:", source)) and not os.path.exists(source)  # noqa: PTH110 (never raises)


def open_clone(source: str) -> Repository:
    path = Path(os.path.expanduser(source)).absolute()  # noqa: PTH111 (never raises)
    clone = Repository(path / ".git" if (path / ".git").exists() else path, source)
    try:
        clone.run("rev-parse", "--git-dir")
    except GitFailure:
        cause = "is not the top folder of a git repository" if path.exists() else "does not exist"
        raise RaisebookError(
            f"{redact(source, source)} {cause}. Give --source a clone, or a URL such as https://host/name.git."
        ) from None
    return clone
