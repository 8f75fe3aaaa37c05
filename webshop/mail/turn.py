"""One sender at a time, across all processes and machines.

The lock ends with its process and asks no clock, so neither a slow server nor a change of time
can hand one mail to two senders.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from filelock import FileLock, Timeout
from sqlalchemy import func, select, true

from webshop.models.database import db

SENDER_LOCK = 0x6D61696C
# The lock of a machine that has vanished is then released in about two minutes.
SESSION = {
    "tcp_keepalives_idle": "60",
    "tcp_keepalives_interval": "10",
    "idle_in_transaction_session_timeout": "0",
}
_ALIVE = select(true())
StillMine = Callable[[], bool]


def sending_turn() -> AbstractContextManager[StillMine | None]:
    """None while another sender is at work."""
    return _file_lock() if db.engine.name == "sqlite" else _advisory_lock()


@contextmanager
def _file_lock() -> Iterator[StillMine | None]:
    lock = FileLock(f"{db.engine.url.database}-sender.lock")
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        yield None
    else:
        with held:
            yield lambda: True


@contextmanager
def _advisory_lock() -> Iterator[StillMine | None]:
    with db.engine.connect() as connection:
        for name, value in SESSION.items():
            connection.execute(select(func.set_config(name, value, True)))
        take = select(func.pg_try_advisory_xact_lock(SENDER_LOCK))
        # Asking again raises if the connection, and with it the lock, has been lost.
        yield (lambda: bool(connection.scalar(_ALIVE))) if connection.scalar(take) else None
