"""What is particular to one library. Any repository without a profile gets the plain one."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from raisebook.profiles.conventions import ExampleConventions, Idioms, Topic

DEFAULT_REPO = "jax-ml/jax"


@dataclass(frozen=True)
class Profile:
    repo: str
    title: str  # The library's name in prose.
    distribution: str  # Its name on the package index.
    pinned_release: str | None = None
    tag_formats: tuple[str, ...] = ("v{}", "{}")
    include: tuple[str, ...] = ()  # Globs; none means every package in the repository.
    exclude: tuple[str, ...] = ()
    documented_by_default: bool = False  # Whether a key alone may send this code to a model.
    notes: Path | None = None
    pack: Path | None = None
    deprecation_table: str | None = None  # A module-level dict of name to (message, replacement or None).
    deprecation_reader: str | None = None  # The function that raises those messages.
    aliases: Mapping[str, str] = field(default_factory=dict)  # The usual short names of its modules.
    unknown_terms: str | None = None  # A regex for words that sound like the library's but are not.
    examples: ExampleConventions = field(default_factory=ExampleConventions)
    idioms: Idioms = field(default_factory=Idioms)
    topics: tuple[Topic, ...] = ()


def profile_for(repo: str) -> Profile:
    if repo.lower() == DEFAULT_REPO:
        from raisebook.profiles.jax import PROFILE

        return PROFILE
    name = repo.rpartition("/")[2]
    return Profile(repo=repo, title=name, distribution=name)
