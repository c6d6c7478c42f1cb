"""The least share of each measure that must be right, in percent. docs/evaluation.md says how to set one."""

FLOORS = {
    "notes": 93,
    # Only which errors people meet can decide between the many templates that these few words fit.
    "notes: issue title": 65,
    "notes: message": 96,
    "notes: traceback": 97,
    "notes: log prefix": 97,
    "reworded": 58,
    "foreign": 93,
    "pack": 70,  # Low, as a few words of a little-known error often fit a better-known one.
    "pack: traceback": 90,
    "tags": 60,
    "transformation rules": 60,
}
OPTIONAL = {"pack", "pack: traceback"}  # Any other measure fails if it has no cases.
