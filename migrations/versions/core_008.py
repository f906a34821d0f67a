"""Record what a command's first attempt saw, for its retries."""

import sqlalchemy as sa
from alembic import op

revision = "core_008"
down_revision = "core_007"


def upgrade() -> None:
    op.add_column("commands", sa.Column("at_first_attempt", sa.Text(), nullable=True))
