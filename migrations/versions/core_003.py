"""Record former names, who closed a pull request, its release, and a command's status."""

import sqlalchemy as sa
from alembic import op

revision = "core_003"
down_revision = "core_002"


def upgrade() -> None:
    op.create_table(
        "former_names",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("repository_id", sa.BigInteger(), nullable=False),
        sa.Column("renamed_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["repository_id"],
            ["repositories.id"],
            name=op.f("fk_former_names_repository_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("name", "repository_id", name=op.f("pk_former_names")),
    )
    with op.batch_alter_table("activity", schema=None) as batch_op:
        batch_op.add_column(sa.Column("status", sa.Text(), nullable=True))
        batch_op.add_column(sa.Column("comment_id", sa.BigInteger(), nullable=True))

    with op.batch_alter_table("pull_requests", schema=None) as batch_op:
        batch_op.add_column(sa.Column("closed_by", sa.Text(), nullable=True))
        batch_op.add_column(sa.Column("merge_commit", sa.Text(), nullable=True))
        batch_op.add_column(sa.Column("released_in", sa.Text(), nullable=True))
        batch_op.add_column(sa.Column("releases_checked", sa.Text(), nullable=True))
