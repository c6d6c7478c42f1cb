"""A file has one module name, whether the build or a reader of the dataset works it out."""

import pytest

from raisebook.dataset.modules import module_name
from raisebook.evidence.library import Library
from raisebook.extract.file import file_facts


@pytest.mark.parametrize(
    ("package", "path", "name"),
    [
        ("kit", "kit/core.py", "kit.core"),
        ("kit", "kit/src/layers/__init__.py", "kit.src.layers"),
        ("src/kit", "src/kit/core.py", "kit.core"),
        ("src/space/kit", "src/space/kit/core.py", "space.kit.core"),
        ("space/kit", "space/kit/core.py", "space.kit.core"),
        ("lib/kit", "lib/kit/core.py", "kit.core"),
        ("python/kit", "python/kit/core.py", "kit.core"),
        ("kit", "single.py", "single"),
        ("src/kit", "src/single.py", "single"),
    ],
)
def test_the_build_and_readers_agree(package, path, name):
    code = {f"{package}/__init__.py": file_facts(b""), path: file_facts(b"from space.kit import other")}
    assert Library(code).by_path[path].name == module_name(path) == name


@pytest.mark.parametrize("root", ["packages/one", "packages/one/src", "kit"])
def test_the_build_finds_a_package_in_any_folder(root):
    path = f"{root}/kit/core.py"
    code = {f"{root}/kit/__init__.py": file_facts(b"from kit.core import f"), path: file_facts(b"")}
    assert Library(code).by_path[path].name == "kit.core"
