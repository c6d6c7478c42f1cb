from typing import NamedTuple


class Fault(NamedTuple):
    check: str
    reason: str  # Written for the model that must repair it, and for whoever reads the evidence.
