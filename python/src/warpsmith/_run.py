"""Launches a kernel on the CPU device, by way of a launch file. Only this module needs NumPy, and imports it late."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ._code import list_kernels
from ._command import Command, Error, Shape, Source, dimensions

if TYPE_CHECKING:
    from numpy.typing import NDArray

_NARROW_TYPES = {"bfloat16": "bf16", "float8_e4m3fn": "e4m3", "float8_e5m2": "e5m2"}
# The caller never saw the launch file, so an error's place in it and the quoted line would only confuse.
_LAUNCH_PLACE = re.compile(r"^launch\.json:\d+:\d+: (.*)\n.*\n *\^~*$", re.MULTILINE)


@dataclass(frozen=True)
class TensorMap:
    """A `CUtensorMap` of a whole array. `box` is in NumPy's order, with the innermost dimension last."""

    array: NDArray[Any]
    box: Sequence[int]
    swizzle: int = 0


@dataclass(frozen=True)
class Run:
    arrays: tuple[NDArray[Any], ...]
    """Each array of the arguments, in their order, as the kernel left it. The given ones do not change."""
    printed: str
    counts: list[dict[str, Any]] | None
    """How often each instruction ran, for `perf`. None unless it was asked for."""


class _Arguments:
    """An array that is given twice is one buffer, so that the kernel sees it alias."""

    def __init__(self, command: Command) -> None:
        self.command = command
        self.buffers: dict[str, dict[str, Any]] = {}
        self.given: list[tuple[str, NDArray[Any]]] = []

    def buffer(self, array: NDArray[Any], position: int) -> str:
        import numpy

        if array.dtype.hasobject or not array.dtype.isnative:
            raise TypeError(f"argument {position} has the type {array.dtype}; convert it with astype")
        name = next((name for name, other in self.given if other is array), f"argument_{position}")
        if name not in self.buffers:
            if any(numpy.shares_memory(array, other) for _, other in self.given):
                raise ValueError(
                    f"argument {position} overlaps an earlier one; give the same array, or a copy"
                )
            (self.command.folder / name).write_bytes(array.tobytes())
            self.buffers[name] = {"type": "u8", "file": name, "save": f"{name}.out"}
        self.given.append((name, array))
        return name

    def value(self, value: Any, position: int, size: int) -> dict[str, Any]:
        import numpy

        if isinstance(value, TensorMap):
            dtype = value.array.dtype
            kind = _NARROW_TYPES.get(dtype.name, f"{dtype.kind}{8 * dtype.itemsize}")
            shape = {"sizes": value.array.shape[::-1], "box": value.box[::-1], "swizzle": value.swizzle}
            return {"tensorMap": {"buffer": self.buffer(value.array, position), "type": kind, **shape}}
        if isinstance(value, numpy.ndarray):
            return {"buffer": self.buffer(value, position)}
        if isinstance(value, numpy.generic):
            return {"hex": value.tobytes().hex()}
        if isinstance(value, bytes):
            return {"hex": value.hex()}
        if value is None:
            return {"u64": 0}
        # JSON's numbers cannot hold infinities, NaN or integers of 64 bits, so those go as strings.
        if isinstance(value, float):
            return {f"f{8 * size}": value if math.isfinite(value) else str(value)}
        if isinstance(value, int):
            return {f"{'i' if value < 0 else 'u'}{8 * size}": str(int(value))}
        raise TypeError(f"argument {position} is a {type(value).__name__}; give an array, a number or bytes")

    def results(self) -> tuple[NDArray[Any], ...]:
        import numpy

        folder = self.command.folder
        return tuple(
            numpy.fromfile(folder / f"{name}.out", one.dtype).reshape(one.shape) for name, one in self.given
        )


def run(
    source: Source,
    *arguments: Any,
    grid: Shape,
    block: Shape,
    kernel: str | None = None,
    arch: str | None = None,
    shared: int = 0,
    cluster: Shape | None = None,
    cooperative: bool = False,
    sanitize: bool = False,
    ignore_timing: bool = False,
    counts: bool = False,
) -> Run:
    """Launches a kernel on the CPU. A fault, such as a result that is used too early, is an `Error`.

    An array is passed as a pointer, in C order, and None as a null pointer. A Python number takes the size of its
    parameter, but a cubin does not say which parameters are floats: write 2.0 for those. A NumPy scalar or `bytes`
    is passed as it is.
    """
    with Command() as command:
        path = command.path(source)
        kernels = list_kernels(path, kernel=kernel, arch=arch)
        sizes = [parameter.size for found in kernels[:1] for parameter in found.parameters or ()]
        packed = _Arguments(command)
        # Messages count arguments from 1, as the command's do.
        values = [
            packed.value(one, at + 1, sizes[at] if at < len(sizes) else 8) for at, one in enumerate(arguments)
        ]
        launch = {
            "grid": dimensions(grid),
            "block": dimensions(block),
            "shared": shared,
            "cooperative": cooperative,
            "arguments": values,
        }
        if cluster is not None:
            launch["cluster"] = dimensions(cluster)
        plan = {"buffers": packed.buffers, "launches": [launch]}
        try:
            result = command.json(
                "run",
                path,
                launch=command.path(json.dumps(plan, indent=1, default=int).encode(), "launch.json"),
                kernel=kernel,
                arch=arch,
                sanitize=sanitize,
                ignore_timing=ignore_timing,
                counts=counts and "instruction",
            )
        except Error as error:
            raise Error(_LAUNCH_PLACE.sub(r"\1", str(error)), error.diagnostics) from None
        return Run(packed.results(), result["printed"], result.get("counts"))
