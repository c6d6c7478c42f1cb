"""JAX's own tags and families. They come before the general ones."""

from raisebook.profiles.conventions import DIFFERENT, Topic, family

_SHARDING = "sharding shardings sharded partitionspec pspec unreduced namedsharding shardingtypeerror"
_GRAD = (
    "jvp vjp grad gradient gradients differentiation differentiable differentiate tangent tangents cotangent"
)
_VMAP = "vmap batching batcher"
_PYTREE = "pytree pytrees treedef pytreedef"
_TRACED = (
    "concretizationtypeerror tracerarrayconversionerror tracerintegerconversionerror"
    " tracerboolconversionerror nonconcretebooleanindexerror"
)

TOPICS = (
    family("tracer-leak", "unexpectedtracererror leaked"),
    family("non-concrete-value", _TRACED),
    family("non-concrete-value", "concrete statically static", "traced tracer tracers"),
    family("prng-key-reuse", "keyreuseerror"),
    family("symbolic-shape-undecidable", "inconclusivedimensionoperation"),
    family("deleted-buffer", "deleted donated", "array buffer arrays buffers"),
    family("unsupported-transformation", "nature:limitation", f"{_GRAD} {_VMAP}"),
    family(
        "pytree-mismatch", "nature:misuse", f"{_PYTREE} tree", "structure structures prefix match mismatch"
    ),
    family("sharding-mismatch", "nature:misuse", DIFFERENT, f"{_SHARDING} mesh"),
    family("invalid-sharding", "nature:misuse", f"{_SHARDING} mesh"),
    family("unsupported-sharding", "nature:limitation", f"{_SHARDING} mesh"),
    family("invalid-prng-key", "nature:misuse", "prng prngkey"),
    Topic("pallas", paths=("/pallas/",)),
    Topic("mosaic-gpu", paths=("/mosaic_gpu", "/mosaic/gpu/")),
    Topic("mosaic-tpu", paths=("/pallas/mosaic/", "/tpu_custom_call")),
    Topic("triton", paths=("/triton",)),
    Topic("interpret-mode", paths=("/interpret/", "/hlo_interpreter")),
    Topic("numpy", paths=("/numpy/",)),
    Topic("scipy", paths=("/scipy/",)),
    Topic("lax", paths=("/lax/",)),
    Topic("nn", paths=("/nn/", "/cudnn/")),
    Topic("control-flow", paths=("/control_flow/",)),
    Topic("linear-algebra", paths=("/linalg",)),
    Topic("convolution", paths=("/convolution",)),
    Topic("fft", paths=("/fft",)),
    Topic("sparse", paths=("/sparse/",)),
    Topic("export", paths=("/export/", "/jax2tf/")),
    Topic("checkify", paths=("/checkify", "/error_check")),
    Topic("callbacks", paths=("callback", "/debugging", "/ffi")),
    Topic("collectives", paths=("/lax/parallel",)),
    Topic("distributed", paths=("/distributed", "/clusters/", "/multihost")),
    Topic("configuration", paths=("/config.py", "/xla_bridge")),
    Topic("random", ("prng prngkey",), ("/random", "/prng", "/key_reuse/")),
    Topic("refs", ("ref refs",), ("/state/",)),
    Topic("jit", ("jit pjit jitted",), ("/pjit", "/stages")),
    Topic("autodiff", (_GRAD,), ("/ad.py", "/custom_derivatives", "/ad_checkpoint", "/jet.py")),
    Topic("vmap", (_VMAP,), ("batching",)),
    Topic("pmap", ("pmap",), ("/pmap",)),
    Topic("shard-map", paths=("/shard_map",)),
    Topic("sharding", (f"{_SHARDING} mesh",), ("sharding", "/mesh", "/partition_spec")),
    Topic("pytree", (_PYTREE,), ("/tree_util", "/tree.py")),
    Topic("tracing", (f"tracer tracers traced unexpectedtracererror {_TRACED}",)),
    Topic("lowering", ("lowering",), ("lowering", "/mlir.py")),
    Topic("tensor-core", ("wgmma tcgen mma",), ("/wgmma", "/tcgen05", "/mma")),
    Topic("gpu", ("gpu gpus cuda rocm cudnn",), ("gpu", "/triton", "/cudnn/")),
    Topic("tpu", ("tpu tpus",), ("tpu", "/pallas/mosaic/")),
)
