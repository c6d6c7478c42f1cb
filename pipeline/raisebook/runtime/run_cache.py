"""The runs of programs on one dataset's release: stored ones, and new ones as they are needed."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from raisebook.dataset.locate import cache_folder
from raisebook.errors import RaisebookError
from raisebook.profiles import profile_for
from raisebook.progress import progress
from raisebook.runtime.environment import environment
from raisebook.runtime.executor import Runner
from raisebook.store.runs import save_runs, stored_runs

if TYPE_CHECKING:
    from raisebook.dataset.manifest import Manifest
    from raisebook.store.database import Store


class Runs:
    def __init__(
        self, store: Store, manifest: Manifest, python: str | None, distribution: str | None
    ) -> None:
        self._store, self._manifest = store, manifest
        self._python, self._distribution = python, distribution
        self.outcomes = stored_runs(store, manifest["repo"], manifest["release"])
        self.made = 0

    def make(self, programs: Iterable[str], *, confined: bool = False, again: bool = False) -> None:
        """Runs those that have no lasting outcome yet. A busy machine can stop a sound program."""
        release = self._manifest["release"]
        known = set() if again else {code for code, outcome in self.outcomes.items() if not outcome.stopped}
        wanted = [code for code in dict.fromkeys(programs) if code not in known]
        if release is None or not wanted:
            return
        run = self._runner.run_confined if confined else self._runner.run
        with progress("Running examples", len(wanted)) as advance:
            for outcomes in run(wanted):
                save_runs(self._store, self._manifest["repo"], release, outcomes)
                self.outcomes |= outcomes
                self.made += len(outcomes)
                advance(len(outcomes))

    @cached_property
    def _runner(self) -> Runner:
        manifest, profile = self._manifest, profile_for(self._manifest["repo"])
        distribution = self._distribution or manifest["distribution"]
        # Installing a guess would run whoever's package has the repository's name.
        if not (self._distribution or profile.pinned_release or manifest["sourceKind"] == "wheel"):
            raise RaisebookError(
                f"the package {distribution!r} on the index may not be {manifest['repo']}'s. "
                "Name the package to install with --distribution."
            )
        cache_dir = cache_folder(self._store.out)
        python = environment(distribution, str(manifest["release"]), cache_dir, self._python)
        return Runner(python, distribution, profile.example_variables)
