"""Turns Python values into a command line, and its diagnostics into exceptions and warnings."""

import json as json_format
import operator
import os
import tempfile
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ._server import SERVER, Reply

Source = bytes | bytearray | memoryview | str | os.PathLike[str]
"""A file's bytes, its path, or its text. A string is text if it has a line break, and otherwise a path."""

Names = str | Iterable[str] | None
"""One value of an option such as `kernel` or `arch`, or several."""

Shape = int | Iterable[int]
"""The size of a grid, a cluster or a block: a number, or up to three."""


def dimensions(shape: Shape) -> list[int]:
    return [operator.index(one) for one in (shape if isinstance(shape, Iterable) else [shape])]


class Error(Exception):
    """Bad input, or a fault in a kernel that ran. The message is the command line's."""

    def __init__(self, message: str, diagnostics: Iterable[dict[str, Any]] = ()) -> None:
        super().__init__(message)
        self.diagnostics = tuple(diagnostics)


class SassWarning(UserWarning):
    """What the command line shows as a warning."""


def _flags(options: dict[str, Any]) -> list[str]:
    flags = []
    for name, given in options.items():
        flag = "--" + name.replace("_", "-")
        if given is True:
            flags.append(flag)
        elif given is not None and given is not False:
            values = [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)
            if not values and name in ("kernel", "arch"):
                raise ValueError(f"{name} is empty; leave it out to select everything")
            flags += [f"{flag}={value}" for value in values]
    return flags


class Command:
    """One call, with a folder for the bytes that go in and come out."""

    def __enter__(self) -> "Command":
        self._scratch = tempfile.TemporaryDirectory(prefix="warpsmith-")
        self.folder = Path(self._scratch.name)
        return self

    def __exit__(self, *_: object) -> None:
        self._scratch.cleanup()

    def path(self, source: Source, name: str = "input") -> str:
        if isinstance(source, str) and "\n" in source:
            source = source.encode()
        if isinstance(source, str | os.PathLike):
            return os.fspath(source)
        (self.folder / name).write_bytes(source)
        return str(self.folder / name)

    def run(self, name: str, *operands: str, **options: Any) -> Reply:
        """Raises an `Error` unless the command gave its answer. A check that finds something has."""
        reply = SERVER.call([name, *_flags(options), "--", *operands])
        stdout, stderr = (text.replace(f"{self.folder}{os.sep}", "") for text in (reply.stdout, reply.stderr))
        errors = [one for one in reply.diagnostics if one["severity"] == "error"]
        if reply.status == 2 or any(one["code"] != "match-count" for one in errors):
            raise Error(stderr.rstrip(), errors)
        for one in reply.diagnostics:
            if one["severity"] == "warning":
                warnings.warn(one["message"], SassWarning, stacklevel=3)
        return Reply(reply.status, stdout, stderr, reply.diagnostics)

    def json(self, name: str, *operands: str, **options: Any) -> Any:
        return json_format.loads(self.run(name, *operands, json=True, **options).stdout)
