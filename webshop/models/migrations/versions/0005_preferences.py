"""Learnt models, what households say about measures, and facts about short lists."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_index("ix_participant_number", "participant", ["number"])
    op.create_table(
        "space_version",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("origin", sa.String(), nullable=False),
        sa.Column("content", sa.String(), nullable=False),
    )
    op.create_table(
        "people_version",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("study_id", sa.Integer(), sa.ForeignKey("study.id"), nullable=False, index=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("simulated", sa.Boolean(), nullable=False),
        sa.Column("evidence", sa.String(), nullable=False),
        sa.Column("content", sa.String(), nullable=False),
        sqlite_autoincrement=True,
    )
    op.add_column("trial", sa.Column("people_id", sa.Integer()))
    op.add_column("study", sa.Column("space_id", sa.Integer()))
    op.add_column("trial", sa.Column("space_id", sa.Integer()))
    op.add_column("study", sa.Column("preview_arm", sa.String()))
    op.add_column("trial", sa.Column("also_done", sa.String()))
    op.add_column("trial", sa.Column("list_json", sa.String()))
    op.create_table(
        "judgement",
        sa.Column("trial_id", sa.Integer(), sa.ForeignKey("trial.id"), primary_key=True),
        sa.Column("asked", sa.String(), primary_key=True),
        sa.Column("page", sa.Integer(), primary_key=True),
        sa.Column("subject", sa.String(), primary_key=True),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("value", sa.Integer()),
        sa.Column("opened", sa.Boolean()),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("shown_at", sa.DateTime()),
    )
