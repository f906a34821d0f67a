"""Give a backport's options, and the states that other columns implied, columns of their own"""

import sqlalchemy as sa
from alembic import op

revision = "backport_003"
down_revision = "backport_002"


def upgrade() -> None:
    for name in ("is_listed", "is_publishing", "has_new_conflict"):
        op.add_column(
            "backports", sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())
        )
    op.add_column("backports", sa.Column("options", sa.JSON(), nullable=False, server_default="{}"))
    op.execute(
        "UPDATE backports SET is_publishing = TRUE WHERE branch_id IS NOT NULL AND ("
        "(state = 'queued' AND tried IS NOT NULL) OR (state = 'open' AND tried IS NULL))"
    )
    op.execute(
        "UPDATE backports SET has_new_conflict = TRUE "
        "WHERE problem = 'It now conflicts with ' || target || '.'"
    )
