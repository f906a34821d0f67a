"""The saved state: one commit under a ref of ours, which is also the lock between runs.

A run replaces the ref before each write to GitHub, and only if the ref is where that run last saw
it. So whatever a job records before a write is saved before it, as the service's database would
have it, and a run that has been overtaken writes nothing more. A run that starts while another
holds the lease waits. If the holder has died, its lease runs out.
"""

import gzip
import logging
import secrets
import time
import zlib
from contextlib import suppress
from datetime import timedelta
from io import BytesIO

from backline.clock import Clock
from backline.errors import InputError
from backline.fencing import TakenOverError
from backline.git.command import Remote
from backline.git.mirror import Mirror
from backline.git.repository import Identity
from backline.github.token_client import COMMITTER
from backline.service.workflows import NOTE_FILE, STATE_REF, STATE_REFSPEC, RunNote, read_note
from backline.workflow.snapshot import is_sound, take_snapshot

log = logging.getLogger(__name__)

LEASE = timedelta(seconds=30)
"""Long enough for the push that takes it and for one write, which GitHub cuts off after 10 s."""
POLL_SECONDS = 1
SAVED_FILE = "backline.db.gz"
MAX_DATABASE_BYTES = 500 * 1024 * 1024
_AUTHOR = Identity(COMMITTER, "backline@localhost")
_START_AFRESH = f"Delete it, with `git push origin :{STATE_REF}`, and the next run rebuilds it"


class SavedState:
    def __init__(
        self, mirror: Mirror, remote: Remote, clock: Clock, *, setup: str, workflow: str | None
    ) -> None:
        """`mirror` is for this alone. The database is kept beside it."""
        self.database = mirror.git_dir.with_name("backline.db")
        self.is_overtaken = False
        self.refusal: InputError | None = None
        """Why the ref cannot be pushed. A job would take it for an answer about its own write."""
        self._mirror = mirror
        self._remote = remote
        self._clock = clock
        self._about = {"run": secrets.token_hex(8), "setup": setup, "workflow": workflow}
        self._commit: str | None = None
        self._pushed: set[str] = set()
        self._is_held = False
        self._digest: str | None = None

    @property
    def has_saved(self) -> bool:
        return self._commit in self._pushed

    def load(self) -> RunNote | None:
        """Wait until no run holds the lease, and write the database. None if there is no state."""
        self._commit, seen_at = self._fetch(), time.monotonic()
        while (note := read_note(self._mirror)) and note.held_until:
            # The second test ends the wait for a lease that a wrong clock has dated.
            is_quiet = time.monotonic() - seen_at > LEASE.total_seconds()
            if note.held_until < self._clock() or is_quiet:
                log.warning("the last run did not finish; carrying on with its work")
                break
            time.sleep(POLL_SECONDS)
            if (commit := self._fetch()) != self._commit:
                self._commit, seen_at = commit, time.monotonic()
        if self._commit is None:
            return None
        saved = self._mirror.read_file(self._commit, SAVED_FILE, MAX_DATABASE_BYTES) or b""
        with suppress(gzip.BadGzipFile, EOFError, zlib.error), gzip.open(BytesIO(saved)) as file:
            self.database.write_bytes(file.read(MAX_DATABASE_BYTES))
        if note is None or not is_sound(self.database):
            raise InputError(STATE_REF, f"does not hold a state that can be read. {_START_AFRESH}")
        return note

    def mark_unchanged(self) -> None:
        """The database as it is now need not be saved."""
        self._digest = take_snapshot(self.database).digest

    def renew_lease(self) -> None:
        """Call it before each write to the outside."""
        self._save(hold=True)

    def release(self) -> None:
        """Save, unless this run has neither written nor learnt anything."""
        if self._is_held or take_snapshot(self.database).digest != self._digest:
            self._save(hold=False)

    def _save(self, *, hold: bool) -> None:
        if self.is_overtaken or self.refusal:
            raise TakenOverError
        commit = self._write_commit(hold=hold)
        self._pushed.add(commit)
        result = self._mirror.push_ref(self._remote, commit, STATE_REF, expected=self._commit)
        if not result.accepted and (found := self._fetch()) != self._commit:
            if found is not None and found not in self._pushed:
                self.is_overtaken = True
                raise TakenOverError
            # A push of ours arrived though its answer did not, or somebody deleted the ref.
            self._commit = found
            result = self._mirror.push_ref(self._remote, commit, STATE_REF, expected=found)
            self.is_overtaken = not result.accepted
        elif not result.accepted:
            said = " ".join(result.refusal.split()).rstrip(".")
            remedy = "The workflow, or its token, needs the permission `contents: write`"
            self.refusal = InputError(STATE_REF, f"cannot be pushed: {said}. {remedy}")
        if not result.accepted:
            raise TakenOverError
        self._commit, self._is_held = commit, hold

    def _write_commit(self, *, hold: bool) -> str:
        """It has no parent, so earlier states take no room."""
        content, now = take_snapshot(self.database).content, self._clock()
        times = {"saved_at": now, "held_until": now + LEASE if hold else None}
        note = RunNote.model_validate(self._about | times).model_dump_json(indent=2)
        blobs = self._mirror.write_blobs([gzip.compress(content, 6, mtime=0), note.encode()])
        names = zip(blobs, (SAVED_FILE, NOTE_FILE), strict=True)
        listing = "".join(f"100644 blob {blob}\t{name}\n" for blob, name in names)
        tree = self._mirror.run("mktree", stdin=listing.encode()).text
        return self._mirror.write_commit(tree, (), "Backline's state\n", _AUTHOR)

    def _fetch(self) -> str | None:
        self._mirror.fetch(self._remote, [STATE_REFSPEC])
        return self._mirror.commit_of(STATE_REF)
