"""A study's links, preview, ethics pack and progress: more commands of `wattnext study`."""

from pathlib import Path

import click

from webshop.cli.files import write_file
from webshop.cli.instance import open_instance
from webshop.cli.progress import progress_bar
from webshop.cli.reading import FILE
from webshop.cli.study import study

__all__ = ["study"]

OUT = click.Path(dir_okay=False, path_type=Path)


@study.command()
@click.argument("name")
@click.option(
    "--make", type=int, help="First make numbered personal links, up to this many in all."
)
@click.option(
    "--list", "listed", type=FILE, help="First add the codes, and any arms, in this file."
)
@click.option("--clear", is_flag=True, help="First empty the list.")
@click.option("--out", type=OUT, help="Write each listed person's link to this CSV file.")
@click.option("--qr", type=OUT, help="Write the study's link as a QR code to this PNG file.")
def links(
    name: str, make: int | None, listed: Path | None, clear: bool, out: Path | None, qr: Path | None
) -> None:
    """Print the links that bring people to a study."""
    from webshop.exports.csv_files import csv_text
    from webshop.settings import Settings
    from webshop.studies import invitations
    from webshop.studies.lifecycle import find_study
    from webshop.tables import read_table

    open_instance()
    found, settings = find_study(name), Settings.from_environment()
    table = read_table(listed) if listed else None
    with progress_bar():
        if clear:
            invitations.clear_list(name)
        if table:
            invitations.upload_list(name, table)
        if make is not None:
            invitations.make_links(name, make)
    shared = invitations.shared_links(found, settings)
    for link in shared:
        click.echo(f"{link.label}: {link.url}")
        if qr:
            path = qr.with_stem(f"{qr.stem}-{link.label}") if shared[1:] else qr
            write_file(path, invitations.qr_code(link.url, "png"))
    if follow_up := invitations.follow_up_link(found, settings):
        click.echo(f"Follow-up by id: {follow_up}")
    if found.design.has_ids:
        click.echo(f"On the list: {invitations.count_invitations(found):,}")
    if out:
        with progress_bar():
            write_file(out, csv_text(invitations.personal_links(found, settings)).encode())


@study.command()
@click.argument("name")
@click.option("--arm", help="Default: as the study assigns.")
def preview(name: str, arm: str | None) -> None:
    """Print a link to a preview, which counts nowhere and lasts a day."""
    from webshop.mail.links import site_link
    from webshop.settings import Settings
    from webshop.studies.previews import start_preview

    open_instance()
    hidden = start_preview(name, arm)
    click.echo(site_link(Settings.from_environment(), "landing.study", name=hidden.name))


@study.command()
@click.argument("name")
@click.option("--out", type=OUT, required=True, help="An HTML file.")
def ethics(name: str, out: Path) -> None:
    """Write the pack for the ethics board."""
    from webshop.ethics import ethics_pack
    from webshop.settings import Settings
    from webshop.studies.lifecycle import find_study

    open_instance()
    with progress_bar():
        write_file(out, ethics_pack(find_study(name), Settings.from_environment()).encode())
    click.echo(f"Wrote {out}")


@study.command()
@click.argument("name")
def status(name: str) -> None:
    """Print how many got how far in each arm, and the state of the mail."""
    from webshop.studies.lifecycle import find_study
    from webshop.watch.flow import STAGES, flow
    from webshop.watch.outbox import mail_states

    open_instance()
    found = find_study(name)
    with progress_bar():
        counts = flow(found)
    click.echo(
        f"{name}: {found.state}, {counts.consented:,} consented, {counts.finished:,} finished"
    )
    for arm in found.design.arms:
        stages = (
            f"{counts.by_arm[arm.name][stage]:,} {stage.replace('_', ' ')}" for stage in STAGES
        )
        click.echo(f"Arm {arm.name}: {', '.join(stages)}")
    if found.withdrawn:
        click.echo(f"Withdrew and were erased, and not counted above: {found.withdrawals}")
    for step in found.design.steps:
        click.echo(f"Stopped at {step.name}: {counts.stopped_at[step.name]:,}")
    for kind, states in ({} if found.simulated else mail_states(found)).items():
        click.echo(f"Mail, {kind}: {', '.join(f'{n:,} {state}' for state, n in states.items())}")
