"""Lists, a page at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

from fastapi import Depends, Query, Request
from pydantic import BaseModel
from sqlalchemy import Select, func, select

from backline.web.access import View, Visitor

Item = TypeVar("Item")
Rows = Select[*tuple[Any, ...]]
Count = Select[int]

FilterText = Annotated[str | None, Query(max_length=300, pattern=r"^[^\x00]*$")]
"""A filter's value."""
PageNumber = Annotated[int, Query(ge=1, le=1_000_000)]


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    total: int
    page: int
    per_page: int
    next: str | None
    """The path of the following page."""


@dataclass
class _Listing:
    request: Request
    visitor: Visitor
    repository: FilterText = None
    page: PageNumber = 1
    per_page: Annotated[int, Query(ge=1, le=500)] = 100

    @property
    def view(self) -> View:
        return self.visitor.filter_by_name(self.repository)

    def paginate(
        self, rows: Rows, item: Callable[..., Item], count: Count | None = None
    ) -> Page[Item]:
        return self.paginate_batch(rows, lambda found: [item(*row) for row in found], count)

    def paginate_batch(
        self, rows: Rows, items: Callable[[Sequence[Any]], list[Item]], count: Count | None = None
    ) -> Page[Item]:
        """`count` is a cheaper query for the total, such as one without the joins."""
        session = self.visitor.session
        if count is None:
            count = select(func.count()).select_from(rows.order_by(None).subquery())
        total = session.scalar(count) or 0
        shown = session.execute(rows.limit(self.per_page).offset((self.page - 1) * self.per_page))
        return self._page(items(shown.all()), total)

    def paginate_list(self, items: list[Item]) -> Page[Item]:
        """A page of a list that is in memory already."""
        end = self.page * self.per_page
        return self._page(items[end - self.per_page : end], len(items))

    def _page(self, items: list[Item], total: int) -> Page[Item]:
        following = self.request.url.include_query_params(page=self.page + 1)
        has_more = self.page * self.per_page < total
        return Page(
            items=items,
            total=total,
            page=self.page,
            per_page=self.per_page,
            next=f"{following.path}?{following.query}" if has_more else None,
        )


@dataclass(frozen=True)
class Slice(Generic[Item]):
    """The rows that one HTML page shows of a longer list. Unlike `Page`, it has no total."""

    rows: list[Item]
    number: int
    has_more: bool


def matching(*filters: tuple[Any, object]) -> list[Any]:
    """For each column and value, a condition, unless the visitor left that filter empty."""
    return [column == value for column, value in filters if value not in (None, "")]


def fetch_slice(view: View, rows: Rows, number: int, size: int) -> Slice[Any]:
    found = list(view.session.execute(rows.offset((number - 1) * size).limit(size + 1)))
    return Slice(found[:size], number, len(found) > size)


Listing = Annotated[_Listing, Depends()]
