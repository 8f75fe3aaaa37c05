"""All that is kept about one participant, as a file for that person."""

import json

from sqlalchemy import select

from webshop.designs.procedure import FLAGS
from webshop.exports.cases import cases_of
from webshop.exports.columns import Table
from webshop.exports.participants import trial_tables
from webshop.exports.records import long_tables
from webshop.exports.stream import cells
from webshop.models.database import db, snapshot
from webshop.models.outbox import Mail
from webshop.models.participants import Address, Participant, Trial

# These would give away the arm, or that someone else has used the address.
FOR_THE_ORGANISER = (
    *("arm", "arm_number", "arm_order", "list_diversity", "list_obscurity", "mean_rank"),
    *("like_baseline", "diversity_level", "people_source", "people_version"),
    *("excluded", "exclusion_reason", *FLAGS),
)
LEFT_OUT = "Left out here: which version you saw, and checks on the answers. Ask the organiser."


def personal_data(
    participant: Participant, *, whole: bool, with_address: bool
) -> dict[str, object]:
    snapshot()
    design, cases = participant.study.design, list(cases_of([participant.id]))
    visits = trial_tables(design, [case.catalogue.homes for case in cases])[1]
    data: dict[str, object] = {
        "study": participant.study.name,
        "organiser": participant.study.organiser.name,
        "contact": participant.study.organiser.contact,
        "email": _address(participant, with_address),
        **({} if whole else {"note": LEFT_OUT}),
        # Whether mail went says how much that mailbox has had, which is for its owner to know.
        **({"mail": _mail(participant)} if whole or with_address else {}),
    }
    meanings, mentioned = {}, set()
    for table in (Table("visits", visits.case_columns), *long_tables(design)):
        shown = {c.name: c for c in table.columns if whole or not _is_held_back(c.name)}
        rows = [
            {
                column.name: value
                for column, value in zip(table.columns, cells(row), strict=True)
                if column.name in shown and value not in (None, "")
            }
            for case in cases
            for row in table.rows(case)
        ]
        data[table.name] = rows
        mentioned |= {row.get("measure_id") for row in rows}
        used = {name for row in rows for name in row}
        meanings[table.name] = {
            name: ". ".join(filter(None, (column.description, column.coding)))
            for name, column in shown.items()
            if name in used
        }
    data["measures"] = {
        measure.id: {"title": measure.title, "question": measure.question}
        for case in cases
        for measure in case.trial.catalogue.measures
        if measure.id in mentioned
    }
    return data | {"meanings": meanings}


def as_file(data: object) -> bytes:
    return json.dumps(data, indent=2, ensure_ascii=False).encode()


def _is_held_back(column: str) -> bool:
    return column in FOR_THE_ORGANISER or column.startswith("factor_")


def _address(participant: Participant, in_full: bool) -> str | None:
    address = db.session.get(Address, participant.id)
    if address and not in_full:
        return "Kept. It shows only if asked for by that address, or by the link in a mail's foot."
    return address.email if address else None


def _mail(participant: Participant) -> list[dict[str, object]]:
    names = ("kind", "sent_at", "due_at")
    own = select(*(getattr(Mail, name) for name in names)).join(Trial).order_by(Mail.id)
    rows = db.session.execute(own.where(Trial.participant_id == participant.id))
    return [dict(zip(names, cells(row), strict=True)) for row in rows]
