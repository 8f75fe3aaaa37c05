"""Who counts in a study, and what participants ask of its organiser."""

from typing import TYPE_CHECKING

import click

from webshop.cli.files import copy_to_new_file
from webshop.cli.instance import open_existing_instance, open_instance
from webshop.cli.progress import progress_bar

if TYPE_CHECKING:
    from webshop.models.participants import Trial


@click.group()
def participant() -> None:
    """Exclude participants, hand over their data, or erase them."""


@participant.command("flagged")
@click.argument("study")
def flagged(study: str) -> None:
    """Print a STUDY's flagged and excluded participants."""
    from webshop.designs.procedure import FLAGS
    from webshop.studies.lifecycle import find_study
    from webshop.watch.people import first_trials

    open_instance()
    found = find_study(study)
    with progress_bar():
        listed = (first_trials(found, only, limit=None) for only in ("flagged", "excluded"))
        people = {trial.participant_id: trial.participant for trials in listed for trial in trials}
    for number, each in sorted(people.items()):
        flags = ", ".join(flag for flag in FLAGS if getattr(each, flag)) or "no flags"
        click.echo(
            f"{number}: {flags}"
            + (f"; excluded ({each.why_excluded})" if each.why_excluded else "")
        )


@participant.command()
@click.argument("study")
@click.argument("number", type=int)
@click.option("--reason", required=True)
def exclude(study: str, number: int, reason: str) -> None:
    """Mark the participant with this NUMBER, its participant_id, as excluded."""
    from webshop.studies import exclusions

    open_instance()
    exclusions.exclude(study, number, reason)
    click.echo(f"Participant {number} is excluded")


@participant.command()
@click.argument("study")
@click.argument("number", type=int)
@click.option("--reason", default="", help="Needed to go against one of the design's rules.")
def include(study: str, number: int, reason: str) -> None:
    """Undo an exclusion."""
    from webshop.studies import exclusions

    open_instance()
    exclusions.include(study, number, reason)
    click.echo(f"Participant {number} is included")


@participant.command("data")
@click.argument("who")
@click.option("--out", required=True, help="A new JSON file.")
def data(who: str, out: str) -> None:
    """Write all that is kept about WHO: an e-mail address, or a participant_id."""
    from webshop.studies import requests

    open_existing_instance()
    found = requests.find(who)
    copy_to_new_file(requests.hand_over_data(who, found), out, private=True)
    click.echo(f"{out} has the data of {_listed(found)}")


@participant.command("stop-mail")
@click.argument("who")
def stop_mail(who: str) -> None:
    """Delete the address of WHO, and send no more mail. The answers stay."""
    from webshop.studies import requests

    open_existing_instance()
    with progress_bar():
        requests.stop_their_mail(found := requests.find(who))
    click.echo(f"No more mail goes to {_listed(found)}")


@participant.command()
@click.argument("who")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def erase(who: str, yes: bool) -> None:
    """Erase WHO for good, with all answers: an e-mail address, or a participant_id."""
    from webshop.models.database import db
    from webshop.studies import requests

    open_existing_instance()
    listed = _listed(found := requests.find(who))
    db.session.commit()  # hold nothing while waiting for the answer
    if not yes:
        click.confirm(f"Erase {listed}? This cannot be undone", abort=True)
    with progress_bar():
        requests.erase_them(found)
    click.echo(f"Erased {listed}. Delete them from your own exports too.")


def _listed(found: "list[Trial]") -> str:
    return ", ".join(f"participant {t.participant_id} of {t.participant.study.name}" for t in found)
