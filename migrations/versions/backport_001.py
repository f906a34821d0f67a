"""Add backports"""

import sqlalchemy as sa
from alembic import op

revision = "backport_001"
down_revision = "core_001"


def upgrade() -> None:
    op.create_table(
        "backport_branches",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("repository_id", sa.BigInteger(), nullable=False),
        sa.Column("target", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("is_batch", sa.Boolean(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=True),
        sa.Column("head_sha", sa.Text(), nullable=True),
        sa.Column("pushed", sa.JSON(), nullable=False),
        sa.Column("conflicts", sa.JSON(), nullable=False),
        sa.Column("is_decorated", sa.Boolean(), nullable=False),
        sa.Column("advice", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["repository_id"],
            ["repositories.id"],
            name=op.f("fk_backport_branches_repository_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_backport_branches")),
    )
    with op.batch_alter_table("backport_branches", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_backport_branches_repository_id_number"),
            ["repository_id", "number"],
            unique=False,
        )

    op.create_table(
        "backport_sources",
        sa.Column("repository_id", sa.BigInteger(), nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("base", sa.Text(), nullable=False),
        sa.Column("head_sha", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("merged_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("merge_commit", sa.Text(), nullable=True),
        sa.Column("membership", sa.JSON(), nullable=False),
        sa.Column("triage", sa.JSON(), nullable=False),
        sa.Column("triggers", sa.JSON(), nullable=False),
        sa.Column("remarks", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["repository_id"],
            ["repositories.id"],
            name=op.f("fk_backport_sources_repository_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("repository_id", "number", name=op.f("pk_backport_sources")),
    )
    op.create_table(
        "backport_sweeps",
        sa.Column("repository_id", sa.BigInteger(), nullable=False),
        sa.Column("read_until", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["repository_id"],
            ["repositories.id"],
            name=op.f("fk_backport_sweeps_repository_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("repository_id", name=op.f("pk_backport_sweeps")),
    )
    op.create_table(
        "backports",
        sa.Column("repository_id", sa.BigInteger(), nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("target", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("asked_by", sa.Text(), nullable=False),
        sa.Column("asked_in", sa.BigInteger(), nullable=True),
        sa.Column("labels", sa.JSON(), nullable=False),
        sa.Column("including", sa.JSON(), nullable=False),
        sa.Column("allow_draft", sa.Boolean(), nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("updated_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("tried", sa.Text(), nullable=True),
        sa.Column("report", sa.JSON(), nullable=False),
        sa.Column("problem", sa.Text(), nullable=True),
        sa.Column("branch_id", sa.BigInteger(), nullable=True),
        sa.Column("pull_number", sa.BigInteger(), nullable=True),
        sa.Column("landed", sa.Text(), nullable=True),
        sa.Column("released_in", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["repository_id"],
            ["repositories.id"],
            name=op.f("fk_backports_repository_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("repository_id", "number", "target", name=op.f("pk_backports")),
    )
    with op.batch_alter_table("backports", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_backports_state_repository_id"), ["state", "repository_id"], unique=False
        )
        batch_op.create_index(
            batch_op.f("ix_backports_updated_at_repository_id_number_target"),
            ["updated_at", "repository_id", "number", "target"],
            unique=False,
        )
        batch_op.create_index(
            batch_op.f("ix_backports_repository_id_pull_number"),
            ["repository_id", "pull_number"],
            unique=False,
        )
        batch_op.create_index(
            batch_op.f("ix_backports_repository_id_target_state"),
            ["repository_id", "target", "state"],
            unique=False,
        )
