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
from raisebook.redact import redact
from raisebook.source.repository import GitFailure, Repository

_FETCH = ("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-maintenance")
_INIT = ("init", "--quiet", "--bare", "--template=", "--object-format=sha1")
_REMOTE = "raisebook"  # Not `origin`, for which the user's config may hold settings.
# None of the user's hooks runs. Older protocols serve only the commits that a ref points at.
_CONFIG = ("-c", f"core.hooksPath={os.devnull}", "-c", "protocol.version=2")
_VARIABLES = {
    "GIT_ALLOW_PROTOCOL": "https:http:ssh:git:file",
    "GIT_HTTP_LOW_SPEED_LIMIT": "1",
    "GIT_HTTP_LOW_SPEED_TIME": "60",
    # No prompt, in the terminal or in a window. An empty GIT_ASKPASS also turns off core.askPass.
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
}


class Remote:
    def __init__(self, url: str, cache_dir: Path) -> None:
        self._url = url
        self.name = redact(url, url)
        folder = cache_dir.absolute() / "git" / hashlib.sha256(self.name.encode()).hexdigest()[:16]
        self.cache = Repository(folder, self.name)

    @cached_property
    def refs(self) -> dict[str, str]:
        """The commit of HEAD and of each branch and tag, asked of the remote."""
        no_repository = Repository(Path(os.devnull), self.name)  # The cache may be absent or damaged.
        try:
            listing = self._ask_remote(
                no_repository, "ls-remote", _REMOTE, "HEAD", "refs/heads/*", "refs/tags/*"
            )
        except GitFailure as failure:
            raise RaisebookError(
                f"cannot reach {self.name}: {failure}. Check the address and the network, or give --source "
                "a local clone."
            ) from None
        # An annotated tag is listed twice: `v1` with its own SHA, then `v1^{}` with its commit's.
        return {ref.removesuffix("^{}"): sha for sha, ref in re.findall(r"(\w+)\t(.+)", listing)}

    def tags(self) -> list[str]:
        return [ref.removeprefix("refs/tags/") for ref in self.refs if ref.startswith("refs/tags/")]

    def resolve(self, spellings: list[str]) -> str | None:
        """The SHA of the first spelling that exists. A tag or SHA that was fetched needs no network."""
        ref = spellings[0]
        digits = ref.lower() if re.fullmatch(r"[0-9a-fA-F]{4,40}", ref) else ""
        if len(digits) == 40:
            return digits
        # A bare `1.2` may be a branch, so only the tags that were asked for are taken from the cache.
        tags = spellings if ref.startswith("refs/tags/") else [f"refs/tags/{ref}"]
        if cached := next(filter(None, map(self.cache.commit_of, tags)), None):
            return cached
        if len(digits) >= 7 and (cached := self._cached_sha(digits)):
            return cached
        for spelling in spellings:
            for name in (spelling, f"refs/tags/{spelling}", f"refs/heads/{spelling}"):
                if name in self.refs:
                    return self.refs[name]
        return self._expand_short_sha(digits) if digits else None

    def fetch(self, sha: str) -> str:
        """Returns the commit, which is not `sha` if that is an annotated tag's own."""
        cached = self._cached_sha(sha)
        # Tags are noted whenever the remote is asked anyway, so a cached commit needs no network.
        refs = self.refs if not cached or "refs" in vars(self) else {}
        if not cached:
            self._download(sha)
        commit = self.cache.commit_of(sha)
        if commit is None and not cached:
            self._update_ref("-d", f"refs/kept/{sha}")
            raise RaisebookError(f"{self.name} has no commit {sha}. That SHA names a file or a folder.")
        commit = commit or sha  # A damaged cache, which the first read reports.
        for ref, target in refs.items():
            if target == commit and ref.startswith("refs/tags/"):
                self._update_ref(ref, commit)
        return commit

    def _update_ref(self, *words: str) -> None:
        self.cache.run(*_CONFIG, "update-ref", *words)

    def _download(self, sha: str) -> None:
        say(f"Fetching {sha[:10]} from {self.name}")
        with suppress(GitFailure):
            self._fetch_into(self.cache, sha)
            return
        # The cache may be damaged. Replace it only if the same fetch succeeds in an empty repository.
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
        repository.run(*_INIT)
        self._ask_remote(repository, *_FETCH, "--depth=1", _REMOTE, f"{sha}:refs/kept/{sha}")

    def _cached_sha(self, digits: str) -> str | None:
        """The fetched SHA that starts so. git writes `refs/kept/SHA` only once a fetch is complete."""
        try:
            found = self.cache.run("for-each-ref", "--format=%(objectname)", f"refs/kept/{digits}*").split()
        except GitFailure:
            return None
        return found[0] if len(found) == 1 else None

    def _expand_short_sha(self, digits: str) -> str | None:
        """A remote cannot look up a short SHA, so list its commits, without their files."""
        say(f"Looking for {digits} in the history of {self.name}")
        with TemporaryDirectory() as folder:
            history = Repository(Path(folder), self.name)
            history.run(*_INIT)
            everything = ("refs/heads/*:refs/heads/*", "refs/tags/*:refs/tags/*")
            self._ask_remote(history, *_FETCH, "--filter=tree:0", _REMOTE, *everything)
            return history.commit_of(digits)

    def _ask_remote(self, repository: Repository, *words: str) -> str:
        # Through the environment, the URL can be neither read as an option nor saved in a config file.
        options = [*_CONFIG, f"--config-env=remote.{_REMOTE}.url=RAISEBOOK_REMOTE"]
        if re.match(r"https?://[^/:]*:[^/]*@", self._url):
            options += ["-c", "credential.helper="]  # A helper would store the URL's password.
        try:
            return repository.run(*options, *words, env={**_VARIABLES, "RAISEBOOK_REMOTE": self._url})
        except GitFailure as failure:
            raise GitFailure(redact(str(failure), self._url)) from None
