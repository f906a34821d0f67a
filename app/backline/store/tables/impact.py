"""Rollouts: how far a new version of an upstream has spread through the served repositories."""

from datetime import datetime
from typing import Annotated

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from backline.store.base import Base, Json, RepositoryId

RolloutKey = Annotated[
    str, mapped_column(ForeignKey("rollouts.key", ondelete="CASCADE"), primary_key=True)
]


class RolloutRow(Base):
    __tablename__ = "rollouts"

    key: Mapped[str] = mapped_column(primary_key=True)
    """`UUID@TARGET`. A version that one repository only plans has that repository's id too."""
    uuid: Mapped[str] = mapped_column(index=True)
    name: Mapped[str]
    target: Mapped[str]
    """The versions that it follows, such as `10`."""
    version: Mapped[str | None]
    """The newest of those. None until the steps have been worked out."""
    stage: Mapped[str | None]
    """`planned`, `pending` or `registered`."""
    problem: Mapped[str | None]
    advanced_at: Mapped[datetime | None]


class RolloutOriginRow(Base):
    """A repository for whose sake a rollout is followed. Only those who may see one see it."""

    __tablename__ = "rollout_origins"

    rollout_key: Mapped[RolloutKey]
    repository_id: Mapped[RepositoryId] = mapped_column(primary_key=True, index=True)
    number: Mapped[int | None]
    """The thread in which a person asked. None if a registration started it."""
    projects: Mapped[list[Json]]
    """The planned version's project files, each with `file` and `content`."""
    started_at: Mapped[datetime]


class RolloutStepRow(Base):
    """One registered version of a package, and what it takes to install it with the upstream."""

    __tablename__ = "rollout_steps"

    rollout_key: Mapped[RolloutKey]
    uuid: Mapped[str] = mapped_column(primary_key=True, index=True)
    version: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    is_newest: Mapped[bool]
    repository_id: Mapped[int | None] = mapped_column(
        ForeignKey("repositories.id", ondelete="SET NULL"), index=True
    )
    """None for a third party."""
    branch: Mapped[str | None]
    """The line that this version is the newest release of."""
    is_blocker_only: Mapped[bool]
    """It is here only because another step waits for it."""
    state: Mapped[str]
    bounds: Mapped[list[str]]
    blockers: Mapped[list[str]]
    """Other steps, each as `NAME@VERSION`."""
    cause: Mapped[str | None]
    pull_number: Mapped[int | None]
    """An open pull request that lets it admit the upstream's version."""
    is_merged: Mapped[bool] = mapped_column(default=False)
    """Its branch admits that version already, so only the release is missing."""
