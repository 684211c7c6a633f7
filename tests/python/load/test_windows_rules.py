"""Windows's file rules, simulated for Python's own calls. DuckDB and SQLite bring their own support for Windows."""

import os
import stat
from pathlib import Path

import psutil
import pytest
from company import query
from loading_dock import CDR_FEED, cdrs
from released import command

from reconciler import durable


@pytest.fixture
def windows(monkeypatch):
    """Maps a file that another program has open to whether that program lets it be renamed."""
    held, real = {}, {name: getattr(os, name) for name in ("unlink", "rename", "replace", "open")}

    def refuse_if(is_refused, path):
        if is_refused:
            raise PermissionError(13, "Access is denied", str(path))

    def is_read_only(path, dir_fd=None):
        try:
            return not os.lstat(path, dir_fd=dir_fd).st_mode & stat.S_IWUSR
        except FileNotFoundError:
            return False

    def is_locked(path):
        if Path(path).name.startswith(".filelock"):  # that library works in another way on Windows
            return False
        return held.get(Path(path)) is False or str(path) in {file.path for file in psutil.Process().open_files()}

    def unlink(path, *, dir_fd=None):
        refuse_if(is_read_only(path, dir_fd) or is_locked(path), path)
        real["unlink"](path, dir_fd=dir_fd)

    def rename(source, target):
        if os.path.lexists(target):
            raise FileExistsError(17, "Cannot create a file when that file already exists", str(target))
        refuse_if(is_locked(source), source)
        real["rename"](source, target)

    def replace(source, target):
        refuse_if(is_read_only(target) or Path(target).is_dir() or Path(target) in held, target)
        refuse_if(is_locked(source) or is_locked(target), target)
        real["replace"](source, target)

    def open_(path, flags, *more, **options):
        refuse_if(Path(path).is_dir() or (flags & os.O_RDWR and is_read_only(path)), path)
        return real["open"](path, flags, *more, **options)

    for name, call in {"unlink": unlink, "rename": rename, "replace": replace, "open": open_}.items():
        monkeypatch.setattr(os, name, call)
    monkeypatch.setattr("shutil._use_fd_functions", False)
    monkeypatch.setattr(durable, "RETRY_AFTER_S", (0,))
    return held


def test_a_log_grows_and_is_archived_while_a_bi_tool_has_the_marts_open(dock, windows, tmp_path):
    def do(*words):
        status, said = command(dock.workspace, *words)
        assert status == 0, said

    def calls():
        return query(dock.root, "select count(*) from fct_call_reconciliation")[0][0]

    dock.configure(cdrs=CDR_FEED, rates={"kind": "rate_deck", "vendor": "acme", "files": "deck*"})
    dock.put("deck.csv", "prefix,rate\n1,0.01\n")
    dock.put("cdr_april.csv", cdrs([60_000]))
    dock.put("cdr.csv", cdrs([14_400]))
    do("run")

    dock.put("cdr.csv", cdrs([14_400, 14_401]))
    windows[dock.workspace.marts] = False
    status, said = command(dock.workspace, "run")
    assert (status, calls()) == (1, 2) and "open in another program" in said and "Traceback" not in said
    windows[dock.workspace.marts] = True
    do("run")
    assert calls() == 3

    (tmp_path / "bundle").mkdir()
    do("lookup", "2125550100", "--from", "2026-03-01", "--to", "2026-03-31", "--bundle", tmp_path / "bundle")
    do("export", "--out", tmp_path / "billing")
    do("archive", "2026-03")
    do("restore", "2026-03")
    do("withdraw", 4, "--reason", "its end is wrong")
    dock.take_in()
    do("verify")
    assert dock.records() == [14_400, 60_000]
    assert len(list(dock.workspace.raw.rglob("*.parquet"))) == len(dock.ledger("select path from raw_files"))
    assert not list(dock.root.rglob(".*.old-*"))


def test_read_only_files_are_removed_and_replaced(windows, tmp_path):
    (folder := tmp_path / "folder").mkdir()
    for name in ("source", "target", ".partial"):
        (folder / name).write_text(name)
        (folder / name).chmod(0o444)
    durable.copy_whole(folder / "source", folder / "target")
    assert {file.name: file.read_text() for file in folder.iterdir()} == {"source": "source", "target": "source"}
    durable.remove_folder(folder)
    assert not folder.exists()
