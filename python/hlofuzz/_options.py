"""Written by scripts/generate_options.py, from the flags of `hlofuzz check`. Do not edit it."""

import os
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Options:
    """The flags of `hlofuzz check`, as in `Options(gpu="h100", min_decided=0.9)`.

    One that is None has the command's default, but for these: the target is the XLA of this Python
    and of JAX's default platform, and findings are reduced. `actual` may be the result itself, as a
    pytree. A time is in seconds, or a text such as "2m".
    """

    passes: str | None = None
    """Pass names, standard or none (default: standard on interp and cuda, else none)."""

    rtol: float | None = None
    """Compare with a relative tolerance, not ranges."""

    atol: float | None = None
    """The same, with an absolute one."""

    target: str | None = None
    """What runs the module: interp, lowering, cuda, cuda-host, cuda-ptx, cuda-compare, xla,
    xla-passes, rewriter."""

    python: str | os.PathLike[str] | None = None
    """A Python that has jaxlib, to run XLA and to read other forms than HLO text."""

    platform: str | None = None
    """Any platform that JAX knows."""

    gpu: str | None = None
    """Test XLA:GPU in emulation: a100, h100, b200, or a file that describes a GPU."""

    xla_flags: str | None = None
    """Added to XLA_FLAGS."""

    rewriter: str | None = None
    """For rewriter: gets a file, and prints HLO."""

    host_compiler: str | None = None
    """For cuda-host (default: the one that built hlofuzz)."""

    strict: bool | None = None
    """Also report a pass that declines a module, makes one that cannot run, changes the body of a
    custom fusion or the like, drops a barrier or an accuracy, or gives a false trip count to a loop
    that does not run."""

    timeout: float | str | None = None
    """A pass or a target that takes longer hangs (default: 20s)."""

    max_steps: int | None = None
    """The interpreter's budget of steps (default: 4000000000)."""

    max_memory: int | str | None = None
    """The interpreter's budget of memory (default: 4GiB)."""

    against: str | os.PathLike[str] | None = None
    """Judge this module as a compiled form of the given one."""

    actual: Any = None
    """Judge this result from elsewhere, as np.savez writes it."""

    precision: str | None = None
    """What the device rounds the operands of f32 dots and convolutions to: f32 (the default),
    bf16x3, tf32 as a GPU does, or bf16 as a TPU does."""

    min_decided: float | None = None
    """With fewer elements decided, it cannot judge (default: 0.5)."""

    out: str | os.PathLike[str] | None = None
    """Where findings go (default: findings)."""

    known: str | os.PathLike[str] | None = None
    """Causes that are no finding, one on each line."""

    reduce_time: float | str | None = None
    """The time to reduce one finding in (default: 2m)."""

    time: float | str | None = None
    """Leave unjudged what is not done after this long, such as 10m."""

    reduce: bool | None = None
    """Reduce findings, as fuzz does."""
