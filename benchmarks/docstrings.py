"""How the name and signature checks fare on a library's own docstring examples, as written and spoiled.

python -m benchmarks.docstrings [--release X | --sha REF] [--repo OWNER/NAME]
"""

import argparse
import doctest
import re
from collections.abc import Iterator

from raisebook.build import analyse
from raisebook.cli.options import add_source, add_version, origin_of
from raisebook.dataset.locate import cache_folder
from raisebook.document.checks import Checker
from raisebook.evidence.library import Library
from raisebook.source.open import open_source


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_version(parser)
    add_source(parser)
    args = parser.parse_args()
    origin = origin_of(args)
    cache_folder(args.out).mkdir(parents=True, exist_ok=True)
    with open_source(origin, cache_folder(args.out), args.sha, args.release) as snapshot:
        library = analyse(snapshot, args.out).library
    checker = Checker(library, origin.profile)

    def faults(code: str) -> list[str]:
        return [fault.reason for fault in checker.check_code(code) if fault.check != "filler"]

    examples = dict(_examples(library))
    failing = {name: found for name, code in examples.items() if (found := faults(code))}
    for name, found in failing.items():
        print(f"{name}: {found[0]}")
    print(f"Pass as written: {len(examples) - len(failing)} of {len(examples)}")
    roots = "|".join([*origin.profile.aliases, *(name for name in library.packages if "." not in name)])
    call = re.compile(rf"^([^#\n]*?\b(?:{roots})(?:\.\w+)+)\(([^()\n]*[^(),\s])\)", re.MULTILINE)
    sound = [code for name, code in examples.items() if name not in failing and call.search(code)]
    for fault, spoiled in (("name", r"\1_ex(\2)"), ("keyword", r"\1(\2, invented=1)")):
        caught = sum(bool(faults(call.sub(spoiled, code, count=1))) for code in sound)
        print(f"Caught with an invented {fault}: {caught} of {len(sound)}")


def _examples(library: Library) -> Iterator[tuple[str, str]]:
    """Each docstring's examples, as one program."""
    for module in library.modules.values():
        for definition in (*module.outline.functions.values(), *module.outline.classes.values()):
            try:
                parts = doctest.DocTestParser().get_examples(definition.doc or "")
            except ValueError:  # doctest itself cannot read it.
                continue
            if parts:
                yield f"{module.name}.{definition.name}", "".join(part.source for part in parts)


if __name__ == "__main__":
    main()
