"""Adds entries to `reconciler.yml` as text, so that all that is there stays as it was written."""

import re
from collections.abc import Mapping
from contextlib import suppress
from textwrap import indent

import yaml

from reconciler.durable import replace
from reconciler.errors import UsageError
from reconciler.settings.file import read_settings, settings_in
from reconciler.workspace import Workspace


def add_entries(workspace: Workspace, entries: Mapping[str, str]) -> None:
    """`entries` is the YAML to put first under each top-level key. Nothing changes unless the result is valid."""
    path = workspace.settings_file.resolve()
    read_settings(workspace)
    text = path.read_bytes().decode(errors="surrogateescape")
    line_end = "\r\n" if "\r\n" in text else "\n"
    text = text.replace(line_end, "\n")
    for key, entry in entries.items():
        text = _with_entry(text.removesuffix("\n") + "\n" * bool(text), key, entry) if entry else text
    content = text.replace("\n", line_end).encode(errors="surrogateescape")
    settings_in(workspace, content)
    draft = path.with_name(f".{path.name}.partial")
    draft.write_bytes(content)
    draft.chmod(path.stat().st_mode)
    replace(draft, path)


def patterns_in_comments(workspace: Workspace) -> list[str]:
    """The `files` of the feeds that were added as comments, and still are. The template's have no margin."""
    text = workspace.settings_file.read_bytes().decode(errors="replace")
    with suppress(yaml.YAMLError):
        return [str(yaml.safe_load(pattern)) for pattern in re.findall(r"(?m)^ +#   files: (.+)", text)]
    return []


def _with_entry(text: str, key: str, entry: str) -> str:
    try:
        root = yaml.compose(text, yaml.SafeLoader)
    except yaml.YAMLError:
        raise UsageError("reconciler.yml is not UTF-8 text, so nothing was added. Save it as UTF-8.") from None
    name, inner = next((pair for pair in (root.value if root else []) if pair[0].value == key), (None, None))
    if any(isinstance(node, yaml.MappingNode) and node.flow_style and node.value for node in (root, inner)):
        raise UsageError(f"reconciler.yml has its {key} between braces, so nothing was added. Paste them in yourself.")
    if not name or not inner:
        return f"{text}{key}:\n{indent(entry, '  ')}"
    lines, at = text.split("\n"), name.start_mark.line
    if isinstance(inner, yaml.MappingNode) and inner.value:
        margin = " " * inner.value[0][0].start_mark.column
    else:
        margin, lines[at] = "  ", re.sub(r":\s*(\{\s*\}|null|~)", ":", lines[at], count=1)
    return "\n".join([*lines[: at + 1], indent(entry, margin).rstrip("\n"), *lines[at + 1 :]])
