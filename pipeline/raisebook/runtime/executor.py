"""Runs programs in a release's environment."""

import math
import os
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from raisebook.errors import RaisebookError
from raisebook.runtime import sandbox
from raisebook.runtime.outcome import Outcome

SECONDS = 60
_CHILD = Path(__file__).with_name("child.py")
_LARGEST_BATCH = 100  # Programs that share their imports.
_SMALLEST_BATCH = 8
_MOST_WORKERS = 8
_LINE = msgspec.json.Decoder(tuple[int, Outcome])


@dataclass(frozen=True, slots=True)
class Executor:
    python: Path  # Of a virtual environment.
    variables: Mapping[str, str]  # All that the programs see: the caller's would change verdicts.
    confined: bool = True  # Only trusted programs may run outside the sandbox.
    seconds: int = SECONDS

    def check(self) -> None:
        """An interpreter or a sandbox that cannot start must not count against the programs."""
        outcomes, complaint = self._batch(["pass"], 0)
        if not outcomes and self.confined:
            raise sandbox.cannot_start(complaint)
        if not outcomes:
            raise RaisebookError(f"{self.python} cannot run programs: {complaint}")

    def run(self, programs: Sequence[str]) -> Iterator[tuple[str, Outcome]]:
        """Each program with its outcome, in any order."""
        ordered = sorted(set(programs))  # So that those with the same imports are together.
        workers = min(os.cpu_count() or 1, _MOST_WORKERS)
        # As many batches for each worker, so that none is idle while another runs the last.
        count = workers * math.ceil(len(ordered) / (workers * _LARGEST_BATCH))
        size = max(math.ceil(len(ordered) / max(count, 1)), _SMALLEST_BATCH)
        batches = [ordered[start : start + size] for start in range(0, len(ordered), size)]
        pool = ThreadPoolExecutor(workers)
        try:
            for done in as_completed(pool.submit(self._all, batch, n) for n, batch in enumerate(batches)):
                yield from done.result().items()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _all(self, programs: list[str], number: int) -> dict[str, Outcome]:
        """A program may bring its whole batch down, so each that has no outcome gets a try alone."""
        outcomes = self._batch(programs, number)[0]
        for program in programs:
            if program not in outcomes and len(programs) > 1:
                outcomes |= self._batch([program], number)[0]
            outcomes.setdefault(program, Outcome(stopped="stopped the process that ran it"))
        return outcomes

    def _batch(self, programs: list[str], number: int) -> tuple[dict[str, Outcome], str]:
        """The outcomes that were reported, and the last line of standard error."""
        job = {
            "programs": programs,
            "seconds": self.seconds,
            "limits": sandbox.LIMITS if self.confined else {},
            "cores": sandbox.cores(number) if self.confined else [],
        }
        prefix = sandbox.confined(self.python, self.variables) if self.confined else []
        # Files rather than pipes, so that the limit on file size also bounds the output.
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as log:
            with suppress(subprocess.TimeoutExpired):
                subprocess.run(
                    [*prefix, self.python, "-I", "-c", _CHILD.read_text(encoding="utf-8")],
                    input=msgspec.json.encode(job),
                    stdout=output,
                    stderr=log,
                    env={} if self.confined else self.variables,
                    timeout=self.seconds * (len(programs) + 1),
                )
            output.seek(0)
            log.seek(0)
            outcomes = {}
            for line in output:
                with suppress(msgspec.DecodeError, IndexError):
                    index, outcome = _LINE.decode(line)
                    outcomes[programs[index]] = outcome
            last_line = log.read().decode(errors="replace").strip().rpartition("\n")[2]
            return outcomes, last_line or "it did not answer"
