import shutil

import pytest

from raisebook.dataset.locate import find_built, locate, out_of, repo_folder
from raisebook.dataset.read import Dataset
from raisebook.errors import RaisebookError
from tests.support import REPO, build_dataset


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return build_dataset(tmp_path_factory.mktemp("read"), tag="v1.0")


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("errors.jsonl", lambda content: content[: content.index(b"\n") + 1], "errors.jsonl does not match"),
        ("errors.jsonl", None, "errors.jsonl is missing"),
        ("manifest.json", None, "not a dataset: it has no manifest.json"),
        ("manifest.json", lambda content: content[:99], "damaged: manifest.json"),
        ("manifest.json", lambda content: b"[]", "damaged: manifest.json"),
        ("manifest.json", lambda content: content.replace(b'"files"', b'"x"'), "damaged: .*`files`"),
        ("manifest.json", lambda content: b'{"formatVersion": 2}', "has format 2.*Upgrade"),
    ],
)
def test_damage_is_named(built, tmp_path, name, damage, message):
    path = shutil.copytree(built, tmp_path / "copy") / name
    assert len(Dataset(path.parent).records()) == 7
    if damage:
        path.write_bytes(damage(path.read_bytes()))
    else:
        path.unlink()
    with pytest.raises(RaisebookError, match=message):
        Dataset(path.parent).records()


def test_finding_a_dataset(built, tmp_path):
    out = out_of(built)
    assert locate(None, out) == locate(None, out, REPO) == locate(out / REPO, tmp_path).resolve() == built
    assert {find_built(out, REPO, word) for word in ("1.0", "v1.0", built.name[:7])} == {built}
    assert find_built(out, REPO, "1.1") is None
    with pytest.raises(RaisebookError, match="has datasets of acme/gridkit"):
        locate(None, out, "acme/other")
    with pytest.raises(RaisebookError, match="Run `raisebook build` first"):
        locate(None, tmp_path)


@pytest.mark.parametrize("repo", ["jax", "../x", "a/..", "/etc/x", "a/b/c", ".cache/git", "-a/b", "a/b\n"])
def test_a_repo_name_stays_inside_the_output_folder(tmp_path, repo):
    with pytest.raises(RaisebookError, match="OWNER/NAME"):
        repo_folder(tmp_path, repo)
