"""The Batch API's files: one request a line going in, and one result a line coming out."""

from typing import Any

import msgspec
from pydantic import BaseModel, ValidationError

from raisebook.document.model.completion import Completion
from raisebook.document.model.request import Request
from raisebook.document.model.server_error import ServerError


class Result(BaseModel):
    """The HTTP response that one request would have had."""

    status_code: int = 200
    body: dict[str, Any] | None = None

    @property
    def completion(self) -> Completion | None:
        try:
            return Completion.model_validate(self.body)
        except ValidationError:
            return None

    @property
    def error(self) -> ServerError:
        return ServerError.read(self.status_code, (self.body or {}).get("error"))


class _ResultLine(BaseModel):
    custom_id: str
    response: Result | None = None


def request_line(custom_id: str, request: Request) -> bytes:
    line = {"custom_id": custom_id, "method": "POST", "url": "/v1/chat/completions", "body": request.body}
    return msgspec.json.encode(line) + b"\n"


def read_results(lines: bytes) -> dict[str, Result]:
    """By `custom_id`. Results come in any order, and a damaged line costs only its own request."""
    results = {}
    for line in lines.splitlines():
        try:
            parsed = _ResultLine.model_validate_json(line)
        except ValidationError:
            continue
        if parsed.response:
            results[parsed.custom_id] = parsed.response
    return results
