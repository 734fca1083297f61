"""Assertions for pytest. Each fails with what the command line would print, and hides its own frames."""

from collections.abc import Iterable, Sequence
from typing import Any

from ._code import disjoint_flags
from ._command import Command, Names, Source

__tracebackhide__ = True
_LINES_SHOWN = 60


def _require(name: str, sources: dict[str, Source], *operands: str, **options: Any) -> None:
    with Command() as command:
        paths = [command.path(source, role) for role, source in sources.items()]
        reply = command.run(name, *paths, *operands, **options)
    if reply.status == 0:
        return
    lines = (reply.stderr + reply.stdout).splitlines()
    more = [f"... and {len(lines) - _LINES_SHOWN} more lines"] if len(lines) > _LINES_SHOWN else []
    raise AssertionError("\n".join(lines[:_LINES_SHOWN] + more))


def assert_contains(
    source: Source,
    pattern: str,
    count: int | range | None = None,
    *,
    kernel: Names = None,
    arch: Names = None,
    in_block: bool = False,
    in_loop: bool = False,
) -> None:
    """Each selected kernel has the pattern: at least once, or `count` times."""
    if isinstance(count, range) and (count.step != 1 or not count):
        raise ValueError(f"count is {count}; give a number, or a range that is not empty and has a step of 1")
    expect = (
        f"{count.start}..{count.stop - 1}" if isinstance(count, range) else "1.." if count is None else count
    )
    options = {"kernel": kernel, "arch": arch, "in_block": in_block, "in_loop": in_loop}
    _require("match", {"code": source}, pattern, expect=expect, each=True, **options)


def assert_lacks(
    source: Source, pattern: str, *, kernel: Names = None, arch: Names = None, in_loop: bool = False
) -> None:
    """No selected kernel has the pattern. One that no instruction can match is an `Error`."""
    assert_contains(source, pattern, 0, kernel=kernel, arch=arch, in_loop=in_loop)


def assert_safe(source: Source, *, kernel: Names = None, arch: Names = None, strict: bool = True) -> None:
    """The code has no hazard, and unless `strict` is false, nothing that is not known to be safe."""
    _require("check", {"code": source}, kernel=kernel, arch=arch, strict=strict, no_notes=True)


def assert_same(
    old: Source,
    new: Source,
    *,
    kernel: Names = None,
    arch: Names = None,
    ignore: Names = None,
    rename: Names = None,
) -> None:
    """The two builds have the same code, but for what is ignored."""
    _require("diff", {"old": old, "new": new}, kernel=kernel, arch=arch, ignore=ignore, rename=rename)


def assert_equivalent(
    old: Source,
    new: Source,
    *,
    kernel: Names = None,
    arch: Names = None,
    disjoint: Iterable[Sequence[str | int]] = (),
) -> None:
    """Every selected kernel of `new` is proved to compute what that of `old` does."""
    _require("prove", {"old": old, "new": new}, kernel=kernel, arch=arch, disjoint=disjoint_flags(disjoint))
