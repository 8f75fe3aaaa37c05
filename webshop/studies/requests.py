"""What someone asks of the organiser: their data, no more mail, or to be erased.

The log names participants by number, and never has the address.
"""

from email.utils import parseaddr

from sqlalchemy import select

from webshop.errors import UserError
from webshop.exports.personal import as_file, personal_data
from webshop.journey.contact import stop_mail
from webshop.journey.trials import trial_of
from webshop.journey.withdraw import withdraw
from webshop.mail.addresses import normalised
from webshop.models.database import db, transaction
from webshop.models.desk import log
from webshop.models.participants import Address, Participant, Trial

GONE = (
    "No participant has that address. An address is erased once no more mail is due, and the "
    "answers can then be reached only by the household's own link, or by its number."
)


def find(who: str) -> list[Trial]:
    """By an address, or by a participant_id. The latest trial of each."""
    who, real = who.strip(), select(Participant.id).where(~Participant.simulated)
    if who.isascii() and who.isdigit() and len(who) < 10:
        people, none = real.where(Participant.id == int(who)), f"There is no participant {who}."
    elif address := normalised(parseaddr(who)[1]):
        people, none = real.join(Address).where(Address.folded == address.lower()), GONE
    else:
        raise UserError("Enter an e-mail address, or a participant's number.")
    numbers = db.session.scalars(people.order_by(Participant.id)).all()
    if not (found := [trial for number in numbers if (trial := trial_of(number))]):
        raise UserError(none)
    return found


def hand_over_data(who: str, found: list[Trial] | None = None) -> bytes:
    """The address is in it only for someone who knew it already."""
    found, by_address = found or find(who), "@" in who
    _log("downloaded the data of", found)
    people = [trial.participant for trial in found]
    return as_file([personal_data(each, whole=True, with_address=by_address) for each in people])


def stop_their_mail(found: list[Trial]) -> None:
    _log("stopped the mail of", found)
    for trial in found:
        stop_mail(trial)


def erase_them(found: list[Trial]) -> None:
    for trial in found:
        withdraw(trial)


def _log(action: str, found: list[Trial]) -> None:
    with transaction():
        for trial in found:
            log(f"{action} participant {trial.participant_id}", trial.participant.study.name)
