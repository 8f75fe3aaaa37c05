"""Retries apart from due dates, erased addresses, withdrawals, and numbers that are not reused."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("mail", sa.Column("retry_at", sa.DateTime()))
    op.add_column(
        "mail", sa.Column("held_up", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column("mail", sa.Column("streak", sa.Integer(), nullable=False, server_default="0"))
    op.drop_index("ix_mail_due_at", "mail")
    op.create_index("ix_mail_kind_due_at", "mail", ["kind", "due_at"])
    op.create_index("ix_mail_follow_up_id", "mail", ["follow_up_id"])
    op.add_column("participant", sa.Column("address_erased_at", sa.DateTime()))
    op.add_column("study", sa.Column("withdrawn", sa.JSON(), nullable=False, server_default="{}"))
    op.create_table(
        "address_use",
        sa.Column("fingerprint", sa.String(), primary_key=True),
        sa.Column("day", sa.Date(), primary_key=True),
        sa.Column("times", sa.Integer(), nullable=False),
    )
    op.create_table(
        "wish",
        sa.Column("participant_id", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("whose", sa.String(), nullable=False),
    )
    if op.get_bind().dialect.name == "sqlite":
        for table in ("participant", "trial", "mail"):
            options = {"sqlite_autoincrement": True}
            with op.batch_alter_table(table, recreate="always", table_kwargs=options):
                pass
