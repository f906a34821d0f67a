import itertools
from datetime import UTC, datetime

import pytest
from croniter import croniter

from backline.service.jobs.periodic import CRONS, begins_a_period, tick_seconds


@pytest.mark.parametrize(
    ("period", "error"),
    [(0.5, 0.5), (60, 0), (90, 0), (180, 0), (900, 0), (907, 90), (86400, 0), (3 * 86400, 0)],
)
def test_any_period_is_kept_on_crons_ticks(period, error):
    start = datetime(2026, 3, 1, 23, 59, 1, tzinfo=UTC)
    cron = croniter(CRONS[tick_seconds(period)], start, second_at_beginning=True)
    fired = (tick for tick in cron.all_next(datetime) if begins_a_period(tick, period))
    gaps = [(b - a).total_seconds() for a, b in itertools.pairwise(itertools.islice(fired, 6))]
    assert gaps == pytest.approx([period] * 5, abs=error)
