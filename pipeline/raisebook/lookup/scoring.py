"""Turns the clues for one candidate into log-odds that it is the pasted error."""

from math import log1p
from typing import NamedTuple

from raisebook.lookup.fit import Fit
from raisebook.lookup.index import Claim, Entry
from raisebook.lookup.reports import Frame
from raisebook.profiles.foreign_errors import PYTHON

# Most were fitted by logistic regression, on the pastes that docs/lookup.md describes.
WEIGHTS = {
    # How the text fits. The fields of Fit say what each clue is.
    "pattern": -14.5,
    "pattern shared": 9.6,
    "pattern explained": 7.9,
    "pattern opening": 2.5,
    "verbatim": 3.8,
    "complete": 1.3,
    "misplaced": -2.9,
    "less specific": -2.8,
    "partial": -13.4,
    "partial shared": 8.9,
    "partial explained": 2.0,
    "partial opening": 0.5,
    "partial present": 4.6,
    "cut": 5.5,
    "fuzzy": -17.5,
    "fuzzy shared": 5.1,
    "fuzzy explained": 5.9,
    "fuzzy opening": 2.2,
    "fuzzy present": 3.8,
    "fuzzy coverage": 3.8,
    "sentence": 3.0,
    "lead": 0.7,
    "other subject": -7.5,
    "outdone": -12.0,
    # Class and frames.
    "same class": 0.4,
    "same own class": 3.0,
    "other class": -1.5,
    "same function": 4.0,
    "same line": 5.0,
    "same file": 1.5,
    "calling function": 1.5,
    "other function": -1.3,
    "no library frame": -6.6,
    "raised outside": -50.0,
    "sign of other owner": -16.0,
    "class of other owner": -7.0,
    # Which errors people meet.
    "tests": 0.3,
    "public": 0.3,
    "fuzzy tested": 0.3,
    "fuzzy public": 1.0,
    "noted": 0.2,
    "fuzzy noted": 2.2,
    "experimental": -0.4,
    "earlier": -0.4,
    "fuzzy earlier": -1.5,
    # Other projects' templates.
    "foreign": -0.5,
    "foreign frames": 1.0,
    "foreign fuzzy": -3.7,
    "foreign runs on": -9.6,
    "interpreter": 2.0,
}
NEAR_FRAMES = 4

Clues = dict[str, float]


class Setting(NamedTuple):
    """What surrounds a message, whichever template it is compared with."""

    error_class: str
    is_own_class: bool
    frames: list[Frame]
    ends_in_library: bool
    has_library_frame: bool  # Or a sign that the library hid its frames.
    names_library: bool
    raised_by: str | None  # The package or file, not the library's, whose `raise` the traceback shows.
    signed_by: str | None  # The owner that the form of the message points to.
    class_from: str | None  # The package, not the library, that defines the class.

    @property
    def owner(self) -> str | None:
        return self.signed_by or self.class_from or self.raised_by

    @property
    def library_raised(self) -> bool:
        return self.ends_in_library and self.frames[-1].raises


def log_odds(clues: Clues) -> float:
    return sum([WEIGHTS[name] * amount for name, amount in clues.items()])


def text_clues(fit: Fit, most_specific: int, sure_opening: float) -> Clues:
    kind = fit.kind
    # A full fit from the first word on outdoes whatever resembles the text inside its values.
    opens_no_better = fit.opening <= sure_opening if kind == "fuzzy" else fit.opening < sure_opening
    clues = {
        kind: 1.0,
        f"{kind} shared": log1p(fit.shared),
        f"{kind} explained": fit.explained,
        f"{kind} opening": log1p(fit.opening),
        "outdone": bool(sure_opening) and opens_no_better and not fit.sure_opening,
    }
    if kind == "pattern":
        clues["less specific"] = fit.size < most_specific
        return clues | {"verbatim": fit.verbatim, "misplaced": fit.misplaced, "complete": fit.complete}
    return clues | {
        f"{kind} present": fit.present,
        "other subject": fit.other_subject,
        "cut": fit.cut,
        "sentence": fit.sentence,
        "fuzzy coverage": fit.coverage,
        "lead": log1p(fit.lead),
    }


def claim_clues(fit: Fit, claim: Claim, entry: Entry | None, setting: Setting) -> Clues:
    clues: Clues = {}
    is_quoted = fit.verbatim and fit.misplaced  # As by a library that wraps errors in its own class.
    if setting.error_class and claim.error_class and not setting.class_from:
        same = "same own class" if setting.is_own_class else "same class"
        if setting.error_class == claim.error_class:
            clues[same] = 1
        elif not (entry and setting.error_class in entry.bases):  # Libraries move to subclasses over time.
            clues["other class"] = 1
    if claim.owner:
        return clues | {
            "foreign": 1,
            "foreign frames": bool(setting.frames) and not setting.has_library_frame,
            "foreign fuzzy": fit.kind == "fuzzy",
            # Retyping a well-known error, with other quotes or capitals, does not make it the library's.
            "verbatim": fit.kind == "pattern" and not fit.verbatim,
            "foreign runs on": fit.runs_on,
            "interpreter": claim.owner == PYTHON and not setting.names_library,
        }
    clues["fuzzy earlier" if fit.kind == "fuzzy" else "earlier"] = bool(claim.earlier)
    clues["sign of other owner"] = bool(setting.signed_by)
    clues["class of other owner"] = bool(setting.class_from) and not is_quoted
    if entry:
        clues["tests"], clues["public"] = log1p(entry.tests), bool(entry.public_apis)
        clues["experimental"] = "/experimental/" in entry.path
        clues["noted"] = bool(entry.verdict)  # Notes are written for the errors that people meet most.
        if fit.kind == "fuzzy":
            clues["fuzzy noted"] = clues["noted"]
            clues["fuzzy tested"], clues["fuzzy public"] = bool(entry.tests), bool(entry.public_apis)
    if setting.frames:
        clues["raised outside"] = bool(setting.raised_by)
        clues["no library frame"] = not setting.has_library_frame
        if entry:
            clues |= _frame_clues(entry, setting)
            clues["other function"] = setting.library_raised and "same function" not in clues
    return clues


def _frame_clues(entry: Entry, setting: Setting) -> Clues:
    *callers, last = setting.frames[-NEAR_FRAMES:]
    clues: Clues = {}
    for file, function, line in entry.sites:
        if file == last.file:
            clues["same file"] = 1
            if line == last.line:
                clues["same line"] = 1
        if function == last.function and (file == last.file or setting.ends_in_library):
            clues["same function"] = 1
        elif any(function == frame.function and file == frame.file for frame in callers):
            clues["calling function"] = 1
    return clues
