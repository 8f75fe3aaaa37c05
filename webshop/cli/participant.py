"""Who counts in a study."""

import click

from webshop.cli.instance import open_instance


@click.group()
def participant() -> None:
    """List flagged participants; exclude them, or include them again."""


@participant.command("flagged")
@click.argument("study")
def flagged(study: str) -> None:
    """Print a STUDY's flagged and excluded participants."""
    from webshop.designs.procedure import FLAGS
    from webshop.studies.lifecycle import find_study
    from webshop.watch.people import first_trials

    open_instance()
    found = find_study(study)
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
