"""Turns a GpuExecutableProto into the *plan* that fuzz/targets/xla_gpu/plan.h describes.

Only this file knows the names in XLA's protos, so only it changes when they do.
"""

import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import Any

Json = dict[str, Any]


def _word(message: Any, field: str) -> str:
    """The name of an enum's value, in lower case."""
    values = message.DESCRIPTOR.fields_by_name[field].enum_type.values_by_number
    return str(values[getattr(message, field)].name).lower()


def _shape_text(shape: Any) -> str:
    kind = _word(shape, "element_type")
    if kind == "token":
        return "token[]"
    bounds = zip(shape.dimensions, shape.is_dynamic_dimension, strict=True)
    sizes = ",".join(f"<={size}" if is_bound else str(size) for size, is_bound in bounds)
    order = ",".join(map(str, shape.layout.minor_to_major))
    bits = shape.layout.element_size_in_bits
    return f"{kind}[{sizes}]{{{order}{f':E({bits})' if bits else ''}}}"


def _slice(proto: Any) -> Json:
    proto = getattr(proto, "shaped_slice", proto)
    proto = getattr(proto, "slice", proto)
    return {"allocation": proto.buffer_allocation_index, "offset": proto.offset, "size": proto.size}


def _slices(protos: Iterable[Any]) -> list[Json]:
    return [_slice(proto) for proto in protos]


def _extent(proto: Any) -> list[int]:
    return [proto.coordinates.x, proto.coordinates.y, proto.coordinates.z]


def _unknown(what: str) -> list[Json]:
    return [{"kind": "unknown", "detail": what}]


def _library(reads: Iterable[Any], writes: Iterable[Any]) -> list[Json]:
    return [{"kind": "library", "reads": _slices(reads), "writes": _slices(writes)}]


def _fill(place: Any, word: int = 0) -> list[Json]:
    return [{"kind": "fill", "writes": [_slice(place)], "number": word}]


def _copy(copy: Any) -> list[Json]:
    source, target = (
        _slice(end) | {"size": copy.mem_size}
        for end in (copy.source_buffer, copy.destination_buffer)
    )
    return [{"kind": "copy", "reads": [source], "writes": [target]}]


def _tensor_map(argument: int, tensor: Any) -> Json:
    return {
        "argument": argument,
        "element_bytes": tensor.element_size,
        "sizes": list(tensor.global_dims),
        "byte_strides": [tensor.element_size, *tensor.global_strides],
        "box": list(tensor.box_dims),
        "swizzle_bytes": 16 << tensor.swizzle if tensor.swizzle else 0,
    }


def _launch(
    thunk: Any, name: str, blocks: Any, threads: Any, shared_bytes: int, tma: Any
) -> list[Json]:
    # A field that XLA no longer fills reads as 0, which must not pass for a launch of no threads.
    if not (blocks.HasField("coordinates") and threads.HasField("coordinates")):
        return _unknown("a kernel whose launch dimensions are not where hlofuzz looks for them")
    tensors = tma.arg_index_to_tma_info
    if any(
        t.interleave or t.float_oob_fill or set(t.element_strides) != {1} for t in tensors.values()
    ):
        return _unknown("a tensor map that is interleaved, strided or filled with NaN")
    zeroings = [_fill(thunk.args[index])[0] for index in thunk.zeroed_output_buffer_indices]
    launch = {
        "kind": "kernel",
        "detail": name,
        "reads": _slices(thunk.args),
        "grid": _extent(blocks),
        "threads": _extent(threads),
        "number": shared_bytes,
        "tensor_maps": [_tensor_map(index, tensor) for index, tensor in tensors.items()],
    }
    return [*zeroings, launch]


def _kernel(thunk: Any) -> list[Json]:
    sizes = thunk.launch_dimensions
    return _launch(
        thunk,
        thunk.kernel_name,
        sizes.block_counts,
        sizes.thread_counts_per_block,
        thunk.shmem_bytes,
        thunk.tma_metadata,
    )


def _custom_kernel(thunk: Any) -> list[Json]:
    kernel = thunk.custom_kernel
    spec = kernel.kernel_spec
    # Such a kernel is compiled into the plugin, and has no PTX.
    if spec.HasField("in_process_symbol"):
        arguments = list(zip(thunk.args, thunk.written, strict=True))
        return _library(
            (place for place, written in arguments if not written),
            (place for place, written in arguments if written),
        )
    packing = spec.kernel_args_packing_spec.kernel_arguments
    order = [[pointer.argument_index for pointer in each.relocations] for each in packing]
    if order and order != [[index] for index in range(len(thunk.args))]:
        return _unknown("a kernel whose parameters are not its buffers in order")
    if kernel.HasField("block_dims"):  # Up to jaxlib 0.12.1.
        blocks, threads = kernel.block_dims, kernel.thread_dims
        shared_bytes, tma = kernel.shared_memory_bytes, thunk.tma_metadata
    else:
        sizes = kernel.spec.launch_dimensions
        blocks, threads = sizes.block_counts, sizes.thread_counts_per_block
        shared_bytes, tma = kernel.spec.scratch_bytes, kernel.spec.tma_metadata
    return _launch(thunk, spec.kernel_name, blocks, threads, shared_bytes, tma)


def _takes_scalars(proto: Any) -> bool:
    spec = proto.custom_kernel_thunk.custom_kernel.kernel_spec
    return any(not each.relocations for each in spec.kernel_args_packing_spec.kernel_arguments)


def _results_of_call(executable: Any, name: str) -> list[Json]:
    """Where XLA keeps the arrays in a custom-call's tuple. Empty for any other instruction."""
    calls = {
        op.id
        for computation in executable.hlo_module_with_config.hlo_module.computations
        for op in computation.instructions
        if op.name == name and op.opcode == "custom-call"
    }
    assignment = executable.buffer_assignment
    places = {
        each.logical_buffer_id: {
            "allocation": owner.index,
            "offset": each.offset,
            "size": each.size,
        }
        for owner in assignment.buffer_allocations
        for each in owner.assigned
    }
    results = {
        tuple(buffer.defined_at.shape_index): places[buffer.id]
        for buffer in assignment.logical_buffers
        if buffer.defined_at.instruction_id in calls and buffer.defined_at.shape_index
    }
    return [results[index] for index in sorted(results)]


def _starts_inside(place: Json, whole: Json) -> bool:
    offset = place["offset"] - whole["offset"]
    return bool(place["allocation"] == whole["allocation"] and 0 <= offset < whole["size"])


def _library_of_kernels(protos: Sequence[Any], results: list[Json]) -> list[Json]:
    """One call for all kernels of a cub sort, which meet the keys before the values."""
    operands: list[Json] = []
    for place in _slices(each for proto in protos for each in proto.custom_kernel_thunk.args):
        if not any(_starts_inside(place, known) for known in results + operands):
            operands.append(place)
    return [{"kind": "library", "reads": operands, "writes": results}]


def _matmul(thunk: Any) -> list[Json]:
    """The buffers come in the order of the custom-call's operands and results."""

    def present(*fields: str) -> list[Any]:
        return [getattr(thunk, field) for field in fields if thunk.HasField(field)]

    addend = ["c"] if thunk.gemm_config.beta else []
    return _library(
        present("a", "b", *addend, "a_scale", "b_scale", "bias", "d_scale"),
        present("d", "aux", "d_amax"),
    )


def _moving_slice(config: Any, has_config: bool, shape: Any) -> Json:
    if not has_config:
        return {}
    table = list(config.table.offsets) if hasattr(config, "table") else []
    line = config.linear if hasattr(config, "linear") and config.HasField("linear") else config
    return {
        "shape": _shape_text(shape),
        "loop": config.loop_index if config.HasField("loop_index") else -1,
        "offset": line.byte_offset,
        "stride": line.byte_stride,
        "table": table,
    }


LEAVES: dict[str, Callable[[Any], list[Json]]] = {
    "device_to_device_copy_thunk": lambda t: _copy(t.copy_thunk),
    "device_to_host_copy_thunk": lambda t: _copy(t.copy_thunk),
    "host_to_device_copy_thunk": lambda t: _copy(t.copy_thunk),
    "memzero_thunk": lambda t: _fill(t.dest_buffer),
    "memset32bit_value_thunk": lambda t: _fill(t.dest_buffer, t.value),
    "replica_id_thunk": lambda t: _fill(t.dest_buffer),
    "partition_id_thunk": lambda t: [{"kind": "partition-id", "writes": [_slice(t.dest_buffer)]}],
    "kernel_thunk": _kernel,
    "custom_kernel_thunk": _custom_kernel,
    "cublas_lt_matmul_thunk": _matmul,
    "convolution_thunk": lambda t: _library(t.operand_buffers, t.result_buffers),
    "fft_thunk": lambda t: _library([t.input_buffer], [t.output_buffer]),
    "triangular_solve_thunk": lambda t: _library([t.a_buffer, t.b_buffer], [t.b_buffer]),
    "select_k_thunk": lambda t: _library(t.args[:1], t.args[1:]),
    "custom_call_thunk": lambda t: _library(t.operands, t.results),
    "async_done_thunk": lambda t: [{"kind": "done", "number": t.async_execution_id}],
}

COLLECTIVES = {
    "all_reduce_thunk": "all-reduce",
    "reduce_scatter_thunk": "reduce-scatter",
    "all_gather_thunk": "all-gather",
    "all_to_all_thunk": "all-to-all",
    "collective_permute_thunk": "permute",
    "collective_broadcast_thunk": "broadcast",
}


class Planner:
    """For one replica of `devices` partitions."""

    def __init__(self, executable: Any, devices: int) -> None:
        self.executable = executable
        self.devices = devices

    def _groups(self, kind: str, thunk: Any) -> list[list[int]]:
        config = thunk.collective_config
        mode = _word(config, "group_mode")
        everyone = list(range(self.devices))
        if kind == "permute":
            pairs = [[pair.source, pair.target] for pair in thunk.source_target_pairs]
            if mode.endswith("cross_replica"):
                return [[device, device] for device in everyone] if pairs else []
            return pairs
        if mode.endswith("cross_replica"):
            return [[device] for device in everyone]
        if mode.endswith("cross_replica_and_partition"):
            return [everyone]
        return [list(group.replica_ids) for group in config.replica_groups] or [everyone]

    def _collective(self, kind: str, thunk: Any) -> list[Json]:
        if getattr(thunk, "has_dynamic_root", False):
            return _unknown("a collective whose root is an operand")
        reduces = hasattr(thunk, "reduction_kind")
        return [
            {
                "kind": kind,
                "reads": _slices(each.source_buffer for each in thunk.buffers),
                "writes": _slices(each.destination_buffer for each in thunk.buffers),
                "shapes": [_shape_text(each.source_buffer.shape) for each in thunk.buffers],
                "groups": self._groups(kind, thunk),
                "detail": _word(thunk, "reduction_kind").split("_")[-1] if reduces else "",
                "number": int(getattr(thunk, "has_split_dimension", False)),
            }
        ]

    def _sliced(self, thunk: Any) -> Json:
        moving = [
            _moving_slice(each.slice_config, each.HasField("slice_config"), each.slice_shape)
            for each in thunk.parameters
        ] + [
            _moving_slice(each.update_config, each.HasField("update_config"), each.update_shape)
            for each in thunk.results
        ]
        buffers = [thunk.parameter_buffers[each.parameter_number] for each in thunk.parameters] + [
            thunk.result_buffers[each.result_number] for each in thunk.results
        ]
        return {
            "kind": "sliced",
            "reads": _slices(buffers),
            "moving_slices": moving,
            "blocks": [self.thunks(thunk.embedded_thunks.thunks)],
        }

    def _thunk(self, kind: str, thunk: Any) -> list[Json]:
        if kind in LEAVES:
            return LEAVES[kind](thunk)
        if kind in COLLECTIVES:
            return self._collective(COLLECTIVES[kind], thunk)
        if kind in ("sequential_thunk", "collective_group_thunk"):
            return self.thunks(thunk.thunks)
        if kind == "dynamic_slice_fusion_thunk":
            return [self._sliced(thunk)]
        if kind == "while_thunk":
            parts = [thunk.condition_thunk_sequence, thunk.body_thunk_sequence]
            own = {
                "kind": "while",
                "reads": [_slice(thunk.condition_result_buffer_index)],
                "number": thunk.trip_count if thunk.HasField("trip_count") else -1,
            }
        elif kind == "conditional_thunk":
            parts = thunk.branch_thunks
            own = {"kind": "conditional", "reads": [_slice(thunk.branch_index_buffer)]}
        elif kind == "async_start_thunk":
            parts = [thunk.thunks]
            streams = [f"{f.name}={v}" for f, v in thunk.ListFields() if "stream" in f.name]
            own = {"kind": "start", "number": thunk.async_execution_id, "detail": "".join(streams)}
        else:
            return _unknown(kind)
        return [own | {"blocks": [self.thunks(part.thunks) for part in parts]}]

    def _instruction(self, name: str, protos: Sequence[Any]) -> list[Json]:
        # Such kernels are a library's own, which XLA launches one by one. They have no PTX.
        if any(map(_takes_scalars, protos)) and (
            results := _results_of_call(self.executable, name)
        ):
            return _library_of_kernels(protos, results)
        fields = [proto.ListFields()[-1] for proto in protos]
        return [each for field, thunk in fields for each in self._thunk(field.name, thunk)]

    def thunks(self, protos: Iterable[Any]) -> list[Json]:
        by_name = itertools.groupby(protos, lambda proto: proto.thunk_info.profile_annotation)
        return [
            {"name": name} | each
            for name, group in by_name
            for each in self._instruction(name, list(group))
        ]


def _ports(shapes: Sequence[Any], allocations: list[int], shardings: list[str]) -> list[Json]:
    return [
        {"shape": _shape_text(shape), "allocation": allocation, "sharding": sharding}
        for shape, allocation, sharding in zip(shapes, allocations, shardings, strict=True)
    ]


def plan_of(executable: Any, devices: int, of_inputs: list[str], of_outputs: list[str]) -> Json:
    """The last two are the shardings, as text."""
    allocations = executable.buffer_allocations.values
    signature = executable.program_shape
    inputs = {a.parameter_number: a.index for a in allocations if a.is_entry_computation_parameter}
    outputs = {
        tuple(each.shape_index.indexes): each.output_info.allocation_index
        for each in executable.output_info_map
    }
    is_tuple = _word(signature.result, "element_type") == "tuple"
    results = signature.result.tuple_shapes if is_tuple else [signature.result]
    return {
        "devices": devices,
        "allocations": [
            {
                "size": each.size,
                "is_read_only": each.is_constant
                or (each.is_entry_computation_parameter and not each.maybe_live_out),
            }
            for each in allocations
        ],
        "constants": {each.symbol_name: each.allocation_index for each in executable.constants},
        "inputs": _ports(signature.parameters, [inputs[i] for i in sorted(inputs)], of_inputs),
        "outputs": _ports(
            results, [outputs[(i,) if is_tuple else ()] for i in range(len(results))], of_outputs
        ),
        "thunks": Planner(executable, devices).thunks(executable.thunks),
    }
