"""Index followed commits by age."""

from alembic import op

revision = "ci_002"
down_revision = "ci_001"


def upgrade() -> None:
    with op.batch_alter_table("ci_heads", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_ci_heads_seen_at"), ["seen_at"], unique=False)
