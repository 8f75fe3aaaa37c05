"""A study's list of participants, and the links that bring people to it."""

from io import BytesIO
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import urlencode

from sqlalchemy import delete, func, insert, select

from webshop.designs.schema import Design
from webshop.errors import UserError, with_faults
from webshop.journey.entry import ID, link_key
from webshop.mail.links import site_link
from webshop.models.database import db, transaction
from webshop.models.desk import log
from webshop.models.participants import Invitation, Participant, new_token
from webshop.models.studies import Study
from webshop.settings import Settings
from webshop.studies.lifecycle import locked
from webshop.tables import Table, key

MOST_INVITATIONS = 100_000
CODE_COLUMNS = ("code", "participant_code", "participant", "participant_id", "id", "prolific_pid")
ARM_COLUMNS = ("arm", "condition", "group")


class Link(NamedTuple):
    label: str
    url: str


def shared_links(study: Study, settings: Settings) -> list[Link]:
    """Those that many people get. A panel's end in a place for the id."""
    recruiting = study.design.recruiting
    if recruiting.via == "personal":
        return []
    keys: dict[str, dict[str, str]] = {"Everyone": {}}
    if study.design.assignment.method == "link":
        keys = {a.name: {"k": link_key(study, f"arm {a.name}")} for a in study.design.arms}
    start = site_link(settings, "landing.study", name=study.name)
    return [Link(label, _with_id(start, query, study.design)) for label, query in keys.items()]


def qr_code(url: str, kind: str) -> bytes:
    import segno

    image = BytesIO()
    segno.make_qr(url, error="m").save(
        image, kind, scale=20, light="white", **({"omitsize": True} if kind == "svg" else {})
    )
    return image.getvalue()


def follow_up_link(study: Study, settings: Settings) -> str | None:
    """With personal links, each has their own."""
    design = study.design
    shared = design.has_ids and design.arms and design.recruiting.via != "personal"
    return _with_id(_follow_up_url(study, settings), {}, design) if shared else None


def _follow_up_url(study: Study, settings: Settings) -> str:
    return site_link(settings, "follow_up.by_id", name=study.name, key=link_key(study, "follow-up"))


def _with_id(url: str, query: dict[str, str], design: Design) -> str:
    name = design.recruiting.id_parameter
    parts = [urlencode(query)] if query else []
    if design.recruiting.via == "panel":
        parts.append(f"{name}={{{{%{name}%}}}}" if name == "PROLIFIC_PID" else f"{name}=[ID]")
    return f"{url}?{'&'.join(parts)}" if parts else url


def personal_links(study: Study, settings: Settings) -> list[list[object]]:
    """A header, and a row for each on the list. A link's arm is here, and never in the link."""
    start, recruiting = (
        site_link(settings, "landing.study", name=study.name),
        study.design.recruiting,
    )
    came = set(db.session.scalars(select(Participant.external_id).filter_by(study_id=study.id)))
    rows: list[list[object]] = [["code", "arm", "link", "follow_up_link", "started"]]
    again = _follow_up_url(study, settings)
    listed = select(Invitation).filter_by(study_id=study.id).order_by(Invitation.position)
    for each in db.session.scalars(listed):
        query = (
            {"p": each.token}
            if recruiting.via == "personal"
            else {recruiting.id_parameter: each.code}
        )
        links = [f"{url}?{urlencode(query)}" for url in (start, again)]
        rows.append([each.code, each.arm, *links, each.code in came])
    with transaction():
        log("downloaded the personal links", study.name)
    return rows


def count_invitations(study: Study) -> int:
    return db.session.scalars(select(func.count()).where(Invitation.study_id == study.id)).one()


def make_links(name: str, count: int) -> None:
    """Until the list has that many, so that asking twice makes no more."""
    with transaction():
        study = locked(name)
        design = study.design
        if design.recruiting.via != "personal" or design.assignment.method == "list":
            raise UserError(
                "Numbered links are for a design with personal links and no list of arms."
            )
        if not 1 <= count <= MOST_INVITATIONS:
            raise UserError(f"Make from 1 to {MOST_INVITATIONS:,} links.")
        taken = _listed(study)
        codes = [code for n in range(1, count + 1) if (code := f"P{n:04}").casefold() not in taken]
        _add(study, dict.fromkeys(codes[: max(count - len(taken), 0)]))


def upload_list(name: str, table: Table) -> int:
    """Adds the codes that are new, and returns how many. A code's arm never changes."""
    with transaction():
        study = locked(name)
        if not (
            study.design.recruiting.via == "personal" or study.design.assignment.method == "list"
        ):
            raise UserError("This design uses neither personal links nor a list of arms.")
        fresh = _read(table, study.design, _listed(study))
        _add(study, fresh)
    return len(fresh)


def clear_list(name: str) -> None:
    with transaction():
        study = locked(name)
        if study.enrolled and not study.simulated:
            raise UserError("People have started, so the list can only grow.")
        db.session.execute(delete(Invitation).where(Invitation.study_id == study.id))
        log("cleared the list of participants", name)


def _listed(study: Study) -> dict[str, str | None]:
    listed = select(Invitation.folded, Invitation.arm).where(Invitation.study_id == study.id)
    return dict(db.session.execute(listed).all())


def _add(study: Study, arms: dict[str, str | None]) -> None:
    before = count_invitations(study)
    if before + len(arms) > MOST_INVITATIONS:
        raise UserError(f"A study's list holds at most {MOST_INVITATIONS:,} people.")
    rows = [
        {"study_id": study.id, "folded": code.casefold(), "code": code, "arm": arm}
        | {"position": position, "token": new_token()}
        for position, (code, arm) in enumerate(arms.items(), before)
    ]
    if rows:
        db.session.execute(insert(Invitation), rows)
        log(f"added {len(rows):,} to the list of participants", study.name)


def _read(table: Table, design: Design, known: dict[str, str | None]) -> dict[str, str | None]:
    codes, arms = table.find(*CODE_COLUMNS), table.find(*ARM_COLUMNS)
    needs_arms = design.assignment.method == "list"
    if codes is None or (needs_arms and arms is None):
        wanted = "the columns 'code' and 'arm'" if needs_arms else "a column 'code'"
        raise UserError(
            f"{table.name} needs {wanted}. "
            f"Row {table.header_row} has: {', '.join(table.header[:10])}."
        )
    if arms is not None and not needs_arms:
        raise UserError(f"{table.name} gives arms, but this design does not assign by a list.")
    names = {key(arm.name): arm.name for arm in design.arms} | {a.name: a.name for a in design.arms}
    fresh, seen, faults = {}, set(), []
    for index in range(len(table.cells)):
        row = table.row(index)
        code, arm = normalize("NFC", row[codes]), None
        if arms is not None and not (arm := names.get(row[arms]) or names.get(key(row[arms]))):
            choices = ", ".join(each.name for each in design.arms)
            faults.append(f"{table.place(index, arms)}: '{row[arms]}' is none of {choices}")
        elif not ID.fullmatch(code):
            faults.append(
                f"{table.place(index, codes)}: '{code}' is no code. "
                "Use letters and digits, and no e-mail address"
            )
        elif code.casefold() in seen:
            faults.append(f"{table.place(index, codes)}: '{code}' is there twice")
        elif known.get(code.casefold(), arm) != arm:
            faults.append(f"{table.place(index, codes)}: '{code}' already has another arm")
        elif code.casefold() not in known:
            fresh[code] = arm
        seen.add(code.casefold())
    if faults:
        raise UserError(with_faults("Nothing was added.", faults))
    return fresh
