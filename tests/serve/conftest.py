import httpx2
import pytest

from raisebook.cli import main
from tests.serve.sample import build_sample, read_lines, serving
from tests.support import REPO


@pytest.fixture(scope="session")
def out(tmp_path_factory):
    return build_sample(tmp_path_factory.mktemp("sample"))


@pytest.fixture(scope="session")
def line_of(out):
    """The line of errors.jsonl whose message starts with some text."""
    lines = read_lines(out / REPO / "latest" / "errors.jsonl")
    return lambda start: next(line for line in lines if line["record"]["errorMessage"].startswith(start))


@pytest.fixture(scope="session")
def path_of(line_of):
    return lambda start: f"{REPO}/{line_of(start)['record']['slug']}/"


@pytest.fixture(scope="session")
def server(out):
    with serving("--out", out) as url:
        yield url


@pytest.fixture(scope="session")
def client(server):
    with httpx2.Client(base_url=server, trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture(scope="session")
def site(out, tmp_path_factory):
    """The static site, two folders below the root of its host."""
    folder = tmp_path_factory.mktemp("host") / "team" / "errors"
    assert main(["site", f"--out={out}", f"--to={folder}", "--base-url=https://example.org/team/errors"]) == 0
    return folder
