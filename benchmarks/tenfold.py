"""A dataset with ten times the records of another."""

import json
import shutil
from pathlib import Path

from raisebook.dataset.read import ERRORS, EVIDENCE, HISTORY, MANIFEST, Dataset, sha256_of


def tenfold(folder: Path, target: Path) -> Path:
    """Each record ten times, one word apart: every term then leads to ten times as many templates."""
    dataset = Dataset(folder)
    records, evidence = dataset.records(), dataset.evidence()
    target.mkdir()
    with (target / ERRORS).open("w") as errors, (target / EVIDENCE).open("w") as evidences:
        for copy in range(10):
            word = f"copy{copy} " if copy else ""
            for number, (record, facts) in enumerate(zip(records, evidence, strict=True)):
                new_id = {"id": f"{copy:08x}{number:08x}"} if copy else {}
                texts = {
                    "errorMessage": word + record["errorMessage"],
                    "messagePattern": word + record["messagePattern"],
                    "slug": word.replace(" ", "-") + record["slug"],
                }
                print(json.dumps({"record": {**record, **texts, **new_id}}), file=errors)
                print(json.dumps({**facts, **new_id}), file=evidences)
    shutil.copy(folder / HISTORY, target)
    files = {name: sha256_of(target / name) for name in (ERRORS, EVIDENCE, HISTORY)}
    (target / MANIFEST).write_text(json.dumps({**dataset.manifest, "files": files}))
    return target
