"""Stand-ins that behave as each provider is documented or reported to, over real HTTP."""

import json
import math
import threading
import time

import pytest

from raisebook.document.model import endpoint, pacer
from raisebook.document.model.tokens import estimated_tokens
from raisebook.errors import RaisebookError
from tests.document.model.inputs import entry_for, many_errors
from tests.document.model.server import Response, completion, failure, one_request_every, well


def answered(server):
    return [call for call in server.calls if call.tokens]


def prompt_tokens(call):
    return estimated_tokens(call.system + call.evidence)


@pytest.mark.parametrize("retry_after", [str, None])
def test_a_rate_limit_costs_few_calls_and_no_record(write, server, monkeypatch, retry_after):
    monkeypatch.setattr(pacer, "FIRST_WAIT", 0.02)
    server.respond = one_request_every(0.03, retry_after)
    assert write(many_errors(33), group=1).incomplete == 0
    assert len(server.calls) <= 2.5 * 33


def test_a_limit_that_never_lifts_stops_the_build(write, server, monkeypatch):
    monkeypatch.setattr(pacer, "LONGEST_BACKOFF", 0.002)
    server.respond = lambda call: failure(429, "Slow down")
    with pytest.raises(RaisebookError, match=r"in a row .*Slow down"):
        write(many_errors(40), group=1)


def test_openai_caches_only_the_system_message(write, server, monkeypatch):
    monkeypatch.setattr(endpoint, "OPENAI_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", "key")
    assert write(model="gpt-6-luna", effort="low").incomplete == 0
    body = server.calls[0].body
    system, user = (message["content"] for message in body["messages"])
    assert system[0]["prompt_cache_breakpoint"] == body["prompt_cache_options"] == {"mode": "explicit"}
    assert (type(user), body["reasoning_effort"], "max_tokens" in body) == (str, "low", False)
    write(model="gpt-4o")
    assert set(server.calls[0].body) == {"model", "messages", "response_format", "max_completion_tokens"}


@pytest.mark.parametrize("suffix", ["", "/chat/completions"])
def test_azure_gets_its_api_version_and_key_header(write, server, monkeypatch, suffix):
    def azure(call):
        if not call.url.endswith("?api-version=2024-10-21") or call.headers["api-key"] != "azure-key-1":
            return failure(401)
        if "max_tokens" in call.body:
            return failure(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        return well(call)

    server.respond, server.chat_path = azure, "/v1/deployments/mine/chat/completions"
    monkeypatch.setenv("OPENAI_API_KEY", "azure-key-1")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/deployments/mine{suffix}?api-version=2024-10-21")
    assert write(group=2, concurrency=1).incomplete == 0
    assert len(server.calls) == len(answered(server)) + 1


def test_a_secret_in_the_query_is_not_shown(write, server, monkeypatch):
    server.respond = lambda call: failure(401, f"Refused {call.url}")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}?code=secret-123")
    with pytest.raises(RaisebookError, match=r"code=\[redacted\]") as raised:
        write()
    assert "secret-123" not in str(raised.value)


def test_one_name_for_the_limit_is_always_sent(write, server):
    server.respond = lambda call: failure(400, "Neither max_tokens nor max_completion_tokens is known")
    assert write().incomplete > 0
    assert all("max_completion_tokens" in call.body for call in server.calls)


def gemini(thinking, within_limit=True):
    def respond(call):
        if "max_tokens" in call.body:
            message = "max_tokens and max_completion_tokens cannot both be set"
            return Response([{"error": {"code": 400, "message": message}}], 400)
        sent, written, room = (
            prompt_tokens(call),
            300 * len(call.headings),
            call.body["max_completion_tokens"],
        )
        if within_limit and thinking + written > room:
            usage = {"prompt_tokens": sent, "completion_tokens": None, "total_tokens": sent + room}
            return Response({"choices": [{"finish_reason": "length"}], "usage": usage})
        total = sent + written + thinking
        return completion(call.answers(), prompt_tokens=sent, completion_tokens=written, total_tokens=total)

    return respond


@pytest.mark.parametrize("respond", [gemini(7000), gemini(15_000), gemini(25_000, within_limit=False)])
def test_gemini_thinking_counts_towards_the_cap(write, server, respond):
    server.respond = respond
    documented = write(many_errors(120), max_tokens=100_000)
    assert 50_000 < sum(call.tokens for call in server.calls) == documented.spent <= 100_000
    assert 0 < documented.incomplete < 120


@pytest.mark.parametrize("batch", [False, True])
def test_a_reply_that_is_all_reasoning_gets_more_room(write, server, batch):
    server.respond = gemini(15_000)
    assert write(many_errors(16), concurrency=1, batch=batch).incomplete == 0
    rooms = [call.body["max_completion_tokens"] for call in answered(server)]
    assert rooms[-1] > 15_000 > rooms[0]
    assert batch or len(rooms) == 3  # The second group needed no second try.


def test_a_model_that_is_stuck_writing_blanks_gets_no_more_room(write, server):
    stuck = '{"answers": [' + "\n" * 3000
    server.respond = lambda call: completion(stuck, "length", prompt_tokens=900, completion_tokens=3000)
    write(many_errors(1))
    assert [call.body["max_completion_tokens"] for call in server.calls] == [3000, 3000]


def test_reasoning_left_in_the_text_is_not_taken_for_the_answer(write, server):
    def respond(call):
        draft, final = (json.dumps({"answers": call.answers(**each)}) for each in ({"solutions": []}, {}))
        return completion(f"<think>{draft}</think>For {{each}} error:\n{final}")

    server.respond = respond
    assert "Pass an input" in entry_for(write(many_errors(1)), "limit 0").prose["solutions"][0]


def test_anthropic_gets_a_schema_and_a_limit_that_it_accepts(write, server):
    def anthropic(call):
        if "maxItems" in json.dumps(call.body["response_format"]):
            return failure(
                400, "output_format.schema: For 'array' type, property 'maxItems' is not supported"
            )
        if (room := call.body["max_tokens"]) > 8192:
            return failure(400, f"max_tokens: {room} > 8192, which is the maximum allowed number of tokens")
        return well(call)

    server.respond = anthropic
    documented = write(many_errors(24))
    assert (documented.incomplete, len(answered(server))) == (0, 3)
    assert "ended in" not in " ".join(documented.remarks)


def test_openrouter_errors_with_status_200_and_its_passing_402_are_retried(write, server):
    faults = [
        failure(200, "Provider returned error", code=502),
        failure(200, "Rate-limited upstream", code=429),
        failure(402, "In-flight budget exhausted", {"Retry-After": "0.01"}, code=402),
    ]
    server.respond = lambda call: faults.pop() if faults else well(call)
    documented = write(many_errors(4))
    assert (documented.incomplete, len(server.calls), documented.spent) == (0, 4, server.calls[-1].tokens)


def long_errors(count):
    """Each takes a few hundred tokens of evidence."""
    sizes = " ".join(map(str, range(10, 110)))
    [(name, source)] = many_errors(count).items()
    source = source.replace("(size):\n", "(size):\n" + "    size = size * 2 + (size % 7 + 3) // 3\n" * 10)
    return {name: source.replace('")', f' and is not among {sizes}")')}


@pytest.mark.parametrize("kept", [4096, 2050])
def test_ollama_gets_its_own_limit_and_no_answer_to_a_truncated_prompt_is_used(write, server, kept):
    def ollama(call):
        assert call.body["max_tokens"] == call.body["max_completion_tokens"]
        if prompt_tokens(call) <= 4096:
            return well(call)
        guesses = call.answers(commonSituations="A guess about the size, made without the instructions.")
        return completion(guesses, prompt_tokens=kept, completion_tokens=500)

    server.respond = ollama
    documented = write(long_errors(12), group=12)
    assert prompt_tokens(server.calls[0]) > 4096
    assert documented.incomplete == 0
    assert not any("guess" in entry.prose["commonSituations"] for entry in documented.entries)
    assert documented.spent == sum(call.tokens for call in server.calls)
    assert "context of 4,096 tokens" in " ".join(documented.remarks)


def test_time_in_ollamas_queue_is_not_a_hang(write, server):
    one_at_a_time = threading.Lock()

    def ollama(call):
        with one_at_a_time:
            time.sleep(0.1)
            return well(call)

    server.respond = ollama
    assert (write(many_errors(12), group=1, timeout=0.8).incomplete, len(server.calls)) == (0, 12)


def vllm(context, token_ratio=1.0):
    def respond(call):
        if prompt_tokens(call) * token_ratio + call.body["max_completion_tokens"] <= context:
            return well(call)
        message = (
            "'max_tokens' or 'max_completion_tokens' is too large."
            f" This model's maximum context length is {context} tokens."
        )
        return Response({"object": "error", "message": message, "code": 400}, 400)

    return respond


@pytest.mark.parametrize("token_ratio", [1.0, 1.5])
def test_vllm_gets_requests_that_fit_its_context(write, server, token_ratio):
    server.respond = vllm(6000, token_ratio)
    assert write(long_errors(16), concurrency=1).incomplete == 0
    assert len(server.calls) - len(answered(server)) <= math.ceil(2 * token_ratio)


def test_a_context_too_small_for_any_record_is_named(write, server):
    server.respond = vllm(1024)
    documented = write(many_errors(4))
    assert (documented.incomplete, len(server.calls)) == (4, 1)
    assert "even alone: 4. Give it a larger context" in " ".join(documented.remarks)


@pytest.mark.parametrize("errors", [long_errors(12), many_errors(12)], ids=["long prompt", "long reply"])
def test_llama_cpp_gets_requests_that_fit_its_context(write, server, errors):
    def llama_cpp(call):
        sent = prompt_tokens(call)
        if sent >= 4096:
            return failure(400, f"request ({sent} tokens) exceeds the available context size (4096 tokens)")
        if sent + 900 * len(call.headings) <= 4096:
            return well(call)
        first = json.dumps({"answers": call.answers()[:2]})[:-30]
        return completion(first, "length", prompt_tokens=sent, completion_tokens=4096 - sent)

    server.respond = llama_cpp
    assert write(errors, group=12).incomplete == 0
