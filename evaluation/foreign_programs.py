"""Programs that fail outside JAX's Python code, often in words much like JAX's. All are model-written."""

_IMPORTS = "import jax, jax.numpy as jnp, numpy as np, scipy.linalg, scipy.signal, scipy.stats\n"

_STATEMENTS = """
np.ones(6).reshape(4, 2)
np.ones((2, 3)) + np.ones((4, 5))
np.ones((2, 3)) @ np.ones((2, 3))
np.dot(np.ones((2, 3)), np.ones((2, 3)))
np.ones(3)[7]
np.ones(3)[0, 1]
np.ones(3)[1.5]
np.ones(3)[np.array([True, False])]
np.ones(3)[np.ones(2)]
np.ones(3)[:] = np.ones(4)
np.concatenate([np.ones((2, 3)), np.ones((2, 4))])
np.concatenate([np.ones((2, 3)), np.ones(3)])
np.array([[1, 2], [3]])
np.zeros(-1)
np.zeros(2, 3)
np.zeros(2, dtype="float33")
np.ones(3).item()
np.ones((2, 3)).transpose(0, 1, 2)
np.linalg.inv(np.zeros((2, 2)))
np.linalg.cholesky(-np.eye(2))
np.sin(np.array(["a"]))
np.asarray(jnp.ones(3))[0] = 2
np.random.default_rng(0).choice(3, p=[0.5, 0.1, 0.1])
np.random.default_rng(0).integers(3, 1)
np.einsum("ij,jk->iq", np.eye(2), np.eye(2))
np.interp([1], [1, 2], [1])
scipy.linalg.solve(np.ones((2, 3)), np.ones(2))
scipy.linalg.eigh(np.full((2, 2), np.nan))
scipy.signal.butter(2, 7.0)
scipy.stats.pearsonr([1], [1])
jnp.ones(3).append(1)
jnp.ones(3)()
jnp.ones(3).shape[2]
jnp.sum(jnp.ones(3), dim=0)
jnp.reshape()
jax.random.normal(shape=(3,))
first, second = jnp.ones(3)
first, second, third = jax.random.split(jax.random.key(0))
{[1]: 2}
{"weights": 1}["bias"]
[1, 2][1.0]
None + 1
len(3)
range(2.5)
int("ten")
1 / 0
undefined_name
import flux
from os import paths
open("missing/checkpoint.npz")
jax.tree.unflatten(jax.tree.structure((1, 2)), [1])
jax.tree.leaves({1: 0, "a": 0})
jnp.ones((2**30, 2**16)).block_until_ready()
raise ValueError("batch size must be divisible by the number of workers, got 10 and 4")
raise TypeError("expected a list of layer sizes, got int")
raise RuntimeError("the loss is not finite at step 120")
raise NotImplementedError("only the adam optimizer is supported")
"""

PROGRAMS = [_IMPORTS + statement for statement in _STATEMENTS.strip().split("\n")]
