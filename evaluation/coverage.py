"""How much of a dataset is written and proven. Usage: python -m evaluation.coverage DATASET..."""

import re
import sys
from collections import Counter
from pathlib import Path

from raisebook.dataset.read import Dataset
from raisebook.dataset.record import Record

RUN_OF_WORDS = 8


def coverage(dataset: Dataset) -> dict[str, list[bool]]:
    """For each measure, whether each record meets it."""
    evidence, runs = dataset.evidence(), list(map(_runs_of_words, dataset.records()))
    [(commonest, _)] = Counter(run for own in runs for run in own).most_common(1)
    return {
        "written text": [row["provenance"] != "source" and not row.get("writtenFor") for row in evidence],
        "proven examples": [bool(row["proof"] and row["proof"]["verdict"] == "passed") for row in evidence],
        "free of the commonest phrase": [commonest not in own for own in runs],
    }


def _runs_of_words(record: Record) -> set[tuple[str, ...]]:
    """Of the explanation and the fixes. A phrase that many records share is a template, and no help."""
    texts = [re.findall(r"[\w.']+", text.lower()) for text in (record["documentation"], *record["solutions"])]
    return {
        tuple(words[at : at + RUN_OF_WORDS]) for words in texts for at in range(len(words) - RUN_OF_WORDS + 1)
    }


if __name__ == "__main__":
    for folder in sys.argv[1:]:
        dataset = Dataset(Path(folder))
        figures = (
            f"{name} {sum(met):,} ({sum(met) / len(met):.1%})" for name, met in coverage(dataset).items()
        )
        print(
            f"{dataset.manifest['release']}: {dataset.manifest['counts']['records']:,} records;",
            "; ".join(figures),
        )
