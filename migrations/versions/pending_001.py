"""Keep pending registrations"""

import sqlalchemy as sa
from alembic import op

revision = "pending_001"
down_revision = "core_001"


def upgrade() -> None:
    op.create_table(
        "pending_pages",
        sa.Column("registry_url", sa.Text(), nullable=False),
        sa.Column("page", sa.BigInteger(), nullable=False),
        sa.Column("etag", sa.Text(), nullable=True),
        sa.Column("has_next", sa.Boolean(), nullable=False),
        sa.Column("registrations", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("registry_url", "page", name=op.f("pk_pending_pages")),
    )
    op.create_table(
        "pending_registrations",
        sa.Column("registry_url", sa.Text(), nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("uuid", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("head_sha", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("seen_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("registry_url", "number", name=op.f("pk_pending_registrations")),
    )
    with op.batch_alter_table("pending_registrations", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_pending_registrations_uuid"), ["uuid"], unique=False)
