"""The `reconciler` command."""

import argparse
import io
import pkgutil
import sys
from difflib import get_close_matches
from importlib import import_module
from types import ModuleType

from reconciler import __version__, commands
from reconciler.errors import ExitStatus, ReconcilerError
from reconciler.workspace import keep_private


def _parser(wanted: str) -> argparse.ArgumentParser:
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    # Importing only the command asked for keeps quick commands quick.
    modules = {name: import_module(f"{commands.__name__}.{name}") for name in ([wanted] if wanted in names else names)}
    parser = argparse.ArgumentParser(
        prog="reconciler",
        usage="%(prog)s COMMAND ...",
        description=_overview(modules),
        epilog="For a command's options and an example: reconciler COMMAND --help",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=__version__, help="show the version and exit")
    subparsers = parser.add_subparsers(prog=parser.prog, metavar="COMMAND", required=True, help=argparse.SUPPRESS)
    for name, command in modules.items():
        subparser = subparsers.add_parser(name, description=command.__doc__, formatter_class=parser.formatter_class)
        command.add_arguments(subparser)
        subparser.set_defaults(main=command.main)
    if wanted not in names and not wanted.startswith("-"):
        nearest = "".join(f" Did you mean {name}?" for name in get_close_matches(wanted, names, n=1))
        parser.error(f"there is no command {wanted!r}.{nearest} To list the commands: reconciler --help")
    return parser


def _overview(modules: dict[str, ModuleType]) -> str:
    groups: dict[str, list[str]] = {group: [] for group in commands.GROUPS}
    for name, command in modules.items():
        summary = str(command.__doc__).partition("\n")[0]
        groups.setdefault(getattr(command, "GROUP", "Other"), []).append(f"  {name:<10}{summary}")
    sections = ["\n".join([f"{group}:", *lines]) for group, lines in groups.items() if lines]
    return "\n\n".join(["Checks your vendors' phone bills, call by call.", *sections])


def main(words: list[str] | None = None) -> int:
    words = sys.argv[1:] if words is None else words
    if not words:
        _parser("--help").print_help(sys.stderr)
        return ExitStatus.BAD_USAGE
    arguments = _parser(words[0]).parse_args(words)
    keep_private()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # files hold text that a terminal's encoding may lack
    try:
        return int(arguments.main(arguments))
    except ReconcilerError as error:
        print(f"reconciler: {error}", file=sys.stderr)
        return error.exit_status
    except OSError as error:
        print(f"reconciler: {error}", file=sys.stderr)
    except KeyboardInterrupt:
        print("reconciler: interrupted. The marts are unchanged. The next run continues the work.", file=sys.stderr)
    return ExitStatus.FAILED
