"""Store the version that a person asked to release."""

import sqlalchemy as sa
from alembic import op

revision = "release_002"
down_revision = "release_001"


def upgrade() -> None:
    op.add_column("releases", sa.Column("requested_version", sa.Text(), nullable=True))
