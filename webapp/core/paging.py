from __future__ import annotations

from typing import TypeVar

from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet
from django.http import HttpRequest

ROWS_PER_PAGE = 25
# Counting all of a large clinic's matches costs more than showing a page of them.
COUNTED_AHEAD = 500

Row = TypeVar("Row", bound=Model)


def page_of(rows: QuerySet[Row], request: HttpRequest) -> Page[Row]:
    return Paginator(rows, ROWS_PER_PAGE).get_page(request.GET.get("page"))


def page_of_many(rows: QuerySet[Row], request: HttpRequest, size: int = ROWS_PER_PAGE) -> Page[Row]:
    """Counts only a little way past this page. Its paginator `has_more` if it stopped short."""
    asked = request.GET.get("page", "")
    number = int(asked) if asked.isdecimal() and len(asked) < 9 else 1
    return _PartlyCounted(rows, size, number * size + COUNTED_AHEAD).get_page(number)


class _PartlyCounted(Paginator):
    def __init__(self, rows: QuerySet[Row], size: int, most: int) -> None:
        super().__init__(rows, size)
        count = rows.order_by().values("pk")[: most + 1].count()
        self.count, self.has_more = min(count, most), count > most
