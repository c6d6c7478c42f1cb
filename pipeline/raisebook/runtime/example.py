"""An example as the text of `exampleFix`, and as programs to run."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from raisebook.dataset.proof import Example

_HEADING = re.compile(r"^#+ *(?:before|after)\b.*\n", re.IGNORECASE | re.MULTILINE)
_HARDWARE = {
    "GPU": re.compile(r"(?<![a-z])(gpu|cuda|cudnn|rocm|triton)", re.IGNORECASE),
    "TPU": re.compile(r"(?<![a-z])(tpu|mosaic)", re.IGNORECASE),
}
_WARNINGS_RAISE = "import warnings; warnings.simplefilter('error')\n"


def example_fix(example: Example) -> str:
    return f"# Before\n{example['before']}\n\n# After\n{example['after']}"


def model_example(fix: str, path: str) -> Example:
    """A model does not declare the hardware that it needs, so the code and the error's file tell."""
    shared, *halves = _HEADING.split(fix)
    before, after = [(shared + half).strip() for half in halves] if len(halves) == 2 else (None, fix)
    text = path + "\n" + re.sub("#.*", "", fix)
    needs = next((name for name, words in _HARDWARE.items() if words.search(text)), None)
    return {"note": None, "before": before, "after": after, "needs": needs}


def program(code: str, of_warning: bool) -> str:
    """A warning's examples run with warnings as errors: `before` must warn, and `after` must not."""
    return _WARNINGS_RAISE + code if of_warning else code
