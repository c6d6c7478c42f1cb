"""A model for the released test library, over HTTP or through files."""

import json

from tests.document.model.server import Call, completion
from tests.notes.samples import AFTER, BEFORE, EMPTY_STACK

RIGHT = f"# Before\n{BEFORE}\n\n# After\n{AFTER}"
WRONG = RIGHT.replace("stack([])", "stack([gridkit.Grid(0, 2)])")  # It stops at an earlier check.


def giving(first, repaired=None, error=EMPTY_STACK, **changes):
    """Gives one error this example, and the others none. A repair also has the `changes`."""

    def respond(call):
        answers = call.answers(exampleFix=None)
        for answer in answers:
            if error in call.headings[answer["id"]]:
                is_repair = repaired and "faults:" in call.evidence
                answer |= {"exampleFix": repaired, **changes} if is_repair else {"exampleFix": first}
        return completion(answers)

    return respond


def answer_file(requests, replies, respond, model="offline"):
    """Gives the calls that the file of requests held."""
    lines = list(map(json.loads, requests.read_text().splitlines()))
    calls = [Call(line["body"]) for line in lines]
    results = (
        {
            "custom_id": line["custom_id"],
            "response": {"status_code": 200, "body": respond(call).body | {"model": model}},
        }
        for line, call in zip(lines, calls, strict=True)
    )
    replies.write_text("".join(json.dumps(result) + "\n" for result in results))
    return calls
