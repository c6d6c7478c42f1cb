import shutil

import pytest

from raisebook.lookup import Catalogue
from tests.lookup.sample import NEW, OLD
from tests.support import build_dataset


@pytest.fixture(scope="session")
def dataset(tmp_path_factory):
    root = tmp_path_factory.mktemp("lookup")
    build_dataset(root, OLD, tag="v1.0")
    return build_dataset(root, NEW, tag="v2.0")


@pytest.fixture(scope="session")
def catalogue(dataset):
    return Catalogue(dataset)


@pytest.fixture
def copy(dataset, tmp_path):
    return shutil.copytree(dataset, tmp_path / "copy")
