"""Record each job's workflow, and let the database refuse a second running job in a lane."""

import sqlalchemy as sa
from alembic import op

revision = "core_006"
down_revision = "core_005"

# A job that had been lost could still count as running beside the next one in its lane.
RESET_LOST_JOBS = """
    UPDATE jobs SET state = 'waiting' WHERE state = 'running' AND id NOT IN (
        SELECT max(id) FROM jobs WHERE state = 'running' GROUP BY repository_id, lane
    )
"""
INDEXES = {
    "uq_jobs_running_in_repository": (["lane", "repository_id"], "state = 'running'"),
    "uq_jobs_running_in_service": (["lane"], "state = 'running' AND repository_id IS NULL"),
}


def upgrade() -> None:
    op.add_column("jobs", sa.Column("workflow_id", sa.Text(), nullable=True))
    op.add_column("jobs", sa.Column("enqueued_at", sa.DateTime(timezone=True), nullable=True))
    op.add_column(
        "jobs", sa.Column("interruptions", sa.BigInteger(), nullable=False, server_default="0")
    )
    op.execute(RESET_LOST_JOBS)
    for name, (columns, condition) in INDEXES.items():
        where = sa.text(condition)
        op.create_index(
            name, "jobs", columns, unique=True, sqlite_where=where, postgresql_where=where
        )
