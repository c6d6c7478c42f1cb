"""`make test-live MODEL=NAME`: a small library of our own, against the endpoint in the environment."""

import os

import pytest

from raisebook.cli import main
from tests.support import REPO

pytestmark = pytest.mark.live


def test_a_real_model_writes_records_that_outlast_it(project, capsys):
    model = os.environ.get("MODEL") or pytest.fail("name the model: make test-live MODEL=NAME")
    # Small requests, so that a local server with little context can take them.
    options = os.environ.get("LIVE_OPTIONS", "--group 2 --concurrency 1 --timeout 900").split()
    assert main(project.words("build", "--model", model, *options)) in (0, 3)
    evidence = project.lines("evidence.jsonl")
    with capsys.disabled():
        print(capsys.readouterr().err)
        for line in evidence:
            print(line["id"], line["provenance"], *(f"\n  {each}" for each in line["rejected"]))
    assert any(line["provenance"] == "model" and line["author"] == model for line in evidence)

    errors = project.out / REPO / "latest" / "errors.jsonl"
    written = errors.read_bytes()
    assert main(project.words("build", "--model", "none")) == 0
    assert errors.read_bytes() == written
