"""Running JAX's examples in the sandbox, beside a fresh interpreter for each."""

import random
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count

from benchmarks.harness import Bench, Row
from raisebook.dataset.read import Dataset
from raisebook.document.examples.example import programs
from raisebook.document.examples.run_cache import executor_for
from raisebook.profiles import DEFAULT_REPO, profile_for

EXAMPLES = 250
BASELINE_STEP = 10  # A fresh interpreter is slow, so it runs every tenth program.


def measure(bench: Bench) -> Iterator[Row]:
    dataset = Dataset(bench.dataset())
    profile = profile_for(DEFAULT_REPO)
    executor = executor_for(profile, profile.distribution, str(dataset.manifest["release"]), bench.work)
    pairs = [programs(line["proof"], line) for line in dataset.evidence() if line["proof"]]
    sample = sorted({code for pair in random.Random(0).sample(pairs, EXAMPLES) for code in pair})
    executor.check()

    def alone(code: str) -> None:
        command = [str(executor.python), "-I", "-c", code]
        subprocess.run(command, capture_output=True, cwd=bench.work, env=executor.variables, check=False)

    def each_alone() -> None:
        with ThreadPoolExecutor(cpu_count()) as threads:
            list(threads.map(alone, sample[::BASELINE_STEP]))

    yield Row(
        f"{len(sample)} example programs in the sandbox",
        bench.best(lambda: list(executor.run(sample))),
        "a fresh interpreter for each, on every core",
        bench.best(each_alone) * len(sample) / len(sample[::BASELINE_STEP]),
        goal=0.25,
        remark=f"the baseline is scaled from one program in {BASELINE_STEP}",
    )
