"""Record the workflow that runs Backline in a repository."""

import sqlalchemy as sa
from alembic import op

revision = "core_007"
down_revision = "core_006"


def upgrade() -> None:
    op.add_column("repositories", sa.Column("workflow", sa.Text(), nullable=True))
