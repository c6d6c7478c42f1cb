"""Fetches single commits from a remote into a bare repository in the cache."""

import hashlib
import os
import re
import shutil
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from raisebook.errors import RaisebookError
from raisebook.progress import say
from raisebook.source.redact import redact
from raisebook.source.repository import GitFailure, Repository

_FETCH = ("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-maintenance")


class Remote:
    def __init__(self, url: str, cache_dir: Path) -> None:
        self._url = url
        self.name = redact(url, url)
        folder = cache_dir.absolute() / "git" / hashlib.sha256(self.name.encode()).hexdigest()[:16]
        self.cache = Repository(folder, self.name)

    @cached_property
    def refs(self) -> dict[str, str]:
        """The commit of HEAD and of each branch and tag, asked of the remote."""
        nowhere = Repository(Path(os.devnull), self.name)  # The cache may be absent or damaged.
        try:
            listing = self._call(nowhere, "ls-remote", "origin", "HEAD", "refs/heads/*", "refs/tags/*")
        except GitFailure as failure:
            raise RaisebookError(
                f"cannot reach {self.name}: {failure}. Check the address and the network, or give --source "
                "a local clone."
            ) from None
        # An annotated tag is followed by its commit, which thus takes its place.
        return {ref.removesuffix("^{}"): sha for sha, ref in re.findall(r"(\w+)\t(.+)", listing)}

    def tags(self, sha: str | None = None) -> list[str]:
        return [
            ref.removeprefix("refs/tags/")
            for ref, commit in self.refs.items()
            if ref.startswith("refs/tags/") and sha in (None, commit)
        ]

    def resolve(self, spellings: list[str]) -> str | None:
        """Asks the remote only about what can move, or was not fetched before."""
        ref = spellings[0]
        digits = ref.lower() if re.fullmatch(r"[0-9a-fA-F]{4,40}", ref) else ""
        if len(digits) == 40:
            return digits
        # A bare `1.2` may be a branch, so only the tags that were asked for are taken from the cache.
        tags = spellings if ref.startswith("refs/tags/") else [f"refs/tags/{ref}"]
        if kept := next(filter(None, map(self.cache.commit_of, tags)), None):
            return kept
        if len(digits) >= 7 and (kept := self._kept(digits)):
            return kept
        for spelling in spellings:
            for name in (spelling, f"refs/tags/{spelling}", f"refs/heads/{spelling}"):
                if name in self.refs:
                    return self.refs[name]
        return self._expand(digits) if digits else None

    def fetch(self, sha: str) -> None:
        kept = self._kept(sha)
        if kept and "refs" not in vars(self):  # The remote was not needed to find it, and is not now.
            return
        tags = self.tags(sha)
        if not kept:
            self._download(sha)
        for tag in tags:
            self.cache.run("update-ref", f"refs/tags/{tag}", sha)

    def _download(self, sha: str) -> None:
        say(f"Fetching {sha[:10]} from {self.name}")
        with suppress(GitFailure):
            self._fetch_into(self.cache, sha)
            return
        # The fault is the cache's if an empty one does better. If not, what was kept stays.
        with TemporaryDirectory(dir=self.cache.git_dir.parent) as scratch:
            fresh = Repository(Path(scratch, "new"), self.name)
            try:
                self._fetch_into(fresh, sha)
            except GitFailure as failure:
                if re.search(r"not our ref|unadvertised object|find remote ref", str(failure)):
                    raise RaisebookError(f"{self.name} has no commit {sha}. Check the SHA.") from None
                raise RaisebookError(
                    f"cannot fetch {sha[:10]} from {self.name}: {failure}. Try again, or give --source a "
                    "local clone."
                ) from None
            shutil.rmtree(self.cache.git_dir, ignore_errors=True)
            fresh.git_dir.rename(self.cache.git_dir)

    def _fetch_into(self, repository: Repository, sha: str) -> None:
        repository.git_dir.mkdir(parents=True, exist_ok=True)
        repository.run("init", "--quiet", "--bare", "--template=")
        self._call(repository, *_FETCH, "--depth=1", "origin", f"{sha}:refs/kept/{sha}")

    def _kept(self, digits: str) -> str | None:
        """Goes by our own refs, which git writes only once a fetch is whole."""
        try:
            found = self.cache.run("for-each-ref", "--format=%(objectname)", f"refs/kept/{digits}*").split()
        except GitFailure:
            return None
        return found[0] if len(found) == 1 else None

    def _expand(self, digits: str) -> str | None:
        """A remote cannot look up a short SHA, so list its commits, without their files."""
        say(f"Looking for {digits} in the history of {self.name}")
        with TemporaryDirectory() as folder:
            history = Repository(Path(folder), self.name)
            history.run("init", "--quiet", "--bare", "--template=")
            everything = ("refs/heads/*:refs/heads/*", "refs/tags/*:refs/tags/*")
            self._call(history, *_FETCH, "--filter=tree:0", "origin", *everything)
            return history.commit_of(digits)

    def _call(self, repository: Repository, *words: str) -> str:
        # Through the environment, the URL can be neither read as an option nor saved in a config file.
        env = {
            "RAISEBOOK_REMOTE": self._url,
            "GIT_ALLOW_PROTOCOL": "https:http:ssh:git:file",
            "GIT_TERMINAL_PROMPT": "0",
            "GIT_HTTP_LOW_SPEED_LIMIT": "1",
            "GIT_HTTP_LOW_SPEED_TIME": "60",
        }
        try:
            return repository.run("--config-env=remote.origin.url=RAISEBOOK_REMOTE", *words, env=env)
        except GitFailure as failure:
            raise GitFailure(redact(str(failure), self._url)) from None
