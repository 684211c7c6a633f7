"""A small company whose files are awkward to quote from, built once."""

import bz2
import gzip
import io
import json
import shutil
import zipfile

import openpyxl
import pytest
import yaml
from filelock import FileLock
from loading_dock import dock  # noqa: F401

from reconciler.cli import main

# +12125550100 is the number of interest. Every other subscriber's call has 555099 in it.
FEEDS = {
    "switch": {"kind": "call_log", "vendor": "acme", "files": "switch_*", "every": "24h", "active_from": "2026-03-01"},
    "proxy": {
        "kind": "call_log",
        "vendor": "zenith",
        "files": "acc_*",
        "format": "kamailio_acc",
        "active_from": "2026-03-01",
        "active_until": "2026-03-01",
        "every": "24h",
    },
    "acme": {"kind": "vendor_cdr", "vendor": "acme", "files": "acme_*"},
    "zenith": {"kind": "vendor_cdr", "vendor": "zenith", "files": "zenith_*", "format": "jsonl"},
    "rates": {"kind": "rate_deck", "vendor": "acme", "files": "rates*"},
    "numbers": {"kind": "inventory", "files": "numbers*"},
}
LOG = "call_id,caller,callee,initiated_at,duration_seconds,direction,account,note\n"
CDR = "record_id,call_id,caller,callee,connected_at,billed_seconds,charge\n"
ACC = "method,callid,sip_code,time,src_user,dst_user\n"


def _zipped(**members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in members.items():
            archive.writestr(f"{name}.csv", text)
    return packed.getvalue()


def _workbook(text):
    book, packed = openpyxl.Workbook(), io.BytesIO()
    for line in text.splitlines():
        book.active.append(line.split(","))
    book.save(packed)
    return packed.getvalue()


def _files():
    first_day = LOG + (
        "x1,2125550990,4155550991,2026-03-01 00:00:00,60,outbound,other,\n"
        "c1,(212) 555-0100,4155550111,2026-03-01 10:00:00,60,outbound,desk,Zoë\n"
        "c2,=cmd|calc,2125550100,2026-03-01 11:00:00,30,inbound,desk,\n"
        "c3,101,4155550112,2026-03-01 12:00:00,60,outbound,desk,\n"
        "c4,2125550100,2125550100,2026-03-01 23:59:59,5,outbound,desk,\n"
    )
    second_day = LOG + (
        'c5, "2125550100", "4155550113", "2026-03-02 10:00:00", 60, outbound, desk,\n'
        'x2, "2125550990", "4155550992", "2026-03-02 11:00:00", 60, outbound, other,\n'
        'c9, "2125550177", "4155550113", "soon", 60, outbound, desk,\n'
    )
    fourth_day = LOG + "c6,2125550100,4155550114,2026-03-04 10:00:00,0,outbound,desk,\n"
    events = ACC + (
        "INVITE,k1,200,2026-03-01 13:00:00,2125550100,4155550115\n"
        "INVITE,k10,200,2026-03-01 13:00:10,2125550990,4155550993\n"
        "BYE,k1,200,2026-03-01 13:01:00,2125550100,4155550115\n"
        "BYE,k10,200,2026-03-01 13:02:00,2125550990,4155550993\n"
        "INVITE,k2,200,2026-03-01 14:00:00,2125550100,4155550116\n"
    )
    page = [
        {"record_id": "z1", "caller": "2125550990", "callee": "4155550993", "connected_at": "2026-03-01 13:00:10"},
        {"record_id": "z2", "caller": "2125550100", "callee": "4155550115", "connected_at": "2026-03-01 13:00:00"},
    ]
    return {
        "switch_1.csv": first_day.replace("\n", "\r\n").encode("utf-16"),
        "switch_2.csv.gz": gzip.compress(second_day.encode()),
        "switch_4.csv.bz2": bz2.compress(fourth_day.encode()),
        "acc_1.csv": events.encode(),
        "acc_2.csv": (ACC + "BYE,k2,200,2026-03-01 14:05:00,4155550116,2125550100\n").encode(),
        "acme_1.zip": _zipped(
            a=CDR + "a1,x1,2125550990,4155550991,2026-03-01 00:00:01,60,0.01\n",
            b=CDR
            + "a2,c1,2125550100,4155550111,2026-03-01 10:00:01,60,0.01\n"
            + "a3,c3,2125550100,4155550112,2026-03-01 12:00:01,60,0.01\n"
            + "a4,,2125550100,4155550111,2026-03-01 10:00:01,60,0.01\n",
        ),
        "acme_2.xlsx": _workbook(
            CDR
            + "a5,x2,2125550990,4155550992,2026-03-02 11:00:01,60,0.01\n"
            + "a6,c5,2125550122,4155550113,2026-03-02 10:00:01,60,0.01\n"
            + "a7,,2125550100,4155550117,2026-03-02 15:00:00,60,0.01\n"
            + "a8,,2125550100,4155550117,2026-03-02 15:00:00,60,-0.01\n"
        ),
        "zenith_1.json": json.dumps({"calls": [each | {"billed_seconds": 60} for each in page]}).encode(),
        "rates.csv": b"prefix,rate\n1,0.01\n",
        "numbers.csv": b"number,vendor,account,held_from,held_until\n"
        b"2125550100,acme,first,2026-01-01,2026-03-01\n2125550100,acme,second,2026-03-02,2026-03-03\n",
    }


@pytest.fixture(scope="session")
def built(common):
    folder = common / "evidence"
    with FileLock(common / "evidence.lock"):
        if not folder.exists():
            assert main(["init", str(folder)]) == 0
            terms = {"increments": "6/6", "decimals": 4, "rounding": "up"}
            settings = {"vendors": {"acme": terms, "zenith": dict(terms)}, "feeds": FEEDS}
            (folder / "reconciler.yml").write_text(yaml.safe_dump(settings, sort_keys=False))
            for name, content in _files().items():
                (folder / "inbox" / name).write_bytes(content)
            assert main(["run", str(folder)]) == 3  # one row is refused
    return folder


@pytest.fixture
def office(built, tmp_path):
    """A copy to change. Its marts read the calls of the workspace that was built."""
    return shutil.copytree(built, tmp_path / "office", ignore=shutil.ignore_patterns("scratch"))


@pytest.fixture
def look(capsys):
    def look(folder, number, first="2026-03-01", last="2026-03-04", *words):
        capsys.readouterr()
        words = [folder, number, "--from", first, "--to", last, "--format", "json", *words]
        assert main(["lookup", *map(str, words)]) == 0
        return json.loads(capsys.readouterr().out)

    return look
