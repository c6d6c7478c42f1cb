"""A service that misbehaves, over real HTTP."""

import json
import multiprocessing
import socket
import time

import pytest

from raisebook.document.model.scheduler import LONGEST_USELESS_RUN
from raisebook.errors import RaisebookError
from tests.document.model.inputs import entry_for, many_errors, unwritten
from tests.document.model.server import Response, completion, failure, well

TARGET = "Need at least one grid to stack"

FATAL = {
    "quota is spent": failure(429, "No credit", type="insufficient_quota", code="credit_balance_exhausted"),
    "Check OPENAI_API_KEY": failure(401, "Incorrect key"),
    "model tiny or its route is unknown": failure(404, "No such model", code="model_not_found"),
    "Check MODEL": failure(400, "Invalid model", param="model"),
    "Add credit": failure(402, "Insufficient credits"),
    "access was refused": Response([{"error": {"code": 400, "message": "Please pass a valid API key"}}], 400),
    "Change --effort": failure(400, "Unsupported value", param="reasoning_effort"),
    "HTTP 401 .No auth": failure(200, "No auth credentials", code=401),
    "wait of 7,200 s": failure(429, "Daily limit", {"Retry-After": "7200"}),
}

USELESS = {
    "HTTP 500 (It went wrong)": lambda call: failure(500),
    "HTTP 400 (Too long)": lambda call: failure(400, "Too long", code="context_length_exceeded"),
    "a refusal": lambda call: completion(None, refusal="I will not."),
    "refusal": lambda call: completion("", "content_filter"),
    "cut off": lambda call: completion('{"answers": [{"id": "E1", "documentation": "The', "length"),
    "malformed": lambda call: completion("Sure! {Here you are"),
    "malformed or": lambda call: completion(call.answers(solutions="not a list")),
    "missing answers": lambda call: completion(call.answers(id="E12")),
    "no chat completion": lambda call: Response(b"<html>Log in</html>"),
    "HTTP 403 (Flagged)": lambda call: failure(403, "Flagged", metadata={"flagged_input": "..."}),
    "HTTP 502 (Upstream)": lambda call: Response(
        {"choices": [{"error": {"code": 502, "message": "Upstream"}}]}
    ),
    "lower --effort": lambda call: completion("", "length"),
    "dropped": lambda call: None,
}


@pytest.mark.parametrize(("cause", "response"), FATAL.items(), ids=FATAL)
def test_a_fatal_fault_stops_at_once_and_keeps_earlier_answers(write, server, cause, response):
    server.respond = lambda call: well(call) if len(server.calls) == 1 else response
    with pytest.raises(RaisebookError, match=cause):
        write(group=2, concurrency=1)
    assert len(server.calls) == 2
    assert write(model=None).usage["models"] == {"tiny": 2}


@pytest.mark.parametrize(("cause", "respond"), USELESS.items(), ids=USELESS)
def test_any_other_fault_costs_only_its_record(write, server, cause, respond):
    server.respond = lambda call: respond(call) if TARGET in call.evidence else well(call)
    documented = write(group=2)
    assert (unwritten(documented), documented.incomplete, documented.settled) == ([TARGET], 1, False)
    assert cause in " ".join(documented.remarks)
    server.respond = well
    assert (write().incomplete, server.asked()) == (0, [f"ValueError: {TARGET}"])


def test_a_hang_costs_only_its_record(write, server):
    server.respond = lambda call: server.hang() if TARGET in call.evidence else well(call)
    documented = write(group=1, timeout=0.5)
    assert unwritten(documented) == [TARGET]
    assert "no reply in 0.5 s" in " ".join(documented.remarks)


def test_a_passing_server_error_is_tried_again(write, server):
    server.respond = lambda call: failure(503) if len(server.calls) < 3 else well(call)
    assert (write().incomplete, len(server.calls)) == (0, 3)


def test_a_rate_limit_is_waited_out(write, server):
    server.respond = lambda call: (
        well(call) if server.calls[1:] else failure(429, headers={"Retry-After": "0.3"})
    )
    assert write(group=2, concurrency=1).incomplete == 0
    assert server.calls[1].started - server.calls[0].ended >= 0.3


def test_the_whole_answers_of_a_cut_off_reply_are_kept(write, server):
    def respond(call):
        if server.calls[1:]:
            return well(call)
        return completion(json.dumps({"answers": call.answers()})[:-30], "length")

    server.respond = respond
    assert write().incomplete == 0
    first, second = server.calls
    assert list(second.headings.values()) == list(first.headings.values())[-1:]


def test_answers_are_matched_by_label_whatever_surrounds_them(write, server):
    def respond(call):
        answers = [*reversed(call.answers()), *call.answers(id="0123456789abcdef", documentation="Foreign.")]
        return completion(f"```json\n{json.dumps({'answers': answers})}\n```")

    server.respond = respond
    assert TARGET in entry_for(write(), TARGET).prose["documentation"]
    assert len(server.calls) == 1


@pytest.mark.parametrize(
    ("cause", "respond"),
    [
        ("a refusal", USELESS["a refusal"]),
        (
            "failed their checks",
            lambda call: completion(call.answers(documentation="Hm.", triggerScenarios="")),
        ),
    ],
)
def test_a_long_run_of_useless_answers_stops_the_build(write, server, cause, respond):
    server.respond = respond
    with pytest.raises(RaisebookError, match=f"in a row .* {cause}"):
        write(many_errors(40), group=1, concurrency=1)
    assert len(server.calls) == LONGEST_USELESS_RUN


def test_a_server_that_is_not_listening_is_named(write, monkeypatch):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OPENAI_BASE_URL", url := f"http://127.0.0.1:{ours.getsockname()[1]}/v1")
        with pytest.raises(RaisebookError, match=f"cannot connect to {url}"):
            write()


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("OPENAI_BASE_URL", "127.0.0.1/v1", "must be a URL"),
        ("OPENAI_BASE_URL", "http://127.0.0.1:port", "must be a URL"),
        ("OPENAI_API_KEY", "sk-abc\N{HORIZONTAL ELLIPSIS}", "characters that no key has"),
    ],
)
def test_a_bad_setting_is_named(write, server, monkeypatch, name, value, message):
    monkeypatch.setenv(name, value)
    with pytest.raises(RaisebookError, match=message):
        write()
    assert server.calls == []


def test_no_more_requests_are_in_flight_than_allowed(write, server):
    server.respond = lambda call: time.sleep(0.05) or well(call)
    write(many_errors(40), group=2, concurrency=5)
    at_once = [
        sum(each.started <= call.started < each.ended for each in server.calls) for call in server.calls
    ]
    assert 1 < max(at_once) <= 5


def test_a_checking_process_that_dies_loses_nothing(write, server):
    def respond(call):
        for child in set(multiprocessing.active_children()) - others:
            killed.append(child)
            child.kill()
        return completion(call.answers(typeGuard="def"))

    others, killed = set(multiprocessing.active_children()), []
    server.respond = respond
    documented = write(group=2, concurrency=1)
    assert killed
    assert documented.usage["rejected"] == {"syntax": len(documented.entries)}
