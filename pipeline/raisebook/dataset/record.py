"""schemaVersion 2: one line of errors.jsonl."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field, with_config
from typing_extensions import TypedDict

CLOSED = ConfigDict(extra="forbid", strict=True)

RecordId = Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")]
Sha = Annotated[str, Field(pattern=r"^[0-9a-f]{40}$")]
Instant = Annotated[str, Field(pattern=r"^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}\.[0-9]{3}Z$")]
Tag = Annotated[str, Field(pattern=r"^[a-z][a-z0-9]*(-[a-z0-9]+)*$")]
Text = Annotated[str, Field(pattern=r"\S")]
Line = Annotated[int, Field(ge=1)]

ErrorType = Literal["exception", "validation", "error_code", "console", "http", "panic"]
Severity = Literal["critical", "error", "warning", "info"]
Strategy = Literal["try-catch", "type-guard", "validation", "retry", "fallback"]


class Facts(TypedDict):
    """What the source says. No writer of prose can change it."""

    id: RecordId
    repo: str
    slug: Annotated[str, Field(pattern=r"^[a-z0-9]([a-z0-9-]*[a-z0-9])?$")]
    errorCode: str | None
    errorMessage: Annotated[str, Field(min_length=1)]
    messagePattern: str
    errorType: ErrorType
    errorClass: str | None
    httpStatus: Annotated[int, Field(ge=100, le=599)] | None
    severity: Severity
    filePath: str
    lineNumber: Line
    sourceCode: str
    sourceCodeStart: Line
    sourceCodeEnd: Line
    githubUrl: str


@with_config(CLOSED)
class Prose(TypedDict):
    """The documentation fields: derived from the source, or written by a model or in a note."""

    documentation: Text
    triggerScenarios: Text
    commonSituations: Text
    solutions: list[Text]
    exampleFix: Text | None
    handlingStrategy: Strategy | None
    validationCode: Text | None
    typeGuard: Text | None
    tryCatchPattern: Text | None
    preventionTips: list[Text]


@with_config(CLOSED)
class Record(Facts, Prose):
    """One error, in ErrLookup's schemaVersion 2. The order of the keys is part of the format."""

    tags: list[Tag]
    backgroundTag: Tag | None
    analyzedSha: Sha
    analyzedAt: Instant
    schemaVersion: Literal[2]


@with_config(CLOSED)
class RecordLine(TypedDict):
    record: Record
    datasetVersion: Instant
