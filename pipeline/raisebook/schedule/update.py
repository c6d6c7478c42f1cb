"""The scheduled job: build what is new, save its diff, then move `latest`; or else finish `latest`."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from packaging.version import Version

from raisebook.build import BuildRequest, Built, build, move_latest, request_for
from raisebook.dataset import versions
from raisebook.dataset.locate import cache_folder, latest_folder
from raisebook.dataset.read import Dataset, intact_dataset
from raisebook.errors import RaisebookError
from raisebook.progress import say
from raisebook.publish.build_fingerprint import current_fingerprint
from raisebook.publish.build_settings import overridden, storable
from raisebook.schedule.releases import Releases

if TYPE_CHECKING:
    from raisebook.store.database import Store


@dataclass(frozen=True)
class Update:
    releases: Releases
    branch: str | None  # None follows releases.
    request: BuildRequest  # The options for the dataset that ends as `latest`. Its version is ignored.

    def run(self) -> Built | None:
        """None if there was nothing to do."""
        latest = self._latest()
        if latest and not self._new(latest) and self._is_finished(latest):
            return None
        from raisebook.store.database import Store

        with Store(self.releases.out) as store:
            latest = self._latest()  # Asked again under the lock: another run may have got further.
            new = self._new(latest)
            if new or not latest:
                return self._publish(store, new, latest)
            built = self._finish(latest)
            return built if built.changed or built.incomplete else None

    def _is_finished(self, latest: Dataset) -> bool:
        """Whether its last build left nothing to do, and had today's options, notes, profile and code."""
        request = self.request
        last = current_fingerprint(request.out, latest, request.options, request.notes)
        return last is not None and overridden(last.origin, storable(request.origin)) == last.origin

    def _finish(self, latest: Dataset) -> Built:
        """Builds `latest` again, from git or from a wheel as before, with today's options."""
        from raisebook.diff.saved import narrow_saved_diffs

        before = request_for(latest)
        origin = overridden(before.origin, self.request.origin)
        built = build(replace(self.request, origin=origin, ref=before.ref, release=before.release))
        if built.manifest["scope"] != latest.manifest["scope"]:
            narrow_saved_diffs(self.request.out, built.manifest)
        return built

    def _latest(self) -> Dataset | None:
        """None also for a damaged dataset, so that it is built again."""
        return intact_dataset(latest_folder(self.releases.out, self.releases.origin.repo))

    def _new(self, latest: Dataset | None) -> list[str]:
        """The branch's tip or the new releases, oldest first."""
        if self.branch:
            from raisebook.source.commits import resolve

            tip = resolve(self.releases.origin, cache_folder(self.releases.out), self.branch)
            return [] if latest and latest.manifest["commit"] == tip else [tip]
        known = self.releases.all()
        if not known:
            raise RaisebookError(f"{self.releases} have no release. To follow a branch, give --branch.")
        if latest and (current := latest.manifest["release"]):
            return [release for release in known if Version(release) > Version(current)]
        return known[-1:] if not latest or self._follows(known[-1], latest) else []

    def _follows(self, release: str, latest: Dataset) -> bool:
        """Whether a release was made from `latest`, which has no number, or after it."""
        from raisebook.source.open import open_source

        request = self.releases.request(release)
        with open_source(request.origin, cache_folder(request.out), request.ref, request.release) as found:
            new = versions.Version(found.committed_at, found.commit_rank, found.sha, release)
        old = versions.version_of(latest.manifest)
        return new.sha == old.sha or versions.in_order([old, new])[-1] == new

    def _publish(self, store: Store, new: list[str], previous: Dataset | None) -> Built:
        from raisebook.diff.compare import diff_folders
        from raisebook.diff.report import tally
        from raisebook.diff.saved import save
        from raisebook.publish.history import versions_in_history

        origin, out = self.releases.origin, self.releases.out
        known = {version.release for version in versions_in_history(store, origin.profile.repo)}
        for release in new[:-1]:  # Built only for their history, so one that fails stops no other.
            if release in known:
                continue
            say(f"Building {release}")
            try:
                build(replace(self.releases.request(release), notes=self.request.notes))
            except RaisebookError as error:
                say(f"{release} is left out of the history: {error}")
        say(f"Building {new[-1]}")
        newest = BuildRequest(origin, out, ref=new[-1]) if self.branch else self.releases.request(new[-1])
        built = build(replace(self.request, ref=newest.ref, release=newest.release))
        if previous and previous.folder != built.folder.resolve():
            diff = diff_folders(previous.folder, built.folder)
            say(f"Since {diff['old']['version']}: {tally(diff)}. See {save(diff, out)}")
        move_latest(built, previous.folder if previous else None)
        return built
