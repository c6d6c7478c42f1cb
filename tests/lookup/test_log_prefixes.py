"""Frames still count when a log has put something before each line."""

import json
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.lookup.sample import FROZEN, TAPS, frame, traceback

# Only the last frame, and its `raise`, show which errors these are.
SILENT = traceback("NotImplementedError", frame("blend", "raise NotImplementedError"))
TWIN = traceback(f"RuntimeError: {FROZEN}", frame("pin_view", "raise RuntimeError(", "gridkit/core/views.py"))
OTHERS = traceback(TAPS, frame("resample", "raise ValueError(", "other/shapes.py"))
TWO_LINES = traceback(TAPS, frame("resample", "raise ValueError("))

PREFIXES = {
    "docker compose": "trainer-1  | ",
    "docker compose, with times": "trainer  | 2026-05-06T07:08:09.{n}Z ",
    "containerd": "2026-05-06T07:08:09.{n}Z stderr F ",
    "kubectl": "[pod/train-7d9f8-x2k/main] ",
    "syslog": "May  6 07:08:{n:02} node7 train[4411]: ",
    "RFC 5424": "<11>1 2026-05-06T07:08:09.{n}+02:00 node7 train 4411 - - ",
    "journald, monotonic": "[{n:5}.120044] node7 python[88]: ",
    "GitHub Actions": "test (3.12)\tRun pytest\t2026-05-06T07:08:09.{n}Z ",
    "Jenkins": "[2026-05-06T07:08:09.{n}Z] ",
    "torchrun": "[default3]:",
    "srun --label": " 3: ",
    "mpirun": "[1,3]<stderr>:",
    "numbered lines": "{n:4} ",
    "a time alone": "07:08:{n:02} ",
}


def prefixed(text, prefix):
    return [prefix.format(n=n) + line for n, line in enumerate(text.splitlines(), start=7)]


def assert_same_answers(catalogue, logged):
    for text in (SILENT, TWIN, OTHERS, TWO_LINES):
        plain = catalogue.lookup(text)
        assert plain["matches"] or plain["owner"] == "other"
        assert catalogue.lookup(logged(text)) == plain


@pytest.mark.parametrize("log", PREFIXES)
def test_a_prefix_changes_nothing(catalogue, log):
    assert_same_answers(catalogue, lambda text: "\n".join(prefixed(text, PREFIXES[log])))


@given(st.text("abXY019 []()|:.-+*/@", min_size=1, max_size=30))
def test_any_prefix(catalogue, prefix):
    assert_same_answers(catalogue, lambda text: "\n".join(prefixed(text, f"{prefix}{{n}} ")))


def test_syslog_keeps_a_traceback_on_one_line(catalogue):
    assert_same_answers(catalogue, lambda text: "May  6 07:08:09 node7 train: " + text.replace("\n", "#012"))


@pytest.mark.parametrize(
    ("key", "details"),
    [("log", {"stream": "stderr"}), ("MESSAGE", {"__CURSOR": "s=1"}), ("textPayload", {"insertId": "a"})],
)
def test_a_json_object_for_each_line(catalogue, key, details):
    assert_same_answers(
        catalogue, lambda text: "\n".join(json.dumps({key: line} | details) for line in text.splitlines())
    )


@pytest.mark.parametrize(
    ("own", "other"), [("1: ", "0: "), ("[rank1]: ", "[rank0]: "), ("web-1 | ", "db-1  | ")]
)
@pytest.mark.parametrize(
    "other_text", ["checkpoint saved\n" * 9, traceback("KeyError: 3", frame("f", "x[3]") * 3)]
)
def test_lines_of_another_writer_in_between(catalogue, own, other, other_text):
    def interleaved(text):
        lines = prefixed(other_text, other)
        for at, line in enumerate(prefixed(text, own)):
            lines.insert(2 * at + 1, line)
        return "\n".join(lines)

    assert_same_answers(catalogue, interleaved)


@pytest.mark.parametrize("log", ["docker compose", "containerd", "kubectl", "syslog", "Jenkins", "mpirun"])
def test_a_message_with_no_frames_or_class(catalogue, log):
    message = TAPS.partition(": ")[2]
    assert catalogue.lookup("\n".join(prefixed(message, PREFIXES[log]))) == catalogue.lookup(message)


def test_a_colour_is_no_line_break(catalogue):
    (match,) = catalogue.lookup("ValueError: Loading of #012345 failed: no")["matches"]
    assert match["values"][0]["value"] == "#012345"


def test_many_distinct_prefixes_are_read_quickly(catalogue):
    text = "".join(f'{"1 " * (n % 90)}{"x" * (n % 37)} File "a.py", line 1\n' for n in range(1000))
    start = time.process_time()
    assert catalogue.lookup(text + TWO_LINES)["matches"]
    assert time.process_time() - start < 2
