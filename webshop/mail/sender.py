"""Sending what is due. Any number of senders can share the outbox, and take turns."""

import logging
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from time import sleep

from sqlalchemy.exc import OperationalError

from webshop.errors import UserError
from webshop.mail.attempts import begin_attempt, next_due, note_failure, note_sent
from webshop.mail.compose import compose
from webshop.mail.failures import Refused, Unwritable, describe
from webshop.mail.outage import current_outage, note_outage
from webshop.mail.transports import NO_WAY_OUT, Deliver, has_way_out, open_transport
from webshop.mail.turn import StillMine, sending_turn
from webshop.models.database import db, now
from webshop.models.outbox import Mail, MailKind
from webshop.settings import Settings

log = logging.getLogger(__name__)

MAILS_A_CONNECTION = 20
BREAKS_IN_A_ROW = 3  # fewer may be down to the addresses
SECONDS_TO_RECORD = 600


@dataclass
class Round:
    settings: Settings
    may_go_on: Callable[[], bool] = lambda: True
    retries_too: bool = False  # those that fall due during the round
    began: datetime = field(default_factory=now)
    sent: Counter[MailKind] = field(default_factory=Counter)
    deferred: int = 0
    refused: int = 0
    breaks: int = 0

    def has_work(self) -> bool:
        waiting = self.may_go_on() and next_due(self.began) is not None
        db.session.commit()  # hold no snapshot while the other side takes its time
        return waiting


def send_due(settings: Settings) -> Round:
    """Returns when all that is due has been tried, by this sender or another."""
    if not has_way_out(settings):
        raise UserError(NO_WAY_OUT)
    this = Round(settings)
    while this.has_work():
        with sending_turn() as mine:
            if mine:
                _send_all(this, mine)
        sleep(0 if mine else 0.2)
    return this


def send_unless_busy(settings: Settings, may_go_on: Callable[[], bool]) -> None:
    """For the scheduler, which waits for no other sender and lets a troubled server rest."""
    this = Round(settings, may_go_on, retries_too=True)
    if this.has_work() and has_way_out(settings):
        with sending_turn() as mine:
            if mine and not ((outage := current_outage()) and outage.is_pausing):
                _send_all(this, mine)


def _send_all(this: Round, still_mine: StillMine) -> None:
    try:
        while this.has_work():
            with open_transport(this.settings) as deliver:
                for _ in range(MAILS_A_CONNECTION):
                    if not (this.may_go_on() and still_mine() and _send_next(this, deliver)):
                        break
            if this.retries_too:
                this.began = now()
    except OSError as error:  # smtplib's errors included
        note_outage(reason := describe(error))
        raise UserError(
            f"MAIL IS NOT BEING SENT: {reason}. It stays queued, and will be tried again."
        ) from None


def _send_next(this: Round, deliver: Deliver) -> bool:
    """Returns whether to carry on over this connection."""
    if not (attempt := begin_attempt(this.began)):
        return False
    mail, recipient = attempt
    if recipient is None:
        return True
    mail_id, participant_id, kind = mail.id, mail.trial.participant_id, MailKind(mail.kind)
    try:
        _write_and_deliver(mail, recipient, this.settings, deliver)
    except OSError as error:
        usable = _failed(this, mail, error)
    else:
        _record(mail_id, participant_id, kind)
        this.sent[kind] += 1
        this.breaks, usable = 0, True
    if this.may_go_on():
        sleep(this.settings.seconds_between_mails)  # during the turn, so it paces the whole site
    return usable


def _write_and_deliver(mail: Mail, recipient: str, settings: Settings, deliver: Deliver) -> None:
    try:
        message = compose(mail, recipient, settings)
    except Exception as error:  # one mail that cannot be written must not stop the rest
        log.exception("Mail %s could not be written", mail.id)
        raise Unwritable from error
    db.session.commit()
    deliver(message)


def _failed(this: Round, mail: Mail, error: OSError) -> bool:
    log.warning(
        "A mail to participant %s was not sent: %s", mail.trial.participant_id, describe(error)
    )
    first_failure = mail.error is None
    if note_failure(mail, error):
        this.deferred += 1
    else:
        this.refused += 1
    if isinstance(error, Refused) and error.stage == "sender":
        raise error
    if isinstance(error, Refused | Unwritable):
        return True
    this.breaks += first_failure  # addresses that are known to break it must not pause the rest
    if this.breaks >= BREAKS_IN_A_ROW:
        raise error
    return False


def _record(mail_id: int, participant_id: int, kind: MailKind) -> None:
    """It has gone. To give up on a busy or full database now would be to send it again."""
    for _ in range(SECONDS_TO_RECORD):
        with suppress(OperationalError):
            return note_sent(mail_id, participant_id, kind)
        sleep(1)
    return note_sent(mail_id, participant_id, kind)
