import shutil

import pytest

from raisebook.dataset.locate import built_repos
from raisebook.dataset.read import Dataset
from tests.support import LIBRARY, GitRepo, build_dataset, raisebook


@pytest.mark.parametrize("folders_lost", [False, True])
def test_a_name_in_another_letter_case_is_the_same_catalogue(tmp_path, folders_lost):
    first = build_dataset(tmp_path, repo="Acme/GridKit")
    records, out = Dataset(first).records(), tmp_path / "out"
    if folders_lost:  # As when only the store was backed up.
        shutil.rmtree(out / "Acme")
    done = raisebook("build", "--repo=acme/gridkit", f"--source={tmp_path / 'source'}", f"--out={out}")
    assert done.stdout == f"{first}\n"
    assert Dataset(first).records() == records
    assert built_repos(out) == ["Acme/GridKit"]


def test_the_other_commands_take_any_letter_case(tmp_path):
    first = build_dataset(tmp_path, repo="Acme/GridKit")
    source, where = GitRepo(tmp_path / "source"), ("--repo=ACME/gridkit", f"--out={tmp_path / 'out'}")
    newer = source.commit(LIBRARY)
    assert raisebook("update", f"--source={source.path}", *where).stdout == f"{first.with_name(newer)}\n"
    assert raisebook("lookup", "Cannot stack grids of widths 2 and 3", *where).returncode == 0
    assert raisebook("prune", "--keep=1", *where).stdout == f"{first}\n"
    assert not first.exists()
