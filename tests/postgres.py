"""A PostgreSQL server of the tests' own, on 127.0.0.1, which they may stop and start."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

_names = itertools.count()


def programs():
    """The folder with initdb, from ODDSMITH_POSTGRES_BIN; None means no PostgreSQL tests."""
    folder = os.environ.get("ODDSMITH_POSTGRES_BIN")
    return Path(folder) if folder else None


class Postgres:
    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="oddsmith-postgres-"))
        # PostgreSQL will not run as root.
        self._user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        if self._user:
            shutil.chown(self._folder, self._user)
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self._port = probe.getsockname()[1]
        self._run(
            "initdb", "-D", "data", "-U", "oddsmith", "-A", "trust", "-E", "UTF8", "--no-sync"
        )
        self.start()
        return self

    def __exit__(self, *_):
        if (self._folder / "data" / "postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-p {self._port} -h 127.0.0.1 -k {self._folder}"
        self._run("pg_ctl", "-D", "data", "-l", "log", "-o", options, "-w", "start")

    def stop(self):
        self._run("pg_ctl", "-D", "data", "-m", "immediate", "-w", "stop")

    def new_database(self):
        name = f"test_{next(_names)}"
        self._run("createdb", "-h", "127.0.0.1", "-p", str(self._port), "-U", "oddsmith", name)
        return f"postgresql://oddsmith:not-for-the-log@127.0.0.1:{self._port}/{name}"

    def _run(self, program, *arguments):
        command = [programs() / program, *arguments]
        subprocess.run(
            command, cwd=self._folder, user=self._user, check=True, stdout=subprocess.DEVNULL
        )
