"""Plans synthetic thunks, in the forms that a test through the newest plugin cannot reach."""

import importlib
from pathlib import Path

import pytest
from google.protobuf import text_format

LAUNCH = "{ coordinates { x: 2 y: 3 z: 4 } }"


@pytest.fixture
def plan_of_kernel(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "python")
    protos = importlib.import_module("hlofuzz_xla.gpu_worker").plugin_protos()
    planner = importlib.import_module("hlofuzz_xla.thunks").Planner(None, devices=1)

    def plan(fields):
        text = f"custom_kernel_thunk {{ custom_kernel {{ {fields} }} }}"
        (step,) = planner.thunks([text_format.Parse(text, protos._message("xla.gpu.ThunkProto"))])
        return step

    return plan


def test_a_kernel_of_an_older_plugin_keeps_its_launch(plan_of_kernel):
    step = plan_of_kernel(f"block_dims {LAUNCH} thread_dims {LAUNCH} shared_memory_bytes: 64")
    assert (step["grid"], step["threads"], step["number"]) == ([2, 3, 4], [2, 3, 4], 64)


def test_a_kernel_without_launch_dimensions_is_unknown_and_no_finding(plan_of_kernel):
    assert plan_of_kernel("spec { scratch_bytes: 64 }")["kind"] == "unknown"
