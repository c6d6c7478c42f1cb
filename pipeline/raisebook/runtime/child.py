"""Runs in the library's own environment, so it may import only the standard library.

It reads a job as JSON, runs each program in a forked process and prints the outcomes as JSON.
"""

import importlib
import importlib.metadata
import json
import os
import resource
import signal
import sys
import sysconfig
import tempfile
import traceback
import types
from pathlib import Path
from typing import IO, Any

FILE_NAME = "example.py"
LONGEST_MESSAGE = 20_000
PACKAGES = sysconfig.get_path("purelib") + os.sep


def main() -> None:
    job = json.load(sys.stdin)
    for name, limit in job["limits"].items():
        resource.setrlimit(getattr(resource, name), (limit, limit))
    if job["limits"]:  # Thread pools, and so address space, grow with the number of cores.
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    # Importing the library once saves most of the time, but variables may have to be set before it.
    outcomes = {code: run(code, job["seconds"]) for code in job["programs"] if "environ" in code}
    for file in importlib.metadata.files(job["distribution"]) or []:
        if file.parts[1:] == ("__init__.py",):
            importlib.import_module(file.parts[0])
    outcomes |= {code: run(code, job["seconds"]) for code in job["programs"] if code not in outcomes}
    json.dump([outcomes[code] for code in job["programs"]], sys.stdout)


def run(code: str, seconds: int) -> Any:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as report:
        pid = os.fork()
        if pid == 0:
            try:
                signal.alarm(seconds)
                os.chdir(folder)
                execute(code, report)
            finally:
                os._exit(0)
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        report.seek(0)
        try:
            return json.load(report)
        except ValueError:
            late = status == -signal.SIGALRM
            return {
                "stopped": f"ran for over {seconds} s" if late else f"ended abruptly with status {status}"
            }


def execute(code: str, report: IO[str]) -> None:
    silence = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(silence, stream)
    Path(FILE_NAME).write_text(code, encoding="utf-8")
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    outcome = {}
    try:
        exec(compile(code, FILE_NAME, "exec"), vars(module))
    except BaseException as error:
        if not isinstance(error, SystemExit) or error.code:
            outcome["raised"] = describe(error)
    json.dump(outcome, report)
    report.flush()


def describe(error: BaseException) -> dict[str, Any]:
    message = str(error).encode(errors="replace").decode()
    for local in (PACKAGES, sys.base_prefix + os.sep):  # The message is published.
        message = message.replace(local, "")
    return {
        "name": type(error).__name__,
        "message": message[:LONGEST_MESSAGE],
        "frames": [
            [frame.filename.removeprefix(PACKAGES), frame.lineno, frame.end_lineno or frame.lineno]
            for frame in traceback.extract_tb(error.__traceback__)
            if frame.filename.startswith(PACKAGES) and frame.lineno
        ],
    }


if __name__ == "__main__":
    main()
