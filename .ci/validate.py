"""Validate a dataset folder against the published JSON Schemas: `python .ci/validate.py FOLDER`."""

import json
import sys
from pathlib import Path

from jsonschema import Draft202012Validator

from raisebook.resources import SCHEMAS

folder = Path(sys.argv[1])
for path in [folder / "manifest.json", *sorted(folder.glob("*.jsonl"))]:
    validator = Draft202012Validator(json.loads((SCHEMAS / f"{path.stem}.schema.json").read_bytes()))
    documents = path.read_bytes().splitlines() if path.suffix == ".jsonl" else [path.read_bytes()]
    for document in documents:
        validator.validate(json.loads(document))
    print(f"{path.name}: {len(documents)} valid")
