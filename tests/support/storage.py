"""Looking into a site's database from outside, and a disk that can really be filled."""

import os
import subprocess
from contextlib import contextmanager, suppress

import pytest
from sqlalchemy import MetaData, select, text

from webshop.models.database import database_url, disconnect, own_connection


def outside(site):
    return own_connection(database_url(site.settings))


def execute(site, *statements):
    with outside(site) as connection:
        for statement in statements:
            connection.execute(text(statement))


def everything(site):
    """Each table's rows. It neither starts nor migrates the site."""
    with outside(site) as connection:
        tables = MetaData()
        tables.reflect(connection)
        return {
            name: sorted(map(repr, connection.execute(select(table))))
            for name, table in tables.tables.items()
        }


def stop(site):
    disconnect(site.app)
    del site.app


def kept(site):
    return sorted((site.settings.instance / "backups").glob("*"))


class Disk:
    def __init__(self, path):
        self.path = path

    def fill(self, leave=0):
        with (self.path / "filler").open("ab", buffering=0) as file:
            with suppress(OSError):
                while True:
                    file.write(bytes(4096))
            file.truncate(max(0, file.tell() - leave))

    def free(self):
        (self.path / "filler").unlink()


@contextmanager
def small_disk(path, megabytes=8):
    if not hasattr(os, "geteuid") or os.geteuid():
        pytest.skip("only root can mount a small disk to fill")
    path.mkdir(exist_ok=True)
    mount = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", path]
    if (refused := subprocess.run(mount, capture_output=True, text=True)).returncode:
        pytest.skip(f"cannot mount a small disk to fill: {refused.stderr}")
    try:
        yield Disk(path)
    finally:
        subprocess.run(["umount", "--lazy", path], check=True)
