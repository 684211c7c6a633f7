"""Parses YAML so that values mean what was typed: `NO` is Norway, `011` keeps its zero and `0.1` is exact."""

import re
from collections.abc import Hashable
from typing import Any, ClassVar

import yaml

from reconciler.errors import UsageError

_TAG = "tag:yaml.org,2002:"


class _Loader(yaml.SafeLoader):
    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        None: [
            (_TAG + "null", re.compile(r"(~|null|)$")),
            (_TAG + "bool", re.compile(r"(true|false)$")),
            (_TAG + "int", re.compile(r"(0|-?[1-9][0-9]{0,17})$")),
            (_TAG + "merge", re.compile(r"<<$")),
        ]
    }

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        lines: dict[Hashable, int] = {}
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.tag != _TAG + "merge":
                key.tag = _TAG + "str"
                if key.value in lines:
                    problem = f"{key.value} is given twice, first on line {lines[key.value]}"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                lines[key.value] = key.start_mark.line + 1
        return node


def parse_yaml(content: bytes, name: str) -> object:
    """Errors give the line's number but never its text, which could hold a password."""
    try:
        return yaml.load(content, _Loader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        where = f"{name}, line {mark.line + 1}" if mark else name
        message = f"{where}: {error.problem}"
        if error.context and error.context_mark:
            message += f" ({error.context} from line {error.context_mark.line + 1})"
        if "'\\t'" in message:
            message += ". Indent with spaces, not tabs"
        elif "alias" in message or "cannot start any token" in message:
            message += ". Put quotes around a value that starts with *, % or @"
        raise UsageError(message) from None
    except yaml.YAMLError:
        raise UsageError(f"{name} is not UTF-8 text. Save it as UTF-8.") from None
