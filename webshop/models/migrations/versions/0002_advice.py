"""Homes, languages, later rounds, dated plans, barriers and organisers."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("study", sa.Column("organiser_json", sa.String()))
    op.create_table(
        "logo",
        sa.Column("study_id", sa.Integer(), nullable=False),
        sa.Column("media_type", sa.String(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["study_id"], ["study.id"], name=op.f("fk_logo_study_id")),
        sa.PrimaryKeyConstraint("study_id", name=op.f("pk_logo")),
    )
    op.add_column(
        "participant", sa.Column("language", sa.String(), nullable=False, server_default="en")
    )
    op.add_column("participant", sa.Column("code", sa.String()))
    op.create_index(op.f("ix_participant_code"), "participant", ["code"], unique=True)
    op.add_column("trial", sa.Column("home_json", sa.String()))
    op.add_column("trial", sa.Column("carried_out", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("trial", sa.Column("lists", sa.JSON(), nullable=False, server_default="{}"))
    op.add_column(
        "answer", sa.Column("unsure", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column("choice", sa.Column("planned_for", sa.Date()))
    op.add_column("choice", sa.Column("ticked_off_at", sa.DateTime()))
    op.add_column("report", sa.Column("barrier", sa.String()))
