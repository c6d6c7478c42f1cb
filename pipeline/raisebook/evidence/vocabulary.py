"""The tags and families that suit any library.

A topic's words are those of the message, or of the condition if there is no message; the names of the class
and its bases; and the evidence's `kind:` and `nature:`.
"""

from raisebook.profiles.conventions import DIFFERENT, Topic, family

_UNSUPPORTED = "nature:limitation"
_SHAPE = "shape shapes"
_RANK = "rank ndim dimensional dimensionality"
_DTYPE = "dtype dtypes bitwidth floating"
_AXIS = "axis axes"
_LAYOUT = "layout layouts tiling tiled swizzle strides strided contiguous"
_INDEX = "index indices indexing indexer indexers slice slices slicing"
_DEVICE = "device devices backend backends platform platforms"
_ARGUMENT = "argument arguments arg args parameter parameters keyword kwargs"

# These are tried before a profile's topics: a deprecated sharding API is `deprecated-api` first.
LEADING = (
    family("removed-api", "nature:deprecation kind:deprecation", "removed", "was been attributeerror"),
    family("deprecated-api", "nature:deprecation kind:deprecation"),
    family("internal-invariant", "nature:internal"),
    family("missing-dependency", "importerror"),
    Topic("deprecation", ("nature:deprecation kind:deprecation",)),
    Topic("warning", ("kind:warning warning",)),
    Topic("assertion", ("kind:assert assertionerror",)),
    Topic("internal", ("nature:internal",)),
    Topic("unsupported", (_UNSUPPORTED,)),
    Topic("environment", ("nature:environment",)),
)

TOPICS = (
    family("missing-dependency", "nature:environment", "install installed installation"),
    family("unavailable-device", "nature:environment", _DEVICE),
    family("file-access", "filenotfounderror permissionerror fileexistserror isadirectoryerror"),
    family("timeout", "timeouterror timeout timed"),
    family("unsuitable-environment", "nature:environment"),
    family("unimplemented-method", "notimplementederror", "override subclass subclasses abstract"),
    family("not-divisible", "divisible divides aligned alignment"),
    family("not-divisible", "multiple", "of", "be"),
    family("unsupported-dtype", _UNSUPPORTED, _DTYPE),
    family("unsupported-layout", _UNSUPPORTED, _LAYOUT),
    family("unsupported-indexing", _UNSUPPORTED, _INDEX),
    family("unsupported-shape", _UNSUPPORTED, f"{_SHAPE} {_RANK}"),
    family("unsupported-type", _UNSUPPORTED, "type types"),
    family("unsupported-operation", _UNSUPPORTED),
    family("duplicate-value", "duplicate duplicates duplicated repeated distinct"),
    family(
        "conflicting-arguments",
        "both mutually",
        "cannot only exclusive not",
        "specify specified provided pass set",
    ),
    family("out-of-range", "out outside", "range bounds"),
    family("out-of-range", "overflowerror"),
    family("dtype-mismatch", _DTYPE, DIFFERENT),
    family("shape-mismatch", _SHAPE, f"{DIFFERENT} broadcast broadcastable compatible"),
    family("wrong-rank", _RANK),
    family("invalid-dtype", _DTYPE),
    family("invalid-layout", _LAYOUT),
    family("invalid-shape", _SHAPE),
    family("invalid-axis", _AXIS),
    family("invalid-index", f"{_INDEX} indexerror"),
    family("size-mismatch", "length lengths len number size sizes dimension dimensions", DIFFERENT),
    family("out-of-range", "positive negative nonnegative exceeds exceed greater"),
    family("missing-argument", "must", "specify specified provide"),
    family("missing-argument", _ARGUMENT, "missing required"),
    family("invalid-state", "already twice initialized frozen immutable"),
    family("missing-attribute", "attributeerror"),
    family("missing-key", "keyerror"),
    family("type-mismatch", "type types", DIFFERENT),
    family("wrong-type", "typeerror type instance isinstance callable"),
    family("invalid-value", "valueerror"),
    Topic("shape", (f"{_SHAPE} {_RANK} dimension dimensions",)),
    Topic("dtype", (_DTYPE,)),
    Topic("axis", (_AXIS,)),
    Topic("indexing", (f"{_INDEX} indexerror",)),
    Topic("broadcasting", ("broadcast broadcasting broadcastable",)),
    Topic("layout", (_LAYOUT,)),
    Topic("alignment", ("divisible divides aligned alignment",)),
    Topic("memory", ("memory memoryerror",)),
    Topic("devices", (_DEVICE,)),
    Topic("serialization", ("serialize serialized serialization deserialize pickle pickled json",)),
    Topic("files", ("file files directory filenotfounderror permissionerror",)),
    Topic("network", ("url connection socket proxy http connectionerror",)),
    Topic("imports", ("importerror",)),
    Topic("arguments", (_ARGUMENT,)),
    Topic("type-check", ("typeerror", "nature:misuse")),
    Topic("value-check", ("valueerror", "nature:misuse")),
)
