from hypothesis import given
from hypothesis import strategies as st

from raisebook.dataset.versions import Version, in_order

ORDERED = [
    Version("2024-01", 1, "f" * 40, None),
    Version("2024-02", 1, "e" * 40, "0.9.0"),
    Version("2024-05", 0, "d" * 40, "0.9.1"),  # A fix to the old line, made after 0.10.0.
    Version("2024-03", 1, "c" * 40, "0.10.0"),
    Version("2024-04", 1, "b" * 40, None),
    Version("2024-04", 2, "a" * 40, None),  # Its child, in the same second.
    Version("2024-06", 1, "9" * 40, None),
    Version("2024-07", 0, "8" * 40, "0.11.0"),
]


@given(st.permutations(ORDERED))
def test_releases_go_by_number_and_commits_by_time(shuffled):
    assert in_order(shuffled) == ORDERED
