"""The model stage against a loopback server that takes 200 ms over each reply."""

import math
import os
import shutil
import subprocess
import time
from collections.abc import Iterator

from benchmarks.harness import Bench, Row
from raisebook.document.model.tokens import estimated_tokens
from tests.document.model.server import Call, ModelServer, Response, well

REPLY_SECONDS = 0.2
IN_FLIGHT = 32


def measure(bench: Bench) -> Iterator[Row]:
    out = bench.work / "model"
    # The commit before the release cannot be installed, so no time goes to running the stand-in examples.
    source = ["--sha", f"{bench.ref}~1", "--source", bench.source, "--out", out]
    with ModelServer() as server:
        server.respond = _slowly

        def build(model: str) -> None:
            server.calls.clear()
            command = bench.command("build", *source, "--model", model, "--concurrency", IN_FLIGHT)
            environment = os.environ | {"OPENAI_BASE_URL": server.url}
            done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
            if done.returncode not in (0, 3):
                raise RuntimeError(done.stderr)

        spans = []
        for _ in range(bench.repeats):
            shutil.rmtree(out, ignore_errors=True)
            started = time.perf_counter()
            build("stand-in")
            whole = time.perf_counter() - started
            spans.append(max(call.ended for call in server.calls) - server.calls[0].started)
        requests, records = len(server.calls), len(server.asked())
        tokens = sum(estimated_tokens(call.prompt) for call in server.calls) / records
        yield Row(
            "Asking about every record, first request to last reply",
            min(spans),
            f"{IN_FLIGHT} requests every {REPLY_SECONDS * 1000:.0f} ms",
            math.ceil(requests / IN_FLIGHT) * REPLY_SECONDS,
            goal=1.15,
            remark=f"{requests:,} requests, about {tokens:.0f} prompt tokens a record",
        )
        started = time.perf_counter()
        build("none")  # Other settings, so the stages run and every stored answer is checked again.
        yield Row(
            "Build that reuses every stored answer",
            time.perf_counter() - started,
            "the cold build that asked for them",
            whole,
            remark=f"{len(server.calls)} requests",
        )


def _slowly(call: Call) -> Response:
    response = well(call)
    time.sleep(max(0, call.started + REPLY_SECONDS - time.monotonic()))
    return response
