"""Makes format1.tar.xz, an output folder as commit a688ecc wrote it, with what it was built from.

Run it in a checkout of that commit, whose command and test helpers it uses. It needs bubblewrap.

    PYTHONPATH=. .venv/bin/python path/to/make.py

The "model" is that commit's loopback stand-in, so nothing is sent anywhere.
"""

import os
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.document.model.server import ModelServer, completion
from tests.notes.samples import note, write_wheel
from tests.support import LIBRARY, REPO, GitRepo

ARCHIVE = Path(__file__).resolve().with_name("format1.tar.xz")
OLDER = {
    **LIBRARY,
    "gridkit/files.py": LIBRARY["gridkit/files.py"].replace("Unknown grid file", "Unsupported grid file"),
    "gridkit/paint.py": "def paint(colour):\n    if not colour:\n"
    '        raise KeyError("Pick a colour first")\n',
}
# By a word of the message: the failing call and the fixed one. The second raises nothing, so it is withdrawn.
EXAMPLES = {"positive": ("Grid(0, 2)", "Grid(1, 2)"), "Split": ("Grid(10, 10)", "Grid(5, 5)")}


def respond(call):
    answers = call.answers(exampleFix=None)
    for answer, heading in zip(answers, call.headings.values(), strict=True):
        for word in filter(heading.__contains__, EXAMPLES):
            before, after = (f"import gridkit\n\ngridkit.{code}" for code in EXAMPLES[word])
            answer["exampleFix"] = f"# Before\n{before}\n\n# After\n{after}"
    return completion(answers)


def raisebook(*words, status=0):
    command = [Path(sys.executable).with_name("raisebook"), *words, f"--repo={REPO}"]
    assert subprocess.run(command).returncode == status, words


with TemporaryDirectory() as folder, ModelServer() as server:
    os.chdir(folder)
    server.respond = respond
    os.environ |= {"OPENAI_BASE_URL": server.url, "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": f"{folder}/index"}
    for name in ("index", "notes"):
        Path(name).mkdir()
    source = GitRepo("source")
    for release, files in (("1.0", OLDER), ("1.1", LIBRARY)):
        source.commit(files, f"v{release}")
        write_wheel(Path("index"), release, files)
        raisebook("update", "--source=source", "--model=stand-in")
    Path("notes/empty-stack.md").write_text(note())
    raisebook("note", "notes/empty-stack.md", "--distribution=gridkit")
    raisebook("build", "--source=source", "--model=stand-in", "--notes=notes")
    raisebook("verify", "--model-fixes", "--distribution=gridkit", status=1)

    def portable(member):
        member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
        return None if member.name == "out/.cache" else member

    with tarfile.open(ARCHIVE, "w:xz") as archive:
        for name in ("out", "source", "notes", "index"):
            archive.add(name, filter=portable)
