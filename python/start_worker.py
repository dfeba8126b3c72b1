"""What hlofuzz runs to get XLA: start_worker.py PLATFORM DEVICES XLA_FLAGS."""

import importlib.util
import os
import sys

if __name__ == "__main__":
    platform, devices, flags = sys.argv[1:]
    needed = "jaxlib" if platform == "cpu" else "jax"
    if importlib.util.find_spec(needed) is None:
        sys.exit(f"{needed} is missing. Install it with: {sys.executable} -m pip install {needed}")
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
    # The worker forks, and a fork would lack the threads that NumPy starts on import.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # Python does this by itself, unless PYTHONSAFEPATH is set.
    sys.path.insert(0, os.path.dirname(__file__))
    from hlofuzz_xla import worker

    worker.main(platform, int(devices), flags)
