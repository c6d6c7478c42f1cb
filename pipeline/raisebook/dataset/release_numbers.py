"""Release numbers, as PEP 440 compares them: 1.2 equals 1.2.0, and comes before 1.10."""

from packaging.version import InvalidVersion, Version

EARLIEST = Version("0.dev0")


def parse_release(text: str) -> Version | None:
    try:
        return Version(text)
    except InvalidVersion:
        return None
