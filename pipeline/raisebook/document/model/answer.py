"""The shape of a model's reply, and reading one."""

from __future__ import annotations

import re
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field, TypeAdapter, ValidationError
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import from_json
from typing_extensions import TypedDict

from raisebook.dataset.record import Strategy
from raisebook.document.settings import LARGEST_GROUP

# Labels stand in for ids: they are shorter, and the schema stays the same for every request.
LABELS = [f"E{number}" for number in range(1, LARGEST_GROUP + 1)]

_FENCED = re.compile(r"```\w*\n(.*?)\s*```", re.DOTALL)
_OBJECT_START = re.compile(r'\{\s*"')


def _bare_code(code: str | None) -> str | None:
    code = (code or "").strip()
    fenced = _FENCED.fullmatch(code)
    return None if code.lower() in ("", "null", "none") else fenced[1] if fenced else code


Sentences = Annotated[str, AfterValidator(str.strip)]
# Without a bound in the schema, a small model repeats items until it is cut off.
Advice = Annotated[list[Sentences], Field(json_schema_extra={"maxItems": 3})]
Code = Annotated[str | None, AfterValidator(_bare_code)]


class Answer(TypedDict):
    """Prose only: any other key is dropped. The last field is no list, so a cut-off answer lacks it."""

    documentation: Sentences
    triggerScenarios: Sentences
    commonSituations: Sentences
    solutions: Advice
    preventionTips: Advice
    exampleFix: Code
    handlingStrategy: Strategy | None
    validationCode: Code
    typeGuard: Code
    tryCatchPattern: Code


class _Label(TypedDict):
    id: Annotated[str, Field(json_schema_extra={"enum": list(LABELS)})]


class Labelled(_Label, Answer):
    pass


class Answers(BaseModel):
    answers: list[Labelled]


class _Strict(GenerateJsonSchema):
    """Closed objects, as structured output demands, and no titles, which would be paid for."""

    def sort(self, value: dict[str, Any], parent_key: str | None = None) -> dict[str, Any]:
        for closed in (value, *value["$defs"].values()):
            closed["additionalProperties"] = False
            for part in (closed, *closed["properties"].values()):
                part.pop("title", None)
                part.pop("description", None)
        return value


RESPONSE_FORMAT = {
    "type": "json_schema",
    "json_schema": {
        "name": "answers",
        "strict": True,
        "schema": Answers.model_json_schema(schema_generator=_Strict),
    },
}


def _without_max_items(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return {key: _without_max_items(part) for key, part in value.items() if key != "maxItems"}


UNBOUNDED_RESPONSE_FORMAT = _without_max_items(RESPONSE_FORMAT)
_ANSWER = TypeAdapter(Answer)


def without_thinking(content: str) -> str:
    """Some local servers leave the reasoning in the text, where it may hold a draft of the answers."""
    return content.partition("</think>")[2] if content.lstrip().startswith("<think>") else content


def read_answers(content: str, count: int) -> list[Answer | None]:
    """The answer for each of `count` labels. A reply that was cut off still gives its whole ones."""
    start = _OBJECT_START.search(content := without_thinking(content))
    try:
        items = from_json(content[start.start() :], allow_partial=True)["answers"] if start else []
    except (ValueError, KeyError):
        items = []
    found: dict[str, Answer] = {}
    for item in items if isinstance(items, list) else []:
        try:
            answer = _ANSWER.validate_python(item)
        except ValidationError:
            continue
        found.setdefault(str(item.get("id")), answer)
    return [found.get(label) for label in LABELS[:count]]
