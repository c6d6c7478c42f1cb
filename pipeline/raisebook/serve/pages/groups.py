"""The ways to browse a dataset: its errors by API, module, class and family."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from raisebook.dataset.modules import module_name
from raisebook.serve.shapes import Entry

SMALLEST_NAMESPACE = 8


@dataclass(frozen=True)
class Facet:
    key: str
    noun: str
    plural: str
    description: str
    names: Callable[[Entry], Iterable[str | None]]
    is_dotted: bool = False


@dataclass(frozen=True)
class Group:
    name: str
    path: str
    entries: list[Entry]


def module_of(entry: Entry) -> str:
    return module_name(entry["record"]["filePath"])


FAMILY = Facet(
    "family",
    "family",
    "families",
    "Errors that have the same kind of cause.",
    lambda entry: [entry["record"]["backgroundTag"]],
)
FACETS = (
    Facet(
        "api",
        "API",
        "APIs",
        "The public functions and classes from which each error is reached.",
        lambda entry: (api["name"] for api in entry["evidence"]["publicApis"]),
        is_dotted=True,
    ),
    Facet(
        "module",
        "module",
        "modules",
        "Where in the source each error is written.",
        lambda entry: [module_of(entry)],
        is_dotted=True,
    ),
    Facet(
        "class",
        "class",
        "classes",
        "The exception or warning class that is raised.",
        lambda entry: [entry["record"]["errorClass"]],
    ),
    FAMILY,
)


def grouped(entries: Iterable[Entry], facet: Facet, folder: str) -> dict[str, Group]:
    """A facet's groups, in alphabetical order."""
    members: dict[str, list[Entry]] = defaultdict(list)
    for entry in sorted(entries, key=_rank):
        for name in set(facet.names(entry)):
            if name:
                members[name].append(entry)
    # Lower case only: on some file systems `Device` and `device` are one folder.
    slugs = {name: re.sub(r"[^a-z0-9_.]+", "-", name.lower())[:100].strip(".-") for name in members}
    uses = Counter(slugs.values())
    groups = {}
    for name in sorted(members, key=lambda name: (name.lower(), name)):
        slug = slugs[name]
        if uses[slug] > 1 or slug in ("", "index.html"):
            slug += "-" + hashlib.sha256(name.encode()).hexdigest()[:6]
        groups[name] = Group(name, f"{folder}{slug}/", members[name])
    return groups


def by_namespace(groups: Iterable[Group]) -> dict[str, list[Group]]:
    """Dotted names under their packages, largest first. A small package joins its parent."""
    groups = list(groups)
    packages = {group.name: re.sub(r"\.(?:_*[A-Z].*|[^.]*)$", "", group.name, count=1) for group in groups}
    sizes = Counter(packages.values())
    namespaces = defaultdict(list)
    for group in groups:
        package = packages[group.name]
        while "." in package and sizes[package] < SMALLEST_NAMESPACE:
            package = package.rpartition(".")[0]
        namespaces[package].append(group)
    return dict(sorted(namespaces.items(), key=lambda item: -len(item[1])))


def _rank(entry: Entry) -> tuple[bool, bool]:
    """Notes first and internal checks last: the order in which a user is likely to want them."""
    return entry["evidence"]["provenance"] != "note", entry["evidence"]["nature"] == "internal"
