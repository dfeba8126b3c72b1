"""Saves programs of JAX's in the forms that people have them in."""

import json
import os
import subprocess
import sys

import jax
import numpy as np

XLA = ["--target=xla", "--python", sys.executable]


def lowered(function, *args, platform="cpu"):
    return jax.jit(function, keep_unused=True).trace(*args).lower(lowering_platforms=(platform,))


def save(folder, function, *args, platform="cpu", suffix=".hlo"):
    """Gives the arguments of `run` or `check`."""
    program = lowered(function, *args, platform=platform)
    hlo = suffix == ".hlo" and program.compiler_ir("hlo").as_hlo_text(print_large_constants=True)
    (folder / f"m{suffix}").write_text(hlo or program.as_text())
    np.savez(folder / "in.npz", *args)
    return [f"m{suffix}", "--inputs=in.npz"]


def verdicts(done):
    """Of a `check --json`."""
    return json.loads(done.stdout)["files"]


def dump(folder, source, flags=""):
    """Runs Python source with --xla_dump_to."""
    subprocess.run(
        [sys.executable, "-c", f"import jax, jax.numpy as jnp, numpy as np\n{source}"],
        env=os.environ | {"XLA_FLAGS": f"--xla_dump_to={folder} {flags}", "JAX_PLATFORMS": "cpu"},
        check=True,
    )
