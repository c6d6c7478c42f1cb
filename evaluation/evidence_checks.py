"""Whether tags and public APIs agree with facts that the build did not use."""

import re
from collections.abc import Iterator, Sequence

from evaluation.failures import Failure
from raisebook.dataset.evidence import Evidence

# What a program uses, and the tag that its error should then have.
FEATURE_TAGS = {
    r"\bjax\.vmap\b": "vmap",
    r"\bjax\.(grad|value_and_grad|jvp|vjp|custom_vjp|custom_jvp)\b": "autodiff",
    r"\bjax\.random\.": "random",
    r"\blax\.(scan|while_loop|fori_loop|cond|switch)\b": "control-flow",
    r"\bjax\.sharding\b": "sharding",
    r"\bjax\.tree\.": "pytree",
    r"\bpallas\b": "pallas",
}
# How JAX names the rules of its primitives, and the transformation that applies each kind.
RULE_NAMES = {
    r"_(batch|batching)_rule$|_batcher$": "jax.vmap",
    r"_(jvp|transpose)_rule$": "jax.grad",
}


def tags_agree(failures: Sequence[Failure]) -> Iterator[bool]:
    """For each record whose program uses such features: whether it is tagged with one of them."""
    for failure in failures:
        expected = {tag for use, tag in FEATURE_TAGS.items() if re.search(use, failure.program)}
        if expected:
            yield from (not expected.isdisjoint(record["tags"]) for record in failure.records)


def rules_name_their_transformation(evidence: Sequence[Evidence]) -> Iterator[bool]:
    """For each error in a function such as `_sort_batch_rule`: whether a public API reaches it under `vmap`.

    The build follows registrations and never reads these names. A run may add an API, but not its `under`.
    """
    for row in evidence:
        for name, transformation in RULE_NAMES.items():
            if re.search(name, row["sites"][0]["function"]):
                yield any(api["under"] == transformation for api in row["publicApis"])
