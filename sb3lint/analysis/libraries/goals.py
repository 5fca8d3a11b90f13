"""HER calls an env's `compute_reward` with whole batches."""

from __future__ import annotations

from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Hook
from sb3lint.analysis.libraries import protocols
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.values import Arguments, Batch, Env, External, Method, Unknown, Value, VecEnv

_REDUCTIONS = frozenset({"all", "any", "array_equal", "max", "mean", "min", "norm", "sum"})
_ELEMENTWISE = frozenset({"abs", "array", "asarray", "astype", "exp", "float32", "sqrt", "square"})


def uses_her(arguments: Arguments | None) -> bool:
    buffer = arguments.get("replay_buffer_class") if arguments else None
    return isinstance(buffer, External) and buffer.name.endswith(".HerReplayBuffer")


def reward_hook(m: Machine, env: Value, arguments: Arguments, site: Site) -> Hook | None:
    singles = env.envs if isinstance(env, VecEnv) else [env]
    if not (uses_her(arguments) and singles and isinstance(singles[0], Env)):
        return None
    for layer in singles[0].layers:
        if layer.cls and (function := layer.cls.method("compute_reward")):
            batches = [Batch(function.origin) for _ in range(3)]
            return protocols.run_hook(m, layer, function, Arguments.of(site, *batches), site)
    return None


def attribute(m: Machine, batch: Batch, name: str, site: Site) -> Value:
    if name in ("ndim", "shape", "size"):
        m.use(batch, "type", site)
        return Unknown()
    if name == "get":
        m.use(batch, "mapping", site)
    return Method(batch, name)


def applied(batch: Batch, name: str, arguments: Arguments, own: int) -> Value:
    """A NumPy function or method of a batch; `own` of the arguments are the batch itself."""
    if name in _ELEMENTWISE:
        return batch
    if name not in _REDUCTIONS:
        return Unknown()
    result = Batch(batch.origin)
    whole = arguments.lacks("axis") and len(arguments.positional) <= own
    result.collapsed = batch.collapsed or whole or name == "array_equal"
    return result


def combined(*operands: Value) -> Value | None:
    """Arithmetic or a comparison, if a batch takes part."""
    batches = [operand for operand in operands if isinstance(operand, Batch)]
    return min(batches, key=lambda batch: batch.collapsed, default=None)
