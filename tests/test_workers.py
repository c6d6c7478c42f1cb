import os
from concurrent.futures import BrokenExecutor

import pytest

from raisebook.workers import forked_workers


def test_a_closure_runs_in_another_process():
    offset = 1
    with forked_workers(lambda number: (os.getpid(), number + offset), 1) as submit:
        pid, total = submit(2).result()
    assert (pid != os.getpid(), total) == (True, 3)


def test_a_worker_that_dies_is_reported():
    with forked_workers(os._exit, 1) as submit, pytest.raises(BrokenExecutor):
        submit(9).result()
