"""Where releases come from: the package index's wheels, or git tags."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from raisebook.dataset.locate import cache_folder
from raisebook.source.origin import Origin

if TYPE_CHECKING:
    from raisebook.build import BuildRequest


@dataclass(frozen=True)
class Releases:
    origin: Origin
    out: Path
    tags_asked: bool = False

    @property
    def from_tags(self) -> bool:
        """With --source, tags are used unless the package is known: `kit` on the index may be unrelated."""
        origin = self.origin
        return self.tags_asked or bool(
            origin.source and not (origin.distribution or origin.profile.pinned_release)
        )

    def all(self) -> list[str]:
        """Oldest first, without pre-releases."""
        from packaging.version import Version

        from raisebook.source.releases import index_releases, tagged_releases

        found = (
            tagged_releases(self.origin, cache_folder(self.out))
            if self.from_tags
            else index_releases(self.origin)
        )
        return [release for release in found if not Version(release).is_prerelease]

    def request(self, release: str) -> BuildRequest:
        """Asks no model, and leaves `latest` where it is."""
        from raisebook.build import BuildRequest

        if self.from_tags:
            from raisebook.source.releases import release_ref

            # The tag comes first, as a branch may be named `1.2` too.
            ref = release_ref(self.origin, cache_folder(self.out), release) or release
            return BuildRequest(self.origin, self.out, ref=ref, move_latest=False)
        return BuildRequest(self.origin, self.out, release=release, move_latest=False)

    def __str__(self) -> str:
        if self.from_tags:
            return f"the tags of {self.origin.profile.repo}"
        return f"the wheels of {self.origin.package} on the package index"
