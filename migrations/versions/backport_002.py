"""Remember the outcome labels that were put on sources"""

import sqlalchemy as sa
from alembic import op

revision = "backport_002"
down_revision = "backport_001"


def upgrade() -> None:
    op.create_table(
        "backport_outcome_labels",
        sa.Column("repository_id", sa.BigInteger(), nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("is_on", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["repository_id"],
            ["repositories.id"],
            name=op.f("fk_backport_outcome_labels_repository_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint(
            "repository_id", "number", "name", name=op.f("pk_backport_outcome_labels")
        ),
    )
