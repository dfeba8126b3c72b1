"""Reads the protos of JAX's CUDA plugin.

Their fields change from release to release, so the schema comes from the plugin's own binary,
which holds the descriptor of each .proto file.
"""

import mmap
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

from hlofuzz_xla import riegeli, wire

# At most. They lie side by side in a binary of hundreds of megabytes.
BYTES_OF_ALL_DESCRIPTORS = 4 << 20
# Named without their folders, because XLA moves files from one release to the next.
NEEDED_FILES = ("gpu_executable.proto", "compile_options.proto", "split_proto.proto")
# A descriptor starts with the file's path, and goes on with its package.
PATH_TAG, PACKAGE_TAG = b"\x0a", b"\x12"


def _descriptor_at(binary: Any, start: int) -> Any:
    """Nothing marks a descriptor's end, but its fields come in the order of their numbers."""
    known = descriptor_pb2.FileDescriptorProto.DESCRIPTOR.fields_by_number
    at, last = start, 0
    while True:
        number, kind = divmod(binary[at], 8)
        if number < last or number not in known or kind not in (wire.VARINT, wire.BYTES):
            return descriptor_pb2.FileDescriptorProto.FromString(binary[start:at])
        value, at = wire.read_varint(binary, at + 1)
        at, last = at + (value if kind == wire.BYTES else 0), number


class PluginProtos:
    def __init__(self, plugin: Path) -> None:
        self._pool = descriptor_pool.DescriptorPool()
        self._loaded: set[str] = set()
        self._last_start = 0
        with plugin.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as binary:
            for name in NEEDED_FILES:
                at = self._find(binary, f"/{name}".encode(), name)
                self._load(binary, binary.rfind(PATH_TAG, 0, at))

    def _find(self, binary: Any, end_of_path: bytes, name: str) -> int:
        first = max(self._last_start - BYTES_OF_ALL_DESCRIPTORS, 0)
        self._last_start = int(binary.find(end_of_path + PACKAGE_TAG, first))
        if self._last_start < 0:
            raise NotImplementedError(f"the CUDA plugin has no {name}")
        return self._last_start

    def _load(self, binary: Any, start: int) -> None:
        """Adds the descriptor at `start` to the pool, after those that it imports."""
        descriptor = _descriptor_at(binary, start)
        for path in descriptor.dependency:
            if path not in self._loaded:
                self._load(binary, self._find(binary, wire.message({1: path.encode()}), path))
        self._pool.Add(descriptor)
        self._loaded.add(descriptor.name)

    def _message(self, name: str) -> Any:
        return message_factory.GetMessageClass(self._pool.FindMessageTypeByName(name))()

    def _join(self, file: bytes) -> Any:
        """A *split proto* is a manifest, and then records that each give some of the fields."""
        first, *parts = riegeli.records(file)
        manifest = self._message("xla.SplitProtoManifest")
        manifest.ParseFromString(first)
        whole = self._message(manifest.result_proto_type)
        overrides = []
        for record, part in zip(manifest.records, parts, strict=True):
            if record.HasField("proto_merge_record"):
                whole.MergeFromString(part)
            else:
                overrides.append((record.field_override_record.field_path, part))
        for (*path, last), part in overrides:
            owner = whole
            for step in path:
                owner = (
                    owner[step.repeated_field_index]
                    if step.HasField("repeated_field_index")
                    else getattr(owner, owner.DESCRIPTOR.fields_by_number[step.field_number].name)
                )
            owner.MergeFromString(wire.message({last.field_number: part}))
        return whole

    def executable(self, serialized: bytes) -> Any:
        """The GpuExecutableProto in what `Executable.serialize` gives."""
        with_options = self._join(serialized[serialized.index(riegeli.SIGNATURE) :])
        return self._join(with_options.serialized_executable)
