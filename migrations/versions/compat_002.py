"""Store which lines are dormant or have only a tag, and how findings rank."""

import sqlalchemy as sa
from alembic import op

revision = "compat_002"
down_revision = "compat_001"


def upgrade() -> None:
    op.add_column("lines", sa.Column("tag", sa.Text(), nullable=True))
    op.add_column(
        "lines", sa.Column("dormant", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column("findings", sa.Column("score", sa.Double(), nullable=True))
    op.create_index(op.f("ix_findings_score"), "findings", ["score"], unique=False)
