"""The cap, trials and batches."""

import re

import pytest

from raisebook.document.model.endpoint import Endpoint
from raisebook.errors import RaisebookError
from tests.document.model.inputs import findings_of, many_errors, unwritten
from tests.document.model.server import completion, failure, well
from tests.support import LIBRARY

TESTED = "Cannot stack grids"
RECORDS = len(findings_of(LIBRARY).errors)


@pytest.mark.parametrize("batch", [False, True])
@pytest.mark.parametrize("reports_usage", [True, False])
def test_the_cap_holds_and_a_rerun_goes_on(write, server, batch, reports_usage):
    server.reports_usage = reports_usage
    documented = write(many_errors(80), max_tokens=25_000, concurrency=32, batch=batch)
    first = server.asked()
    assert 0 < sum(call.tokens for call in server.calls) <= documented.spent <= 25_000
    assert documented.incomplete == 80 - len(first) > 0
    assert "--max-tokens" in " ".join(documented.remarks)
    assert write(many_errors(80)).incomplete == 0
    assert len(first) + len(server.asked()) == 80


def test_a_tight_cap_goes_to_the_error_that_users_meet_first(write, server):
    files = {"gridkit/_aaa.py": many_errors(40)["gridkit/__init__.py"]} | LIBRARY
    documented = write(files, max_tokens=12_000)
    assert any(TESTED in heading for heading in server.calls[0].headings.values())
    assert documented.incomplete > 30


@pytest.mark.parametrize("batch", [False, True])
def test_a_cap_below_one_request_gives_a_cap_that_works(write, server, batch):
    documented = write(max_tokens=100, batch=batch)
    remarks = " ".join(documented.remarks)
    assert (documented.incomplete, server.calls, "Run again" in remarks) == (RECORDS, [], False)
    needed = int(re.search(r"--max-tokens (\d+) or more", remarks)[1])
    assert write(max_tokens=needed, batch=batch).incomplete < RECORDS


def test_a_record_too_long_for_the_cap_does_not_hold_up_the_rest(write, server):
    [usual] = re.findall(r"--max-tokens (\d+)", " ".join(write(many_errors(3), max_tokens=1).remarks))
    long = f'def first(size):\n    if size:\n        raise ValueError("{"Far too long. " * 200}")\n\n'
    files = {name: long + "\n" * 50 + text for name, text in many_errors(3).items()}
    documented = write(files, max_tokens=int(usual) + 300)
    assert server.calls
    assert "or more" in " ".join(documented.remarks)


def test_a_trial_asks_about_the_same_few_each_time(write, server):
    assert write(limit=1).incomplete == 0
    assert [TESTED in heading for heading in server.asked()] == [True]
    write(limit=1)
    assert server.calls == []
    write(only=("./gridkit/files.py",))
    assert server.asked() == ["ValueError: Unknown grid file format: {path}"]
    with pytest.raises(RaisebookError, match="no file with an error matches --only girdkit"):
        write(only=("girdkit",))


def test_a_named_model_needs_a_key_or_a_server():
    with pytest.raises(RaisebookError, match="needs OPENAI_API_KEY"):
        Endpoint().client()


def test_a_batch_is_submitted_once_and_its_repairs_follow(write, server):
    server.respond = lambda call: completion(
        call.answers(typeGuard=None if "faults:" in call.evidence else "def")
    )
    documented = write(batch=True, group=3)
    assert (unwritten(documented), documented.usage["rejected"]) == ([], {})
    assert (len(server.batches), len(server.asked())) == (2, 2 * RECORDS)
    write(batch=True)
    assert len(server.batches) == 2


@pytest.mark.parametrize(
    ("status", "lost"), [("completed", failure(500)), ("expired", None), ("cancelled", None)]
)
def test_a_partial_batch_keeps_what_came(write, server, status, lost):
    server.batch_status = status
    server.respond = lambda call: lost if TESTED in call.evidence else well(call)
    assert (write(batch=True, group=1).incomplete, len(server.batches)) == (1, 1)
    server.respond = well
    assert (write(batch=True).incomplete, len(server.asked())) == (0, 1)


def test_a_failed_batch_gives_its_cause_and_blocks_nothing(write, server):
    server.batch_status = "failed"
    with pytest.raises(RaisebookError, match="batch-0 failed: Enqueued token limit reached"):
        write(batch=True)
    server.batch_status = "completed"
    assert write(batch=True).incomplete == 0


@pytest.mark.parametrize("batch", [True, False])
def test_a_batch_whose_confirmation_was_lost_is_found_again(write, server, batch):
    server.confirms_batches = False
    with pytest.raises(RaisebookError, match="Run again"):
        write(batch=True)
    assert write(batch=batch).incomplete == 0
    assert (len(server.batches), len(server.asked())) == (1, RECORDS)


def test_a_batch_that_never_arrived_is_submitted_again(write, server):
    server.confirms_batches = False
    with pytest.raises(RaisebookError):
        write(batch=True)
    server.batches.clear()
    server.confirms_batches = True
    assert (write(batch=True).incomplete, len(server.batches)) == (0, 1)


def test_a_service_with_no_batch_api_says_so_and_still_answers(write, server):
    server.has_batches = False
    with pytest.raises(RaisebookError, match="no Batch API"):
        write(batch=True)
    assert write().incomplete == 0
