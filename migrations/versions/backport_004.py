"""Remember the state of the other lines when a backport was last picked"""

import sqlalchemy as sa
from alembic import op

revision = "backport_004"
down_revision = "backport_003"


def upgrade() -> None:
    op.add_column("backports", sa.Column("neighbours_tried", sa.Text(), nullable=True))
