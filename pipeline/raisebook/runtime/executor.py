"""Running programs in a release's environment."""

import os
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import msgspec

from raisebook.errors import RaisebookError
from raisebook.runtime import sandbox
from raisebook.runtime.outcome import Outcome

SECONDS = 60
_CHILD = Path(__file__).with_name("child.py")
_BATCH = 25  # Programs that share one import of the library.
_MOST_WORKERS = 4


class _Unreported(Exception):
    """The process that runs the programs gave no outcomes."""


@dataclass(frozen=True, slots=True)
class Runner:
    python: Path  # Of a virtual environment.
    distribution: str
    variables: Mapping[str, str]  # All that the programs see: the caller's would change verdicts.
    seconds: int = SECONDS

    def run(self, programs: Sequence[str]) -> Iterator[dict[str, Outcome]]:
        """Runs trusted programs, and gives their outcomes a batch at a time."""
        batches = [programs[start : start + _BATCH] for start in range(0, len(programs), _BATCH)]
        with _pool() as pool:
            try:
                yield from pool.map(self._batch, batches)
            except _Unreported as error:
                raise RaisebookError(f"{self.python} could not run {self.distribution}: {error}") from error

    def run_confined(self, programs: Sequence[str]) -> Iterator[dict[str, Outcome]]:
        """Runs each untrusted program in a sandbox of its own."""
        try:  # A sandbox that cannot start must not count against the programs.
            self._batch([], confined=True)
        except _Unreported as error:
            raise RaisebookError(f"bubblewrap cannot run {self.distribution} here: {error}") from error
        with _pool() as pool:
            yield from pool.map(self._confined, programs)

    def _confined(self, program: str) -> dict[str, Outcome]:
        try:
            return self._batch([program], confined=True)
        except _Unreported:
            return {program: Outcome(stopped="was stopped by the sandbox")}

    def _batch(self, programs: Sequence[str], confined: bool = False) -> dict[str, Outcome]:
        job = {
            "programs": programs,
            "distribution": self.distribution,
            "seconds": self.seconds,
            "limits": sandbox.LIMITS if confined else {},
        }
        prefix = sandbox.confined(self.python, self.variables) if confined else []
        # Files rather than pipes, so that the limit on file size also bounds the output.
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as log:
            try:
                subprocess.run(
                    [*prefix, self.python, "-I", "-c", _CHILD.read_text(encoding="utf-8")],
                    input=msgspec.json.encode(job),
                    stdout=output,
                    stderr=log,
                    env={} if confined else self.variables,
                    timeout=self.seconds * (len(programs) + 1),
                )
                output.seek(0)
                return dict(
                    zip(programs, msgspec.json.decode(output.read(), type=list[Outcome]), strict=True)
                )
            except (subprocess.TimeoutExpired, msgspec.DecodeError, ValueError) as error:
                log.seek(0)
                last_line = log.read().decode(errors="replace").strip().rpartition("\n")[2]
                raise _Unreported(last_line or "it did not answer") from error


def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_WORKERS))
