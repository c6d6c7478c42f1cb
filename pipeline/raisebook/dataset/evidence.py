"""One line of evidence.jsonl, and of skipped.jsonl."""

from typing import Literal, NotRequired

from pydantic import with_config
from typing_extensions import TypedDict

from raisebook.dataset.authorship import Authorship
from raisebook.dataset.proof import Proof
from raisebook.dataset.record import CLOSED, Line, RecordId

Kind = Literal["raise", "assert", "warning", "deprecation"]
Nature = Literal["misuse", "limitation", "internal", "environment", "deprecation"]


class Site(TypedDict):
    """A statement that raises the record, or a call that hands its text to one."""

    filePath: str
    lineNumber: Line
    function: str  # Qualified within the file, such as `Mesh.__init__`; `<module>` at the top level.
    guards: list[str]  # Outermost first: an expression, or a `for`, `while`, `except` or `match` header.
    trigger: list[str]  # Those that decide: the innermost branch's, and that of an `if` around it.
    passesOn: bool  # It raises text that a caller or a table wrote.


class Value(TypedDict):
    """What a placeholder of the message holds. There is one for each, in order."""

    expression: str
    meaning: str | None


class Definition(TypedDict):
    """A small predicate or constant that the condition or message uses."""

    name: str
    filePath: str
    lineNumber: Line
    source: str


class PublicApi(TypedDict):
    name: str  # As users write it.
    signature: str | None  # From the opening parenthesis on.
    callPath: list[str]  # Qualified names, from the API's definition to the function that raises.
    under: str | None  # The API under which the call must run to get there, such as a transformation.
    isGuess: NotRequired[bool | None]  # It is one of many callers, or a step of the path is inferred.


class UpstreamTest(TypedDict):
    filePath: str
    name: str
    lineNumber: Line
    pattern: str
    reproducer: str


class Upstream(TypedDict):
    """The library's own explanation."""

    classDoc: str | None
    functionDoc: str | None  # The first paragraph of the raising function's docstring.
    comment: str | None  # The comment next to the statement.
    links: list[str]
    advice: list[str]  # The message, from where it starts to say what to do.


class SourceEvidence(TypedDict):
    id: RecordId
    kind: Kind
    nature: Nature | None
    classPath: str | None  # The class by its public dotted name, or else by where it is defined.
    classBases: list[str]  # Bare names, nearest first.
    sites: list[Site]
    values: list[Value]
    definitions: list[Definition]
    publicApis: list[PublicApi]  # Nearest first.
    tests: list[UpstreamTest]
    upstream: Upstream
    related: list[RecordId]


@with_config(CLOSED)
class Evidence(SourceEvidence, Authorship):
    """All that is known of a record and that schemaVersion 2 has no field for."""

    proof: Proof | None


@with_config(CLOSED)
class Skipped(TypedDict):
    """A `raise` in scope that has no record."""

    filePath: str
    lineNumber: Line
    reason: str
