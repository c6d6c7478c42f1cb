"""What a lookup returns: plain JSON values, the same in every interface."""

from typing import Literal

from typing_extensions import TypedDict

from raisebook.dataset.proof import Verdict

MatchType = Literal["pattern", "partial", "fuzzy", "frame", "class"]


class Captured(TypedDict):
    """What one placeholder stood for in the paste."""

    expression: str  # Without its braces.
    value: str


class EarlierWording(TypedDict):
    message: str
    firstSeen: str
    lastSeen: str


class Match(TypedDict):
    id: str
    repo: str
    slug: str
    code: str | None
    errorClass: str | None
    message: str  # The record's template.
    filePath: str
    lineNumber: int
    score: float  # Confidence, from 0 to 1.
    matchType: MatchType
    values: list[Captured]
    verdict: Verdict | None  # What came of running the record's example, if it has one.
    lowered: bool  # The example's fix was only traced or lowered, and not run on a device.
    writtenFor: str | None  # The version that the record's text was written for, if the error differs here.
    wording: EarlierWording | None  # Set when the paste has an earlier wording of this error.


class Answer(TypedDict):
    matches: list[Match]  # Best first; empty when the error is not in the dataset.
    owner: str | None  # With no match, whose error it seems to be, such as "NumPy".
    removed: EarlierWording | None  # The paste is an error that the library no longer has.
    explanation: str | None  # With no match, one sentence for the user that says the above.
    datasetVersion: str
