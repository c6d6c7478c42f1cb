"""A finished note for the small library's "Need at least one grid to stack"."""

from raisebook.cli import main
from raisebook.dataset.read import Dataset

MEANING = "`gridkit.stack` was given an empty list, so it has no width for the result."
BODY = f"""
## Meaning

{MEANING}

## Trigger

Calling `gridkit.stack` with no grid in the list.

## Causes

A filter removed every grid before they were stacked.

## Fixes

1. Pass a list with one grid or more.

## Before

```python
import gridkit

gridkit.stack([])
```

## After

```python
import gridkit

gridkit.stack([gridkit.Grid(1, 2)])
```
"""


def write_note(folder, dataset):
    [record] = [each for each in Dataset(dataset).records() if "at least one grid" in each["errorMessage"]]
    path = folder / "empty-stack.md"
    assert main(["note", str(path), "--record", record["id"], "--dataset", str(dataset)]) == 0
    path.write_text("+++" + path.read_text().split("+++")[1] + "+++\n" + BODY)
    return path
