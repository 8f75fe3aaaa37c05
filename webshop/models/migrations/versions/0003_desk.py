"""Accounts, the log and jobs; ids, flags and exclusions; answers to single questions."""

from datetime import timedelta

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

FLAGS = ("speeder", "straight_liner", "failed_check", "repeated_address", "screened_out")


def upgrade() -> None:
    _desk_tables()
    op.add_column("study", sa.Column("paused_at", sa.DateTime()))
    op.add_column("study", sa.Column("arrived", sa.Integer(), nullable=False, server_default="0"))
    op.execute("UPDATE study SET arrived = enrolled")
    op.add_column("study", sa.Column("simulating_until", sa.DateTime()))
    op.add_column("study", sa.Column("preview_of", sa.String()))
    op.add_column("study", sa.Column("simulation_json", sa.String()))
    op.add_column("study", sa.Column("turns", sa.JSON(), nullable=False, server_default="{}"))
    op.add_column("participant", sa.Column("external_id", sa.String()))
    op.add_column("participant", sa.Column("arms", sa.JSON(), nullable=False, server_default="[]"))
    for flag in FLAGS:
        op.add_column(
            "participant", sa.Column(flag, sa.Boolean(), nullable=False, server_default=sa.false())
        )
    op.add_column("participant", sa.Column("excluded", sa.Boolean()))
    op.add_column("participant", sa.Column("exclusion_reason", sa.String()))
    names = ["study_id", "external_id"]
    op.create_index("ix_participant_study_id_external_id", "participant", names, unique=True)
    op.add_column("address", sa.Column("folded", sa.String(), nullable=False, server_default=""))
    op.execute("UPDATE address SET folded = lower(email)")
    op.create_index(op.f("ix_address_folded"), "address", ["folded"])
    op.add_column(
        "follow_up", sa.Column("blind", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.create_table(
        "field_answer",
        sa.Column("trial_id", sa.Integer(), sa.ForeignKey("trial.id"), primary_key=True),
        sa.Column("name", sa.String(), primary_key=True),
        sa.Column("value", sa.String(), nullable=False),
    )
    op.create_table(
        "invitation",
        sa.Column("study_id", sa.Integer(), sa.ForeignKey("study.id"), primary_key=True),
        sa.Column("folded", sa.String(), primary_key=True),
        sa.Column("code", sa.String(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("arm", sa.String()),
        sa.Column("token", sa.String(), nullable=False, unique=True),
    )
    flow = ["participant_id", "round", "position", "arm", "steps_done", "finished_at"]
    op.create_index("ix_trial_flow", "trial", flow)
    _flag_earlier_participants()


def _desk_tables() -> None:
    op.create_table(
        "account",
        sa.Column("name", sa.String(), primary_key=True),
        sa.Column("password_hash", sa.String()),
        sa.Column("created_at", sa.DateTime(), nullable=False),
    )
    op.create_table(
        "ticket",
        sa.Column("secret_hash", sa.String(), primary_key=True),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("account_name", sa.String(), sa.ForeignKey("account.name")),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
    )
    op.create_table(
        "login_attempt",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("name_hash", sa.String(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
    )
    op.create_table(
        "log_entry",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("actor", sa.String(), nullable=False),
        sa.Column("study_name", sa.String()),
        sa.Column("action", sa.String(), nullable=False),
    )
    op.create_table(
        "job",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("task_json", sa.String(), nullable=False),
        sa.Column("actor", sa.String(), nullable=False),
        sa.Column("started_at", sa.DateTime(), nullable=False),
        sa.Column("alive_at", sa.DateTime(), nullable=False),
        sa.Column("done", sa.Integer(), nullable=False),
        sa.Column("total", sa.Integer(), nullable=False),
        sa.Column("outcome", sa.String()),
        sa.Column("failed", sa.Boolean(), nullable=False),
    )


def _flag_earlier_participants() -> None:
    """As the journey now does. Straight-lining is judged over all of a trial's statements."""
    op.execute(
        """UPDATE participant SET straight_liner = TRUE WHERE id IN (
            SELECT participant_id FROM trial JOIN response ON trial_id = trial.id
            GROUP BY trial.id, participant_id HAVING count(*) >= 6 AND min(value) = max(value))"""
    )
    op.execute(
        """UPDATE participant SET repeated_address = TRUE
        WHERE id IN (SELECT participant_id FROM address) AND id NOT IN (
            SELECT min(id) FROM participant JOIN address ON participant_id = id
            GROUP BY study_id, folded)"""
    )
    finished = sa.text(
        """SELECT participant.id, consented_at, finished_at FROM participant
        JOIN trial ON participant_id = participant.id WHERE finished_at IS NOT NULL AND round = 1"""
    ).columns(consented_at=sa.DateTime(), finished_at=sa.DateTime())
    connection = op.get_bind()
    rows = connection.execute(finished)
    if fast := [{"id": id} for id, began, ended in rows if ended - began < timedelta(seconds=45)]:
        connection.execute(sa.text("UPDATE participant SET speeder = TRUE WHERE id = :id"), fast)
