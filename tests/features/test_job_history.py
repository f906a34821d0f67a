from sqlalchemy import event

from backline.runtime import open_context
from backline.service.jobs.dispatcher import open_dispatcher
from backline.service.jobs.heartbeat import Heart
from backline.settings import Settings

THOUSAND = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000)"
HISTORY = (
    "INSERT INTO jobs (id, kind, lane, payload, identity, state, attempt, waits, due_at)"
    " SELECT i, 'idle', 'one', '{}', i, 'done', 1, 0, '2026-01-01' FROM n",
    "INSERT INTO workflow_status (workflow_uuid, status, queue_name, queue_partition_key)"
    " SELECT i, 'SUCCESS', 'repo', 'service one' FROM n",
)


def test_a_heartbeat_on_sqlite_reads_no_finished_job(tmp_path):
    """Reading them all at each beat filled one connection's page cache after another."""
    steps = []
    settings = Settings(data_dir=tmp_path, registries=[str(tmp_path / "registry")])
    with open_context(settings) as context, open_dispatcher(context, "one") as dispatcher:
        engine, heart = context.database.engine, Heart(context, dispatcher)
        with engine.begin() as connection:
            for insert in HISTORY:
                connection.exec_driver_sql(f"{THOUSAND} {insert}")

        @event.listens_for(engine, "checkout")
        def count_steps(connection, *_):
            connection.set_progress_handler(lambda: steps.append(1), 1)

        heart.beat()
        dispatcher.engine.ready_lanes()
        assert 0 < len(steps) < 1000
