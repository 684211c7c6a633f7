"""Workspaces that earlier releases stored. Each archive is one as that release left it, less its scratch folder."""

import io
import os
import tarfile
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from reconciler.cli import main
from reconciler.workspace import Workspace


def format_1(folder):
    """Simulated: two days of March, closed and archived, and two of April. Each has a padded call and a phantom.

    It has a dismissal, a dispute that was sent and accepted, a reopening, a withdrawn file and two exports.
    """
    return _unpacked("format_1", folder)


def format_2(folder):
    """Simulated: the same calls, and one CDR of April for which no log came.

    A claim is dismissed, the question about that CDR is answered with a release, and a dispute is sent.
    March is closed and archived.
    """
    return _unpacked("format_2", folder)


def _unpacked(name, folder):
    with tarfile.open(Path(__file__).parent / f"builds/{name}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return Workspace(folder)


def command(workspace, name, *words):
    said = io.StringIO()
    with redirect_stderr(said), redirect_stdout(said):
        return main([name, str(workspace.root), *map(str, words)]), said.getvalue()


def zero(file):
    """Its size and modification time stay."""
    status = file.stat()
    file.chmod(0o600)
    file.write_bytes(bytes(status.st_size))
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
