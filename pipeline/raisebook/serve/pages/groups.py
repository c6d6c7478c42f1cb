"""The ways to browse a dataset: its errors by API, module, class and family."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from raisebook.dataset.modules import module_name
from raisebook.serve.shapes import ErrorDetails

SMALLEST_NAMESPACE = 8  # Names that a package needs for a heading of its own.


@dataclass(frozen=True)
class Facet:
    key: str
    noun: str
    plural: str
    description: str
    names: Callable[[ErrorDetails], Iterable[str | None]]
    is_dotted: bool = False


@dataclass(frozen=True)
class Group:
    name: str
    path: str
    errors: list[ErrorDetails]


def module_of(details: ErrorDetails) -> str:
    return module_name(details["record"]["filePath"])


FAMILY = Facet(
    "family",
    "family",
    "families",
    "Errors that have the same kind of cause.",
    lambda details: [details["record"]["backgroundTag"]],
)
FACETS = (
    Facet(
        "api",
        "API",
        "APIs",
        "The public functions and classes from which each error is reached.",
        lambda details: (api["name"] for api in details["evidence"]["publicApis"]),
        is_dotted=True,
    ),
    Facet(
        "module",
        "module",
        "modules",
        "Where in the source each error is written.",
        lambda details: [module_of(details)],
        is_dotted=True,
    ),
    Facet(
        "class",
        "class",
        "classes",
        "The exception or warning class that is raised.",
        lambda details: [details["record"]["errorClass"]],
    ),
    FAMILY,
)


def grouped(errors: Iterable[ErrorDetails], facet: Facet, folder: str) -> dict[str, Group]:
    """A facet's groups, in alphabetical order."""
    members: dict[str, list[ErrorDetails]] = defaultdict(list)
    for details in sorted(errors, key=_rank):
        for name in set(facet.names(details)):
            if name:
                members[name].append(details)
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


def _rank(details: ErrorDetails) -> tuple[bool, bool]:
    """Notes first and internal checks last: the order in which a user is likely to want them."""
    return details["evidence"]["provenance"] != "note", details["evidence"]["nature"] == "internal"
