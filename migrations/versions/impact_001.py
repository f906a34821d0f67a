"""Follow the rollout of an upstream's new version"""

import sqlalchemy as sa
from alembic import op

revision = "impact_001"
down_revision = "core_001"


def _refers_to(table: str, column: str, target: str, on_delete: str) -> sa.ForeignKeyConstraint:
    name = op.f(f"fk_{table}_{column}")
    return sa.ForeignKeyConstraint([column], [target], name=name, ondelete=on_delete)


def upgrade() -> None:
    op.create_table(
        "rollouts",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("uuid", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("target", sa.Text(), nullable=False),
        sa.Column("version", sa.Text()),
        sa.Column("stage", sa.Text()),
        sa.Column("problem", sa.Text()),
        sa.Column("advanced_at", sa.DateTime(timezone=True)),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_rollouts")),
    )
    op.create_table(
        "rollout_origins",
        sa.Column("rollout_key", sa.Text(), nullable=False),
        sa.Column("repository_id", sa.BigInteger(), nullable=False),
        sa.Column("number", sa.BigInteger()),
        sa.Column("projects", sa.JSON(), nullable=False),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=False),
        _refers_to("rollout_origins", "rollout_key", "rollouts.key", "CASCADE"),
        _refers_to("rollout_origins", "repository_id", "repositories.id", "CASCADE"),
        sa.PrimaryKeyConstraint("rollout_key", "repository_id", name=op.f("pk_rollout_origins")),
    )
    op.create_table(
        "rollout_steps",
        sa.Column("rollout_key", sa.Text(), nullable=False),
        sa.Column("uuid", sa.Text(), nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("is_newest", sa.Boolean(), nullable=False),
        sa.Column("repository_id", sa.BigInteger()),
        sa.Column("branch", sa.Text()),
        sa.Column("is_blocker_only", sa.Boolean(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("bounds", sa.JSON(), nullable=False),
        sa.Column("blockers", sa.JSON(), nullable=False),
        sa.Column("cause", sa.Text()),
        sa.Column("pull_number", sa.BigInteger()),
        sa.Column("is_merged", sa.Boolean(), nullable=False),
        _refers_to("rollout_steps", "rollout_key", "rollouts.key", "CASCADE"),
        _refers_to("rollout_steps", "repository_id", "repositories.id", "SET NULL"),
        sa.PrimaryKeyConstraint("rollout_key", "uuid", "version", name=op.f("pk_rollout_steps")),
    )
    for table, column in (
        ("rollouts", "uuid"),
        ("rollout_origins", "repository_id"),
        ("rollout_steps", "uuid"),
        ("rollout_steps", "repository_id"),
    ):
        op.create_index(op.f(f"ix_{table}_{column}"), table, [column])
