"""Counts the calls that a rate-limited server gets: `python -m benchmarks.rate_limit`."""

import math
import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from raisebook.document.settings import ModelSettings
from raisebook.document.stage import document
from raisebook.store.database import Store
from tests.document.model.inputs import many_errors, writers_of
from tests.document.model.server import ModelServer, one_request_every

RECORDS = 241
HEADERS = {"exact": str, "rounded up": lambda wait: str(math.ceil(wait)), "absent": None}


def main() -> None:
    for name, retry_after in HEADERS.items():
        with ModelServer() as server, TemporaryDirectory() as folder, Store(Path(folder)) as store:
            os.environ["OPENAI_BASE_URL"], server.respond = server.url, one_request_every(0.5, retry_after)
            writers = writers_of(many_errors(RECORDS), store, ModelSettings("stand-in"))
            started = time.perf_counter()
            documented = document(writers)
            answers = sum(call.tokens > 0 for call in server.calls)
            print(
                f"Retry-After {name}: {len(server.calls)} calls for {answers} answers in"
                f" {time.perf_counter() - started:.0f} s; {documented.incomplete} records unwritten"
            )


if __name__ == "__main__":
    main()
