"""Whether the library has a name, allowing for what reading its source cannot show."""

import re
from collections import defaultdict
from functools import cached_property

from raisebook.document.checks.calls import PLAIN_BASES
from raisebook.evidence.library import Library, Symbol
from raisebook.extract.expressions import NONE, Items, Named, Table
from raisebook.profiles import Profile

UNKNOWN = Symbol("external", "", "?")

_MAKES_NAMES = re.compile(r"globals\(\)(?:\[|\.update)|sys\.modules\[__name__\]")
_PUBLIC_NAME = re.compile(r"[A-Za-z]\w*(?:\.[A-Za-z]\w*)+")
_KEY = re.compile(r"""["'](\w+)["'][:,]""")


class Lexicon:
    def __init__(self, library: Library, profile: Profile) -> None:
        self.library, self.aliases = library, profile.aliases
        self._table = profile.deprecation_table
        self._mentions: dict[tuple[str, str], bool] = {}

    def attribute(self, owner: Symbol, name: str) -> Symbol | None:
        """None only if the name is surely missing."""
        if owner.kind not in ("module", "class"):
            return UNKNOWN
        if found := self.library.member(owner, name):
            return found
        may_have = self._module_may_have if owner.kind == "module" else self._class_may_have
        return UNKNOWN if name.startswith("__") or may_have(owner, name) else None

    def is_public_name(self, text: str) -> bool:
        """True for `jnp.sum`. Most code in prose is such a name, and needs no parsing."""
        root, dot, rest = text.partition(".")
        dotted = self.aliases.get(root, root) + dot + rest
        if not _PUBLIC_NAME.fullmatch(dotted) or dotted.partition(".")[0] not in self.library.packages:
            return False
        return self.library.find(dotted) is not None

    def named(self, name: str) -> list[Symbol]:
        """The top-level functions and classes that a bare name could mean."""
        return self._top_level.get(name, [])

    def mentions(self, name: str, before: str = "", after: str = "") -> bool:
        """Whether any source has this word, after the text `before` and followed by the pattern `after`."""
        key = (before + name, after)
        if key not in self._mentions:
            sources = (module.facts.source for module in self.library.modules.values())
            likely = (source for source in sources if key[0] in source)
            start = "" if before else rf"(?<!\w{re.escape(name)})"
            self._mentions[key] = any(map(re.compile(rf"{re.escape(key[0])}{start}\b{after}").search, likely))
        return self._mentions[key]

    def has_method(self, name: str) -> bool:
        """Whether any class has it, or the library's own code calls it on anything."""
        return (
            name in self.library.by_member_name or name in self._attached or self.mentions(name, ".", r"\(")
        )

    def _module_may_have(self, owner: Symbol, name: str) -> bool:
        module = self.library.modules.get(owner.module)
        if module is None or module.facts.flaws:  # Its file is out of scope, or was not read whole.
            return True
        outline = module.outline
        table = module.facts.texts.constants.get(self._table or "")
        if isinstance(table, Named) and isinstance(table.value, Table):
            # The module's `__getattr__` serves only this table, in which None marks a removed name.
            cells = (cell for key, _, cell in table.value.rows if key == name)
            return any(not (isinstance(cell, Items) and cell.items[-1:] == [NONE]) for cell in cells)
        return (
            name in outline.imports
            or name in outline.reexports
            or any(
                "__getattr__" in names for names in (outline.functions, outline.variables, outline.imports)
            )
            or any(module.absolute(target) not in self.library.modules for target in outline.star_imports)
            or _MAKES_NAMES.search(module.facts.source) is not None
        )

    def _class_may_have(self, owner: Symbol, name: str) -> bool:
        lineage = self.library.lineage(owner)
        for cls in lineage:
            if cls.kind != "class":
                if cls.dotted not in PLAIN_BASES:
                    return True
                continue
            module = self.library.modules[cls.module]
            definition = module.outline.classes[cls.name]
            if any(field.name == name for field in definition.fields):
                return True
            if not all(base and self.library.resolve(module, base) for base in definition.bases):
                return True
        return (
            any(self.library.member(owner, hook) for hook in ("__getattr__", "__getattribute__"))
            or name in self._attached
            or self.mentions(name, ".", r" = ")
        )

    @cached_property
    def _top_level(self) -> dict[str, list[Symbol]]:
        symbols = defaultdict(list)
        for module in self.library.modules.values():
            for name in module.outline.functions:
                if "." not in name:
                    symbols[name].append(Symbol("function", module.name, name))
            for name in module.outline.classes:
                symbols[name].append(Symbol("class", module.name, name))
        return symbols

    @cached_property
    def _attached(self) -> set[str]:
        """Names that `setattr` may take from a table."""
        sources = (module.facts.source for module in self.library.modules.values())
        return {name for source in sources if " setattr(" in source for name in _KEY.findall(source)}
