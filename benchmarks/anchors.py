"""How often anchors agree with `raisebook diff`. Usage: anchors.py OLD_DATASET NEW_DATASET"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

import msgspec

from raisebook.dataset.read import Dataset
from raisebook.diff.anchor import anchor_for, follow
from raisebook.diff.errors import read_errors
from raisebook.diff.pairing import pair


def main(old_folder: str, new_folder: str) -> None:
    old, new = (read_errors(Dataset(Path(folder))) for folder in (old_folder, new_folder))
    partners = defaultdict(set)
    for found in pair(old, new):
        partners[found.old.id].add(found.new.id)
    anchors = list(map(anchor_for, old))
    outcomes: Counter[str] = Counter()
    for anchor, matches in zip(anchors, follow(anchors, new), strict=True):
        expected = partners[anchor.id]
        if anchor.id in expected:
            outcomes["same id"] += 1
        elif matches:
            outcomes["agrees" if matches[0].error.id in expected else "finds another error"] += 1
        else:
            outcomes["misses its pair" if expected else "agrees"] += 1
    for outcome, count in outcomes.most_common():
        print(f"{count:>6,}  {outcome}")
    print(f"{len(msgspec.json.encode(anchors)) // len(anchors):>6,}  bytes an anchor")


if __name__ == "__main__":
    main(*sys.argv[1:])
