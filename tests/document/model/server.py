"""A loopback stand-in for an OpenAI-compatible service, with chat completions and the Batch API."""

import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_HEADING = re.compile(r"^(E\d+) (.*)", re.MULTILINE)


@dataclass
class Call:
    body: dict
    authorization: str = ""
    url: str = ""
    headers: dict = field(default_factory=dict)
    started: float = field(default_factory=time.monotonic)
    ended: float | None = None
    tokens: int = 0  # As billed.

    @property
    def evidence(self):
        return self.body["messages"][-1]["content"]

    @property
    def headings(self):
        return dict(_HEADING.findall(self.evidence))

    @property
    def prompt(self):
        schema = json.dumps(self.body["response_format"]["json_schema"], separators=(",", ":"))
        return "\n".join([schema, self.system, self.evidence])

    @property
    def system(self):
        content = self.body["messages"][0]["content"]
        return content if isinstance(content, str) else content[0]["text"]

    def answers(self, **changes):
        return [{"id": label, **answer(heading), **changes} for label, heading in self.headings.items()]


@dataclass
class Response:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


def answer(heading):
    """Passes every check, names its own error, and is as long as a real answer."""
    words = " ".join(re.findall(r"[A-Za-z]+", heading)[:120])
    program = "import math\n\ndef scaled(values):\n    return [math.sqrt(each) for each in values]\n\n"
    return {
        "documentation": f"The library reports {words} here. The `size` of the input is not one that it "
        "accepts, and the message shows what it was given. This is misuse and no fault of the library.",
        "triggerScenarios": "Passing an input of size `0` to `math.sqrt(size)`, which needs `1` or more.",
        "commonSituations": "An earlier step filtered out every item, or a setting kept its default.",
        "solutions": ["Pass an input of size `1` or more.", "Skip the call where `len(values)` is zero."],
        "preventionTips": ["Log the size of the input where it is made."],
        "exampleFix": f"# Before\n{program}scaled([-1])\n\n# After\n{program}scaled([1])",
        "handlingStrategy": "validation",
        "validationCode": 'if len(values) < 1:\n    raise ValueError("there are no values to work on")',
        "typeGuard": None,
        "tryCatchPattern": None,
    }


def completion(content, finish_reason="stop", refusal=None, **usage):
    text = json.dumps({"answers": content}) if isinstance(content, list) else content
    message = {"role": "assistant", "content": text, "refusal": refusal}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    return Response({"choices": [choice], "usage": usage})


def failure(status, message="It went wrong", headers=None, **details):
    return Response({"error": {"message": message, **details}}, status, headers or {})


def well(call):
    return completion(call.answers())


def one_request_every(seconds, retry_after=str):
    lock, opens = threading.Lock(), 0.0

    def respond(call):
        nonlocal opens
        with lock:
            if (wait := opens - time.monotonic()) > 0:
                return failure(429, headers={"Retry-After": retry_after(wait)} if retry_after else {})
            opens = time.monotonic() + seconds
        return well(call)

    return respond


class ModelServer(ThreadingHTTPServer):
    """`respond(call)` gives each reply. `None` from it drops the connection, or a batch's line."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.chat_path = "/v1/chat/completions"
        self.respond = well
        self.reports_usage = True
        self.calls = []
        self.files, self.batches = {}, {}
        self.batch_status = "completed"
        self.confirms_batches = self.has_batches = True
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, address):
        """Clients are cut off on purpose."""

    def hang(self, call=None):
        self.closing.wait()

    def asked(self):
        return [heading for call in self.calls for heading in call.headings.values()]

    def chat(self, call):
        self.calls.append(call)
        response = self.respond(call)
        if response and isinstance(response.body, dict) and "choices" in response.body:
            usage = response.body.pop("usage", None) or {
                "prompt_tokens": len(call.prompt) // 4,
                "completion_tokens": len(str(response.body)) // 4,
            }
            call.tokens = usage.get("total_tokens") or sum(usage.values())
            if self.reports_usage:
                response.body["usage"] = usage
        call.ended = time.monotonic()
        return response

    def add_file(self, content):
        name = f"file-{len(self.files)}"
        self.files[name] = content
        return name

    def create_batch(self, input_file):
        name = f"batch-{len(self.batches)}"
        self.batches[name] = {"id": name, "input_file_id": input_file, "status": "in_progress"}
        return Response(self.batches[name]) if self.confirms_batches else None

    def advance_batch(self, name):
        batch = self.batches.get(name)
        if batch is None:
            return failure(404, "No such batch")
        if batch["status"] == "in_progress" and self.batch_status == "failed":
            batch["errors"] = {"data": [{"message": "Enqueued token limit reached"}]}
        elif batch["status"] == "in_progress" != self.batch_status:
            lines = {"output_file_id": [], "error_file_id": []}
            for request in map(json.loads, reversed(self.files[batch["input_file_id"]].splitlines())):
                response = self.chat(Call(request["body"]))
                result = response and {"status_code": response.status, "body": response.body}
                line = json.dumps({"custom_id": request["custom_id"], "response": result})
                lines["output_file_id" if response and response.status == 200 else "error_file_id"].append(
                    line
                )
            batch |= {key: self.add_file("\n".join(each).encode()) for key, each in lines.items() if each}
        else:
            return Response(batch)
        batch["status"] = self.batch_status
        return Response(batch)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1

    def do_POST(self):
        content = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path.partition("?")[0] == self.server.chat_path:
            call = Call(json.loads(content), self.headers["Authorization"], self.path, self.headers)
            self._send(self.server.chat(call))
        elif self.path == "/v1/files":
            lines = re.findall(rb'^\{"custom_id".*', content, re.MULTILINE)
            self._send(Response({"id": self.server.add_file(b"\n".join(lines))}))
        elif self.path == "/v1/batches" and self.server.has_batches:
            self._send(self.server.create_batch(json.loads(content)["input_file_id"]))
        else:
            self._send(failure(404, "No such route"))

    def do_GET(self):
        match self.path.partition("?")[0].split("/")[2:]:
            case ["batches"] if self.server.has_batches:
                self._send(Response({"data": list(self.server.batches.values()), "has_more": False}))
            case ["batches", name]:
                self._send(self.server.advance_batch(name))
            case ["files", name, "content"]:
                self._send(Response(self.server.files[name]))
            case _:
                self._send(failure(404, "No such route"))

    def _send(self, response):
        if response is None:
            self.close_connection = True
            return
        content = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        self.send_response(response.status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(content)}.items():
            self.send_header(name, value)
        for name, value in response.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *words):
        pass
