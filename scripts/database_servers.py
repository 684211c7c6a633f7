"""Throwaway PostgreSQL and MariaDB servers on loopback, for the tests and the benchmark. Each gives its owner's url."""

import os
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import sqlalchemy as sa

# Neither server runs as root.
AS_USER = {"user": "nobody"} if os.name == "posix" and os.geteuid() == 0 else {}


class NotInstalledError(Exception):
    pass


def _program(name: str) -> str:
    folders = [os.environ["PATH"], "/usr/sbin", *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin")))]
    if found := shutil.which(name, path=os.pathsep.join(folders)):
        return found
    raise NotInstalledError(f"needs {name}")


@contextmanager
def _place(certificate: bytes) -> Iterator[tuple[Path, int]]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    with TemporaryDirectory() as folder:
        (pem := Path(folder, "tls.pem")).touch(0o600)
        pem.write_bytes(certificate)
        for path in (folder, pem) if AS_USER else ():
            shutil.chown(path, **AS_USER)
        yield Path(folder), port


@contextmanager
def _served(folder: Path, setup: list[str], serve: list[str], url: str, stop: signal.Signals) -> Iterator[str]:
    subprocess.run(setup, cwd=folder, check=True, stdout=subprocess.DEVNULL, **AS_USER)
    with (folder / "log").open("w") as log:
        server = subprocess.Popen(serve, cwd=folder, stdout=log, stderr=log, **AS_USER)
    try:
        for _ in range(600):
            try:
                sa.create_engine(url, poolclass=sa.NullPool).connect().close()
                break
            except sa.exc.OperationalError:
                time.sleep(0.05)
        else:
            raise RuntimeError(f"{serve[0]} did not start:\n{(folder / 'log').read_text()}")
        yield url
    finally:
        server.send_signal(stop)
        server.wait()


@contextmanager
def postgresql(certificate: bytes = b"") -> Iterator[str]:
    """Its own time zone is not UTC, and its dates are not ISO, as a client must allow for.

    Given a key and its certificate in one PEM text, either server offers TLS.
    """
    with _place(certificate) as (folder, port):
        (folder / "logins").write_text("host all owner 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n")
        setup = [_program("initdb"), "-D", "data", "-U", "owner", "-A", "trust", "-E", "UTF8", "--no-locale", "-N"]
        options = ["fsync=off", "timezone=Asia/Tokyo", "datestyle=German", f"hba_file={folder / 'logins'}"]
        options += ["ssl=on", f"ssl_cert_file={folder}/tls.pem", f"ssl_key_file={folder}/tls.pem"] * bool(certificate)
        serve = [_program("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", ""]
        url = f"postgresql+psycopg://owner@127.0.0.1:{port}/postgres"
        with _served(folder, setup, serve + [f"--{option}" for option in options], url, signal.SIGQUIT):
            yield url


@contextmanager
def mysql(certificate: bytes = b"") -> Iterator[str]:
    with _place(certificate) as (folder, port):
        common = ["--no-defaults", f"--datadir={folder / 'data'}", "--innodb-log-file-size=8M", "--skip-name-resolve"]
        common += [f"--tmpdir={folder}"]
        setup = [_program("mariadb-install-db"), *common, "--auth-root-authentication-method=normal", "--skip-test-db"]
        serve = [
            _program("mariadbd"),
            *common,
            "--bind-address=127.0.0.1",
            f"--port={port}",
            f"--socket={folder / 's'}",
        ]
        serve += ["--default-time-zone=+09:00", "--character-set-server=utf8mb4", "--innodb-flush-log-at-trx-commit=0"]
        serve += [f"--ssl-cert={folder}/tls.pem", f"--ssl-key={folder}/tls.pem"] * bool(certificate)
        with _served(folder, setup, serve, f"mysql+pymysql://root@127.0.0.1:{port}/mysql", signal.SIGKILL) as url:
            yield url
