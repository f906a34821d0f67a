"""Remember which pull requests were checked for bumps"""

import sqlalchemy as sa
from alembic import op

revision = "bumps_001"
down_revision = "core_001"


def upgrade() -> None:
    op.create_table(
        "bump_checks",
        sa.Column("repository_id", sa.BigInteger(), nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("head_sha", sa.Text(), nullable=False),
        sa.Column("changes_bounds", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["repository_id"],
            ["repositories.id"],
            name=op.f("fk_bump_checks_repository_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("repository_id", "number", name=op.f("pk_bump_checks")),
    )
