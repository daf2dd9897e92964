"""Makes a tool's call into a command, a file operation or a URL, for the `action` of the decorator."""

import os
import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .types import Action, CommandAction, FileAction, FileOperation, Shell

Arguments = Mapping[str, Any]


@dataclass(frozen=True)
class ActionMapping:
    parameters: tuple[str | None, ...]
    """Those that it reads, so that a misspelt one is found when the function is decorated."""
    build: Callable[[Arguments], Action]

    def __call__(self, arguments: Arguments) -> Action:
        return self.build(arguments)


def as_command(command: str, *, cwd: str | None = None, shell: Shell | None = None) -> ActionMapping:
    """`command` and `cwd` are the names of parameters. The first holds a command line, or a list of its words."""

    def build(arguments: Arguments) -> CommandAction:
        given = arguments[command]
        line = shlex.join(map(os.fsdecode, given)) if isinstance(given, list | tuple) else os.fsdecode(given)
        action: CommandAction = {"kind": "command", "command": line, "cwd": _folder(arguments, cwd)}
        if shell:
            action["shell"] = shell
        return action

    return ActionMapping((command, cwd), build)


def as_file(
    operation: FileOperation,
    path: str,
    *,
    content: str | None = None,
    replaces: str | None = None,
    cwd: str | None = None,
) -> ActionMapping:
    """All but `operation` are the names of parameters. For an edit, `replaces` holds the text that goes out."""

    def build(arguments: Arguments) -> FileAction:
        named, folder = os.fsdecode(arguments[path]), _folder(arguments, cwd)
        action: FileAction = {"kind": "file", "operation": operation, "path": named, "cwd": folder}
        if real := _real_path(Path(folder) / _expanded(named)):
            action["real_path"] = real
        if content and arguments[content] is not None:
            action["content"] = _text(arguments[content])
        if replaces and arguments[replaces] is not None:
            action["replaces"] = _text(arguments[replaces])
        return action

    return ActionMapping((path, content, replaces, cwd), build)


def as_url(url: str) -> ActionMapping:
    """`url` is the name of a parameter."""
    return ActionMapping((url,), lambda arguments: {"kind": "url", "url": _text(arguments[url])})


def _text(value: object) -> str:
    return value.decode(errors="backslashreplace") if isinstance(value, bytes | bytearray) else str(value)


def _expanded(path: str) -> Path:
    """`Path.expanduser` raises for a name such as `~$report.docx`, and for a user who has no home."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def _folder(arguments: Arguments, parameter: str | None) -> str:
    named = arguments[parameter] if parameter else None
    return str(_expanded(os.fsdecode(named or ".")).absolute())


def _real_path(path: Path) -> str | None:
    real = Path(os.path.realpath(path))
    if str(real) != os.path.normpath(path):
        return str(real)
    # The server knows a home folder only in its usual places.
    home = _expanded("~")
    return str("~" / real.relative_to(home)) if real.is_relative_to(home) else None
