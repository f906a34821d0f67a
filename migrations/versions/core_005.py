"""Record what a person has been asked to do on a pull request."""

import sqlalchemy as sa
from alembic import op

revision = "core_005"
down_revision = "core_004"


def upgrade() -> None:
    op.create_table(
        "pull_advice",
        sa.Column("repository_id", sa.BigInteger(), nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("head_sha", sa.Text(), nullable=False),
        sa.Column("markdown", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["repository_id"],
            ["repositories.id"],
            name=op.f("fk_pull_advice_repository_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("repository_id", "number", "key", name=op.f("pk_pull_advice")),
    )
