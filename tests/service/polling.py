"""Letting DBOS poll its queues when there is something to find, and sleep otherwise.

A short interval would cost the tests CPU, and a long one time. So the interval is `WHEN_WOKEN`,
and a sleep of about that length ends when a job is enqueued or has ended. The rest is real.
"""

import threading
from contextlib import ExitStack
from unittest.mock import patch

from sqlalchemy import event

from backline.service.jobs.engine import BACKGROUND_QUEUE, COMMAND_QUEUE, QUEUES
from backline.service.jobs.worker import Worker

WHEN_WOKEN = 77
JITTER = 0.06
# For jobs whose delay has really passed, and those that another process enqueues.
LONGEST_SLEEP_SECONDS = 5


class Polling(ExitStack):
    def __init__(self, context):
        super().__init__()
        self.job_ended = threading.Event()
        self._database, self._engine = context.database, context.queue.engine
        self._alarms = {queue: threading.Event() for queue in QUEUES}
        # The queue and lane of each workflow that this process has enqueued.
        self._waiting, self._running = {}, {}
        self._thread = threading.local()
        self._is_stopping = False

    def __enter__(self):
        wait, run = threading.Event.wait, Worker.run
        enqueue, release, stop = self._engine.enqueue, self._engine.release, self._engine.stop

        def sleep(stopped, timeout=None):
            if self._is_stopping or abs((timeout or 0) / WHEN_WOKEN - 1) > JITTER:
                return wait(stopped, timeout)
            alarm = self._alarms[threading.current_thread().name.rpartition("-")[2]]
            wait(alarm, LONGEST_SLEEP_SECONDS)
            alarm.clear()
            return stopped.is_set()

        def enqueue_and_wake(session, workflow, **options):
            enqueue(session, workflow, **options)
            if options["delay"] <= 0:
                queue = COMMAND_QUEUE if options["is_command"] else BACKGROUND_QUEUE
                self._waiting[workflow.id] = (queue, options["lane"])
                event.listen(session, "after_commit", self._wake_for_free_lanes)

        def run_and_wake(worker, workflow):
            self._running[workflow.id] = self._waiting.pop(workflow.id, None)
            try:
                run(worker, workflow)
            finally:
                self._thread.ended = workflow.id

        def release_and_wake(workflow_ids):
            release(workflow_ids)
            for each in workflow_ids:
                self._running.pop(each, None)
            self._wake(QUEUES)

        def wake_and_stop(**options):
            self._is_stopping = True
            self._wake(QUEUES)
            stop(**options)

        self.enter_context(patch.object(threading.Event, "wait", sleep))
        self.enter_context(patch.object(Worker, "run", run_and_wake))
        self.enter_context(patch.object(self._engine, "enqueue", enqueue_and_wake))
        self.enter_context(patch.object(self._engine, "stop", wake_and_stop))
        self.enter_context(patch.object(self._engine, "release", release_and_wake))
        event.listen(self._database.engine, "checkin", self._wake_if_a_workflow_has_ended)
        self._wake(QUEUES)
        return self

    def _wake(self, queues):
        for queue in queues:
            self._alarms[queue].set()

    def _wake_for_free_lanes(self, _session=None):
        free = set(self._waiting.copy().values()) - set(self._running.copy().values())
        self._wake({queue for queue, _lane in free})

    def _wake_if_a_workflow_has_ended(self, *_connection):
        """DBOS frees the lane in the first transaction after the job has returned."""
        if ended := vars(self._thread).pop("ended", None):
            if self._running.pop(ended, None) is None:
                # It was enqueued elsewhere, and so may others have been.
                self._wake(QUEUES)
            self._wake_for_free_lanes()
            self.job_ended.set()
