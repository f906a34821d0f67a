"""Each repository's dashboard issue. All of this can be found again on GitHub."""

from sqlalchemy.orm import Mapped, mapped_column

from backline.store.base import Base, RepositoryId


class DashboardRow(Base):
    __tablename__ = "dashboards"

    repository_id: Mapped[RepositoryId] = mapped_column(primary_key=True)
    number: Mapped[int | None]
    """None until it has been opened."""
    is_open: Mapped[bool]
    edition: Mapped[int]
    """How many times we have written its text."""
    seen: Mapped[str | None]
    """A digest of the text whose ticks have all been taken."""
    cursor: Mapped[str | None]
    """The id of the newest revision whose ticks have been taken."""
    is_muted: Mapped[bool]
    """GitHub refused our comment on the last tick, so its command was not run."""
    problem: Mapped[str | None]
    """Why it cannot be opened or edited, and what to change."""
