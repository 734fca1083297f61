"""Reading, writing and judging code. Each function is the command of its name, and `kernel` and `arch` are its flags."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence

from ._command import Command, Names, Shape, Source, dimensions
from .results import Diff, Estimate, Finding, Instruction, Kernel, Match, Proof, from_json


def list_kernels(source: Source, *, kernel: Names = None, arch: Names = None) -> list[Kernel]:
    """The kernels of every cubin in a file, with their registers, memory and parameters."""
    with Command() as command:
        cubins = command.json("list", command.path(source), kernel=kernel, arch=arch)
    return [
        from_json(Kernel, {**one, "architecture": cubin["architecture"]})
        for cubin in cubins
        for one in cubin["kernels"]
    ]


def instructions(source: Source, *, kernel: Names = None, arch: Names = None) -> list[Instruction]:
    """Every instruction as cuobjdump prints it, with its control code."""
    with Command() as command:
        listed = command.json("dump", command.path(source), kernel=kernel, arch=arch)
    return [from_json(Instruction, one) for one in listed]


def disassemble(source: Source, *, kernel: Names = None, arch: Names = None, entry: int | None = None) -> str:
    """One cubin as `.wsass` text, which `assemble` turns back into the same bytes."""
    with Command() as command:
        return command.run("dis", command.path(source), kernel=kernel, arch=arch, entry=entry).stdout


def assemble(
    source: Source,
    *,
    define: Mapping[str, int | str] | None = None,
    include: Iterable[str | os.PathLike[str]] = (),
    strict: bool = False,
) -> bytes:
    """The cubin of a `.wsass` or `.cuasm` text. A hazard is a warning, or with `strict` an error."""
    with Command() as command:
        output = command.folder / "output.cubin"
        command.run(
            "asm",
            command.path(source),
            output=output,
            define=[f"{name}={value}" for name, value in (define or {}).items()],
            include_dir=[*include, os.getcwd()],
            strict=strict,
        )
        return output.read_bytes()


def check(source: Source, *, kernel: Names = None, arch: Names = None, notes: bool = False) -> list[Finding]:
    """The hazards, and what is not known to be safe. `notes` adds advice, such as on bank conflicts."""
    with Command() as command:
        path = command.path(source)
        findings = command.json("check", path, kernel=kernel, arch=arch, notes=notes, no_notes=not notes)
    return [from_json(Finding, one) for one in findings]


def match(
    source: Source,
    pattern: str,
    *,
    kernel: Names = None,
    arch: Names = None,
    in_block: bool = False,
    in_loop: bool = False,
) -> list[Match]:
    """Where the code has an instruction or a sequence, such as `LDG $x, *; ...; FFMA *, $x, ...`."""
    with Command() as command:
        # With an expectation, words that the tables lack are an error, and not just no match.
        options = {"kernel": kernel, "arch": arch, "in_block": in_block, "in_loop": in_loop, "expect": "0.."}
        matches = command.json("match", command.path(source), pattern, **options)
    return [from_json(Match, one) for one in matches]


def diff(
    old: Source,
    new: Source,
    *,
    kernel: Names = None,
    arch: Names = None,
    ignore: Names = None,
    rename: Names = None,
) -> Diff:
    """Compares two builds. `ignore` takes "addresses", "registers" and "control". True if they differ."""
    with Command() as command:
        paths = command.path(old, "old"), command.path(new, "new")
        options = {"kernel": kernel, "arch": arch, "ignore": ignore, "rename": rename}
        return from_json(Diff, command.json("diff", *paths, stat=True, **options))


def disjoint_flags(groups: Iterable[Sequence[str | int]]) -> list[str]:
    return [",".join(map(str, group)) for group in groups]


def prove(
    old: Source,
    new: Source,
    *,
    kernel: Names = None,
    arch: Names = None,
    disjoint: Iterable[Sequence[str | int]] = (),
) -> Proof:
    """Whether `new` computes what `old` does. `disjoint=[(2, 3)]` promises that those parameters do not alias."""
    with Command() as command:
        paths = command.path(old, "old"), command.path(new, "new")
        verdicts = command.json("prove", *paths, kernel=kernel, arch=arch, disjoint=disjoint_flags(disjoint))
    return from_json(Proof, {"verdicts": verdicts})


def _shape_flag(shape: Shape | None) -> str | None:
    return None if shape is None else ",".join(map(str, dimensions(shape)))


def perf(
    source: Source,
    *,
    kernel: Names = None,
    arch: Names = None,
    block: Shape | None = None,
    shared: int | None = None,
    counts: Sequence[Mapping[str, object]] | None = None,
    grid: Shape | None = None,
    sms: int | None = None,
) -> list[Estimate]:
    """Occupancy and each loop's cycles. With the `counts` of a `run`, `grid` and `sms`, a whole launch too."""
    with Command() as command:
        file = None if counts is None else command.path(json.dumps({"counts": counts}).encode(), "counts")
        shape = {"block": _shape_flag(block), "shared": shared, "grid": _shape_flag(grid), "sms": sms}
        estimates = command.json("perf", command.path(source), kernel=kernel, arch=arch, counts=file, **shape)
    return [from_json(Estimate, one) for one in estimates]
