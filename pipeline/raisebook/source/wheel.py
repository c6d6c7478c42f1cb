"""Reads a wheel in place. No file is unpacked, and none is run."""

import calendar
import hashlib
import re
import zipfile
from collections import Counter
from collections.abc import Iterable

from raisebook.errors import RaisebookError
from raisebook.source.files import SourceFile, folders_of

LARGEST_SOURCE = 1 << 30

_INSTALLED_AT_TOP = re.compile(r"^[^/]+\.data/(?:pure|plat)lib/")
# Where build tools record the commit: as projects do by hand, and as versioneer and setuptools-scm do.
_VERSION_FILE = re.compile(r"[^/]+/_?version\w*\.py")
_COMMIT = re.compile(
    rb"""(?:git_hash|git_revision|git_version|full-revisionid"|commit_id)_*(?:: str)? *[=:] *["']g?"""
    rb"""([0-9a-f]{40})["']"""
)


class Wheel:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._members = {
            _INSTALLED_AT_TOP.sub("", member.filename): member
            for member in archive.infolist()
            if not member.is_dir() and (member.filename.endswith(".py") or ".dist-info/" in member.filename)
        }
        self._contents: dict[str, bytes] = {}
        if sum(member.file_size for member in self._members.values()) > LARGEST_SOURCE:
            raise RaisebookError(f"{archive.filename} holds over 1 GiB of source, which is the limit.")

    def named_commit(self) -> str | None:
        for name in filter(_VERSION_FILE.fullmatch, self._members):
            if found := _COMMIT.search(self._unpack(name)):
                return found[1].decode()
        return None

    def made_at(self) -> int:
        return calendar.timegm(max(member.date_time for member in self._members.values()))

    def folder_in(self, repository_paths: Iterable[str]) -> str | None:
        """Where the repository keeps what the wheel has at its top, such as `src/`."""
        folders = Counter(
            folder
            for path in repository_paths
            for folder in ("", *folders_of(path))
            if path.removeprefix(folder) in self._members
        )
        return max(folders, key=lambda folder: (folders[folder], -len(folder)), default=None)

    def files(self, folder: str) -> list[SourceFile]:
        """Hashed as git would, so that a wheel and a commit share what was extracted from them."""
        files = []
        for name in self._members:
            content = self._unpack(name)
            blob = hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()
            self._contents[blob] = content
            files.append(SourceFile(name if ".dist-info/" in name else folder + name, blob, len(content)))
        return files

    def read(self, file: SourceFile) -> bytes:
        return self._contents[file.blob]

    def _unpack(self, name: str) -> bytes:
        return self._archive.read(self._members[name])
