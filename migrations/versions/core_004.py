"""Record which jobs serve a command, what the last sweep saw, and when the quota is low."""

import sqlalchemy as sa
from alembic import op

revision = "core_004"
down_revision = "core_003"


def upgrade() -> None:
    op.add_column(
        "jobs", sa.Column("is_command", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column("repositories", sa.Column("fingerprint", sa.Text(), nullable=True))
    op.add_column("registries", sa.Column("moved_at", sa.DateTime(timezone=True), nullable=True))
    op.add_column("paces", sa.Column("slowed_until", sa.DateTime(timezone=True), nullable=True))
