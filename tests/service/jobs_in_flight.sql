-- Written by 013394b while one job ran, three waited in DBOS's queue and one was delayed.
BEGIN TRANSACTION;
CREATE TABLE activity (
	id INTEGER NOT NULL, 
	repository_id BIGINT NOT NULL, 
	at DATETIME NOT NULL, 
	kind TEXT NOT NULL, 
	cause TEXT NOT NULL, 
	outcome TEXT, 
	CONSTRAINT pk_activity PRIMARY KEY (id), 
	CONSTRAINT fk_activity_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('signin_001');
INSERT INTO "alembic_version" VALUES('release_001');
INSERT INTO "alembic_version" VALUES('pending_001');
INSERT INTO "alembic_version" VALUES('core_002');
INSERT INTO "alembic_version" VALUES('compat_001');
INSERT INTO "alembic_version" VALUES('ci_002');
INSERT INTO "alembic_version" VALUES('bumps_001');
INSERT INTO "alembic_version" VALUES('backport_001');
CREATE TABLE application_versions (
    version_id TEXT NOT NULL PRIMARY KEY,
    version_name TEXT NOT NULL UNIQUE,
    version_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
, "application_name" TEXT DEFAULT NULL);
INSERT INTO "application_versions" VALUES('e2557029-44e6-4ba8-8792-2b778621ef87','1',1798579953000,1798579953000,'backline');
CREATE TABLE backport_branches (
	id INTEGER NOT NULL, 
	repository_id BIGINT NOT NULL, 
	target TEXT NOT NULL, 
	name TEXT NOT NULL, 
	is_batch BOOLEAN NOT NULL, 
	state TEXT NOT NULL, 
	number BIGINT, 
	head_sha TEXT, 
	pushed JSON NOT NULL, 
	conflicts JSON NOT NULL, 
	is_decorated BOOLEAN NOT NULL, 
	advice JSON NOT NULL, 
	CONSTRAINT pk_backport_branches PRIMARY KEY (id), 
	CONSTRAINT fk_backport_branches_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
CREATE TABLE backport_sources (
	repository_id BIGINT NOT NULL, 
	number BIGINT NOT NULL, 
	title TEXT NOT NULL, 
	body TEXT NOT NULL, 
	url TEXT NOT NULL, 
	author TEXT NOT NULL, 
	base TEXT NOT NULL, 
	head_sha TEXT NOT NULL, 
	state TEXT NOT NULL, 
	merged_at DATETIME, 
	merge_commit TEXT, 
	membership JSON NOT NULL, 
	triage JSON NOT NULL, 
	triggers JSON NOT NULL, 
	remarks JSON NOT NULL, 
	CONSTRAINT pk_backport_sources PRIMARY KEY (repository_id, number), 
	CONSTRAINT fk_backport_sources_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
CREATE TABLE backport_sweeps (
	repository_id BIGINT NOT NULL, 
	read_until DATETIME NOT NULL, 
	CONSTRAINT pk_backport_sweeps PRIMARY KEY (repository_id), 
	CONSTRAINT fk_backport_sweeps_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
CREATE TABLE backports (
	repository_id BIGINT NOT NULL, 
	number BIGINT NOT NULL, 
	target TEXT NOT NULL, 
	state TEXT NOT NULL, 
	asked_by TEXT NOT NULL, 
	asked_in BIGINT, 
	labels JSON NOT NULL, 
	including JSON NOT NULL, 
	allow_draft BOOLEAN NOT NULL, 
	due_at DATETIME NOT NULL, 
	updated_at DATETIME NOT NULL, 
	tried TEXT, 
	report JSON NOT NULL, 
	problem TEXT, 
	branch_id BIGINT, 
	pull_number BIGINT, 
	landed TEXT, 
	released_in TEXT, 
	CONSTRAINT pk_backports PRIMARY KEY (repository_id, number, target), 
	CONSTRAINT fk_backports_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
CREATE TABLE bump_checks (
	repository_id BIGINT NOT NULL, 
	number BIGINT NOT NULL, 
	head_sha TEXT NOT NULL, 
	changes_bounds BOOLEAN NOT NULL, 
	CONSTRAINT pk_bump_checks PRIMARY KEY (repository_id, number), 
	CONSTRAINT fk_bump_checks_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
CREATE TABLE ci_attempts (
	id INTEGER NOT NULL, 
	repository_id BIGINT NOT NULL, 
	sha TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	number BIGINT NOT NULL, 
	name TEXT NOT NULL, 
	source TEXT NOT NULL, 
	outcome TEXT NOT NULL, 
	reported TEXT NOT NULL, 
	started_at DATETIME NOT NULL, 
	url TEXT, 
	run TEXT, 
	job TEXT, 
	log JSON, 
	log_tries BIGINT NOT NULL, 
	CONSTRAINT pk_ci_attempts PRIMARY KEY (id), 
	CONSTRAINT fk_ci_attempts_repository_id FOREIGN KEY(repository_id, sha) REFERENCES ci_heads (repository_id, sha) ON DELETE CASCADE, 
	CONSTRAINT uq_ci_attempts_repository_id_sha_key UNIQUE (repository_id, sha, "key")
);
CREATE TABLE ci_checks (
	id INTEGER NOT NULL, 
	repository_id BIGINT NOT NULL, 
	sha TEXT NOT NULL, 
	source TEXT NOT NULL, 
	name TEXT NOT NULL, 
	state TEXT NOT NULL, 
	reported TEXT NOT NULL, 
	url TEXT, 
	cause TEXT, 
	evidence JSON NOT NULL, 
	attempts JSON NOT NULL, 
	CONSTRAINT pk_ci_checks PRIMARY KEY (id), 
	CONSTRAINT fk_ci_checks_repository_id FOREIGN KEY(repository_id, sha) REFERENCES ci_heads (repository_id, sha) ON DELETE CASCADE
);
CREATE TABLE ci_controls (
	id INTEGER NOT NULL, 
	repository_id BIGINT NOT NULL, 
	branch TEXT NOT NULL, 
	state TEXT NOT NULL, 
	cause TEXT NOT NULL, 
	asked_in BIGINT, 
	started_at DATETIME NOT NULL, 
	release TEXT, 
	base_sha TEXT, 
	sha TEXT, 
	number BIGINT, 
	url TEXT, 
	problem TEXT, 
	CONSTRAINT pk_ci_controls PRIMARY KEY (id), 
	CONSTRAINT fk_ci_controls_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
CREATE TABLE ci_heads (
	repository_id BIGINT NOT NULL, 
	sha TEXT NOT NULL, 
	branch TEXT NOT NULL, 
	seen_at DATETIME NOT NULL, 
	on_line_at DATETIME, 
	watched_at DATETIME, 
	burst_began_at DATETIME, 
	last_event_at DATETIME, 
	read_at DATETIME, 
	changed_at DATETIME, 
	review_at DATETIME, 
	state TEXT NOT NULL, 
	summary TEXT NOT NULL, 
	verdict JSON, 
	has_failures BOOLEAN NOT NULL, 
	is_unresolved BOOLEAN NOT NULL, 
	results TEXT, 
	memo JSON NOT NULL, 
	published TEXT, 
	check_is_open BOOLEAN NOT NULL, 
	CONSTRAINT pk_ci_heads PRIMARY KEY (repository_id, sha), 
	CONSTRAINT fk_ci_heads_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
CREATE TABLE ci_registered (
	name TEXT NOT NULL, 
	version TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	CONSTRAINT pk_ci_registered PRIMARY KEY (name, version)
);
CREATE TABLE ci_reruns (
	repository_id BIGINT NOT NULL, 
	sha TEXT NOT NULL, 
	attempt_key TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	state TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	refusal TEXT, 
	CONSTRAINT pk_ci_reruns PRIMARY KEY (repository_id, sha, attempt_key), 
	CONSTRAINT fk_ci_reruns_repository_id FOREIGN KEY(repository_id, sha) REFERENCES ci_heads (repository_id, sha) ON DELETE CASCADE
);
CREATE TABLE ci_support (
	repository_id BIGINT NOT NULL, 
	branch TEXT NOT NULL, 
	"commit" TEXT NOT NULL, 
	"table" JSON NOT NULL, 
	markdown TEXT NOT NULL, 
	badges JSON NOT NULL, 
	inputs TEXT NOT NULL, 
	updated_at DATETIME NOT NULL, 
	CONSTRAINT pk_ci_support PRIMARY KEY (repository_id, branch), 
	CONSTRAINT fk_ci_support_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
CREATE TABLE commands (
	comment_id BIGINT NOT NULL, 
	repository_id BIGINT NOT NULL, 
	number BIGINT NOT NULL, 
	on_pull_request BOOLEAN NOT NULL, 
	author TEXT NOT NULL, 
	calls JSON NOT NULL, 
	may_write BOOLEAN, 
	handled BIGINT NOT NULL, 
	throttled BOOLEAN NOT NULL, 
	received_at DATETIME NOT NULL, 
	CONSTRAINT pk_commands PRIMARY KEY (comment_id), 
	CONSTRAINT fk_commands_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
CREATE TABLE comments (
	repository_id BIGINT NOT NULL, 
	number BIGINT NOT NULL, 
	"key" TEXT NOT NULL, 
	comment_id BIGINT, 
	digest TEXT, 
	CONSTRAINT pk_comments PRIMARY KEY (repository_id, number, "key"), 
	CONSTRAINT fk_comments_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
CREATE TABLE compat_proposals (
	id INTEGER NOT NULL, 
	repository_id BIGINT NOT NULL, 
	line TEXT NOT NULL, 
	state TEXT NOT NULL, 
	number BIGINT, 
	head TEXT, 
	asks JSON NOT NULL, 
	subjects JSON NOT NULL, 
	pushed JSON NOT NULL, 
	wording TEXT, 
	decorated BOOLEAN NOT NULL, 
	closing BOOLEAN NOT NULL, 
	kept BOOLEAN NOT NULL, 
	problem TEXT, 
	CONSTRAINT pk_compat_proposals PRIMARY KEY (id), 
	CONSTRAINT fk_compat_proposals_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
CREATE TABLE dbos_migrations (version INTEGER NOT NULL PRIMARY KEY);
INSERT INTO "dbos_migrations" VALUES(125);
CREATE TABLE deliveries (
	id TEXT NOT NULL, 
	event TEXT NOT NULL, 
	action TEXT, 
	repository_id BIGINT, 
	received_at DATETIME NOT NULL, 
	CONSTRAINT pk_deliveries PRIMARY KEY (id)
);
CREATE TABLE findings (
	id INTEGER NOT NULL, 
	line_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	state TEXT NOT NULL, 
	upstream TEXT, 
	version TEXT, 
	details JSON NOT NULL, 
	since DATETIME NOT NULL, 
	is_news BOOLEAN NOT NULL, 
	CONSTRAINT pk_findings PRIMARY KEY (id), 
	CONSTRAINT fk_findings_line_id FOREIGN KEY(line_id) REFERENCES lines (id) ON DELETE CASCADE, 
	CONSTRAINT uq_findings_line_id_key UNIQUE (line_id, "key")
);
CREATE TABLE inbox (
	id INTEGER NOT NULL, 
	delivery_id TEXT NOT NULL, 
	event TEXT NOT NULL, 
	payload TEXT NOT NULL, 
	CONSTRAINT pk_inbox PRIMARY KEY (id)
);
CREATE TABLE jobs (
	id TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	lane TEXT NOT NULL, 
	repository_id BIGINT, 
	payload JSON NOT NULL, 
	comment_id BIGINT, 
	delivery_id TEXT, 
	identity TEXT NOT NULL, 
	waiting_as TEXT, 
	state TEXT NOT NULL, 
	attempt BIGINT NOT NULL, 
	waits BIGINT NOT NULL, 
	run TEXT, 
	error TEXT, 
	due_at DATETIME NOT NULL, 
	submit_at DATETIME, 
	finished_at DATETIME, 
	CONSTRAINT pk_jobs PRIMARY KEY (id), 
	CONSTRAINT fk_jobs_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE, 
	CONSTRAINT uq_jobs_waiting_as UNIQUE (waiting_as)
);
INSERT INTO "jobs" VALUES('0663cc87558772-a78c72fb','step','main',1,'{"name": "running"}',NULL,NULL,'2e88b1b2cd3673b544f21d51b40590de',NULL,'running',1,0,'527d176977c79c98',NULL,'2026-12-29 21:32:35.271511',NULL,NULL);
INSERT INTO "jobs" VALUES('0663cc875f2619-a696d1e4','step','main',1,'{"name": "waiting"}',NULL,NULL,'135f0df8d8d848dcaec4aae225a5fe83','135f0df8d8d848dcaec4aae225a5fe83 after 0','waiting',1,0,NULL,NULL,'2026-12-29 21:32:35.901960',NULL,NULL);
INSERT INTO "jobs" VALUES('0663cc875f2672-76cb4d0c','step','main',1,'{"name": "delayed"}',NULL,NULL,'a930d41bd4aac6b4a64831e9256cc090','a930d41bd4aac6b4a64831e9256cc090 after 3600','waiting',1,0,NULL,NULL,'2026-12-29 22:32:35.902063','2026-12-29 22:32:35.902063',NULL);
INSERT INTO "jobs" VALUES('0663cc875f2642-86ab1723','step','main',1,'{"name": "next"}',NULL,NULL,'bc8cccd4a0ae2205347c953c8ed8e37d','bc8cccd4a0ae2205347c953c8ed8e37d after 0','waiting',1,0,NULL,NULL,'2026-12-29 21:32:35.902015',NULL,NULL);
INSERT INTO "jobs" VALUES('0663cc875f265a-48bcfad5','step','main',1,'{"name": "command"}',5,NULL,'c8f6f5fdff8ec9e2c5cb56a6ea3cdaa1','c8f6f5fdff8ec9e2c5cb56a6ea3cdaa1 after 0','waiting',1,0,NULL,NULL,'2026-12-29 21:32:35.902040',NULL,NULL);
CREATE TABLE line_closures (
	line_id INTEGER NOT NULL, 
	uuid TEXT NOT NULL, 
	CONSTRAINT pk_line_closures PRIMARY KEY (line_id, uuid), 
	CONSTRAINT fk_line_closures_line_id FOREIGN KEY(line_id) REFERENCES lines (id) ON DELETE CASCADE
);
CREATE TABLE lines (
	id INTEGER NOT NULL, 
	repository_id BIGINT NOT NULL, 
	branch TEXT NOT NULL, 
	position BIGINT NOT NULL, 
	"commit" TEXT NOT NULL, 
	package TEXT, 
	version TEXT, 
	active BOOLEAN NOT NULL, 
	error TEXT, 
	details JSON NOT NULL, 
	stale BOOLEAN NOT NULL, 
	CONSTRAINT pk_lines PRIMARY KEY (id), 
	CONSTRAINT fk_lines_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE, 
	CONSTRAINT uq_lines_repository_id_branch UNIQUE (repository_id, branch)
);
CREATE TABLE marks (
	name TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	CONSTRAINT pk_marks PRIMARY KEY (name)
);
CREATE TABLE notifications (
    message_uuid TEXT NOT NULL DEFAULT (hex(randomblob(16))) PRIMARY KEY,
    destination_uuid TEXT NOT NULL,
    topic TEXT,
    message TEXT NOT NULL,
    created_at_epoch_ms INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000), "serialization" TEXT DEFAULT NULL, "consumed" BOOLEAN NOT NULL DEFAULT FALSE, consumed_by_function_id INTEGER,
    FOREIGN KEY (destination_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE "operation_outputs" (
    workflow_uuid TEXT NOT NULL,
    function_id INTEGER NOT NULL,
    function_name TEXT NOT NULL DEFAULT '',
    output TEXT,
    error TEXT,
    child_workflow_id TEXT,
    started_at_epoch_ms INTEGER,
    completed_at_epoch_ms INTEGER,
    serialization TEXT,
    application_name TEXT DEFAULT NULL,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    PRIMARY KEY (workflow_uuid, function_id)
);
CREATE TABLE paces (
	installation_id BIGINT NOT NULL, 
	next_write DOUBLE NOT NULL, 
	creations JSON NOT NULL, 
	CONSTRAINT pk_paces PRIMARY KEY (installation_id)
);
CREATE TABLE pending_pages (
	registry_url TEXT NOT NULL, 
	page BIGINT NOT NULL, 
	etag TEXT, 
	has_next BOOLEAN NOT NULL, 
	registrations JSON NOT NULL, 
	CONSTRAINT pk_pending_pages PRIMARY KEY (registry_url, page)
);
CREATE TABLE pending_registrations (
	registry_url TEXT NOT NULL, 
	number BIGINT NOT NULL, 
	uuid TEXT NOT NULL, 
	name TEXT NOT NULL, 
	version TEXT NOT NULL, 
	head_sha TEXT NOT NULL, 
	url TEXT NOT NULL, 
	seen_at DATETIME NOT NULL, 
	CONSTRAINT pk_pending_registrations PRIMARY KEY (registry_url, number)
);
CREATE TABLE plans (
	repository_id BIGINT NOT NULL, 
	first_planned_at DATETIME, 
	planned_at DATETIME, 
	inputs TEXT, 
	error TEXT, 
	CONSTRAINT pk_plans PRIMARY KEY (repository_id), 
	CONSTRAINT fk_plans_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
CREATE TABLE pull_requests (
	repository_id BIGINT NOT NULL, 
	number BIGINT NOT NULL, 
	feature TEXT NOT NULL, 
	title TEXT NOT NULL, 
	url TEXT NOT NULL, 
	author TEXT NOT NULL, 
	base TEXT NOT NULL, 
	head TEXT NOT NULL, 
	head_sha TEXT NOT NULL, 
	state TEXT NOT NULL, 
	draft BOOLEAN NOT NULL, 
	opened_at DATETIME NOT NULL, 
	closed_at DATETIME, 
	CONSTRAINT pk_pull_requests PRIMARY KEY (repository_id, number), 
	CONSTRAINT fk_pull_requests_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
CREATE TABLE queues (
    queue_id TEXT PRIMARY KEY DEFAULT (hex(randomblob(16))),
    name TEXT NOT NULL UNIQUE,
    concurrency INTEGER,
    worker_concurrency INTEGER,
    rate_limit_max INTEGER,
    rate_limit_period_sec REAL,
    priority_enabled BOOLEAN NOT NULL DEFAULT FALSE,
    partition_queue BOOLEAN NOT NULL DEFAULT FALSE,
    polling_interval_sec REAL NOT NULL DEFAULT 1.0,
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    updated_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
, "application_name" TEXT DEFAULT NULL, "partition_concurrency" INTEGER DEFAULT NULL, "partition_worker_concurrency" INTEGER DEFAULT NULL, "partition_rate_limit_max" INTEGER DEFAULT NULL, "partition_rate_limit_period_sec" REAL DEFAULT NULL);
INSERT INTO "queues" VALUES('B29D2B03920EC9D69913F38A3B4399E9','repo',100000,NULL,NULL,NULL,1,1,1.0,1798579954000,1798579954069,'backline',1,NULL,NULL,NULL);
CREATE TABLE registries (
	url TEXT NOT NULL, 
	state TEXT, 
	read_at DATETIME, 
	error TEXT, 
	CONSTRAINT pk_registries PRIMARY KEY (url)
);
CREATE TABLE release_ticks (
	release_id INTEGER NOT NULL, 
	"commit" TEXT NOT NULL, 
	item TEXT NOT NULL, 
	login TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	CONSTRAINT pk_release_ticks PRIMARY KEY (release_id, "commit", item), 
	CONSTRAINT fk_release_ticks_release_id FOREIGN KEY(release_id) REFERENCES releases (id) ON DELETE CASCADE
);
CREATE TABLE releases (
	id INTEGER NOT NULL, 
	repository_id BIGINT NOT NULL, 
	branch TEXT NOT NULL, 
	state TEXT NOT NULL, 
	version TEXT NOT NULL, 
	tag TEXT, 
	requested_by TEXT, 
	requested_at DATETIME NOT NULL, 
	finished_at DATETIME, 
	origin TEXT NOT NULL, 
	thread BIGINT NOT NULL, 
	pull BIGINT, 
	url TEXT, 
	approved TEXT NOT NULL, 
	"commit" TEXT NOT NULL, 
	commit_at DATETIME NOT NULL, 
	gate JSON NOT NULL, 
	pipelines JSON NOT NULL, 
	waves JSON NOT NULL, 
	tags JSON NOT NULL, 
	remarks JSON NOT NULL, 
	problem TEXT, 
	problem_url TEXT, 
	way TEXT, 
	agreed JSON, 
	attempt JSON, 
	merged_pulls JSON NOT NULL, 
	CONSTRAINT pk_releases PRIMARY KEY (id), 
	CONSTRAINT fk_releases_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
CREATE TABLE repositories (
	id BIGINT NOT NULL, 
	full_name TEXT NOT NULL, 
	installation_id BIGINT, 
	location TEXT, 
	private BOOLEAN NOT NULL, 
	default_branch TEXT, 
	state TEXT NOT NULL, 
	added_at DATETIME NOT NULL, 
	removed_at DATETIME, 
	config JSON, 
	config_error TEXT, 
	CONSTRAINT pk_repositories PRIMARY KEY (id)
);
INSERT INTO "repositories" VALUES(1,'a/b',NULL,NULL,1,NULL,'active','2026-12-29 21:32:35.260256',NULL,NULL,NULL);
CREATE TABLE schedules (
	kind TEXT NOT NULL, 
	fired_at DATETIME NOT NULL, 
	CONSTRAINT pk_schedules PRIMARY KEY (kind)
);
CREATE TABLE streams (
    workflow_uuid TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    "offset" INTEGER NOT NULL, function_id INTEGER NOT NULL DEFAULT 0, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, key, "offset"),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE unreleased (
	repository_id BIGINT NOT NULL, 
	branch TEXT NOT NULL, 
	"commit" TEXT NOT NULL, 
	package TEXT, 
	inputs TEXT NOT NULL, 
	since TEXT, 
	next_version TEXT, 
	total BIGINT NOT NULL, 
	commits JSON NOT NULL, 
	error TEXT, 
	CONSTRAINT pk_unreleased PRIMARY KEY (repository_id, branch), 
	CONSTRAINT fk_unreleased_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
CREATE TABLE web_sessions (
	id TEXT NOT NULL, 
	login TEXT NOT NULL, 
	sealed TEXT, 
	private_ids JSON NOT NULL, 
	public_ids JSON NOT NULL, 
	is_confirmed BOOLEAN NOT NULL, 
	check_at DATETIME NOT NULL, 
	expires_at DATETIME NOT NULL, 
	CONSTRAINT pk_web_sessions PRIMARY KEY (id)
);
CREATE TABLE workers (
	id TEXT NOT NULL, 
	beats BIGINT NOT NULL, 
	heartbeat_seconds DOUBLE NOT NULL, 
	seen_at DATETIME NOT NULL, 
	CONSTRAINT pk_workers PRIMARY KEY (id)
);
INSERT INTO "workers" VALUES('582748b2175e098d',1,10.0,'2026-12-29 21:32:34.900130');
CREATE TABLE workflow_events (
    workflow_uuid TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, key),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_events_history (
    workflow_uuid TEXT NOT NULL,
    function_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, function_id, key),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid)
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_input (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    inputs TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
);
INSERT INTO "workflow_input" VALUES('0663cc87558772-a78c72fb','{"namedArgs":{},"positionalArgs":["0663cc87558772-a78c72fb"]}',1798579955000);
INSERT INTO "workflow_input" VALUES('0663cc875f2619-a696d1e4','{"namedArgs":{},"positionalArgs":["0663cc875f2619-a696d1e4"]}',1798579955000);
INSERT INTO "workflow_input" VALUES('0663cc875f2642-86ab1723','{"namedArgs":{},"positionalArgs":["0663cc875f2642-86ab1723"]}',1798579956000);
INSERT INTO "workflow_input" VALUES('0663cc875f265a-48bcfad5','{"namedArgs":{},"positionalArgs":["0663cc875f265a-48bcfad5"]}',1798579956000);
CREATE TABLE workflow_output (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    output TEXT,
    error TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
);
CREATE TABLE workflow_schedules (
    schedule_id TEXT PRIMARY KEY,
    schedule_name TEXT NOT NULL UNIQUE,
    workflow_name TEXT NOT NULL,
    workflow_class_name TEXT,
    schedule TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'ACTIVE',
    context TEXT NOT NULL
, "last_fired_at" TEXT DEFAULT NULL, "automatic_backfill" BOOLEAN NOT NULL DEFAULT FALSE, "cron_timezone" TEXT DEFAULT NULL, "queue_name" TEXT DEFAULT NULL, "application_name" TEXT DEFAULT NULL);
CREATE TABLE workflow_status (
    workflow_uuid TEXT PRIMARY KEY,
    status TEXT,
    name TEXT,
    authenticated_user TEXT,
    assumed_role TEXT,
    authenticated_roles TEXT,
    request TEXT,
    output TEXT,
    error TEXT,
    executor_id TEXT,
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    updated_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    application_version TEXT,
    application_id TEXT,
    class_name TEXT DEFAULT NULL,
    config_name TEXT DEFAULT NULL,
    recovery_attempts INTEGER DEFAULT 0,
    queue_name TEXT,
    workflow_timeout_ms INTEGER,
    workflow_deadline_epoch_ms INTEGER,
    inputs TEXT,
    started_at_epoch_ms INTEGER,
    deduplication_id TEXT,
    priority INTEGER NOT NULL DEFAULT 0
, queue_partition_key TEXT, forked_from TEXT, "owner_xid" TEXT DEFAULT NULL, "parent_workflow_id" TEXT DEFAULT NULL, "serialization" TEXT DEFAULT NULL, "delay_until_epoch_ms" BIGINT DEFAULT NULL, "was_forked_from" BOOLEAN NOT NULL DEFAULT FALSE, "rate_limited" BOOLEAN NOT NULL DEFAULT FALSE, "completed_at" BIGINT, "attributes" TEXT, "schedule_name" TEXT, "debounce_deadline_epoch_ms" BIGINT DEFAULT NULL, "is_debounced" BOOLEAN NOT NULL DEFAULT FALSE, "application_name" TEXT DEFAULT NULL, "creator_xid" TEXT DEFAULT NULL);
INSERT INTO "workflow_status" VALUES('0663cc87558772-a78c72fb','PENDING','job',NULL,NULL,NULL,NULL,NULL,NULL,'582748b2175e098d',1798579955001,1798579955000,'1',NULL,NULL,NULL,1,'repo',NULL,NULL,NULL,1798579955000,NULL,0,'1 main',NULL,'5b4aceacc7cd9737b7042a0831e5dab6',NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'backline','cd9a00e3-5b31-4356-bcc4-0daf91057069');
INSERT INTO "workflow_status" VALUES('0663cc875f2619-a696d1e4','ENQUEUED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798579955002,1798579955000,'1',NULL,NULL,NULL,0,'repo',NULL,NULL,NULL,NULL,NULL,0,'1 main',NULL,NULL,NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'backline','875228d2-d901-49e3-aa63-0d7df60b5eec');
INSERT INTO "workflow_status" VALUES('0663cc875f2642-86ab1723','ENQUEUED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798579956001,1798579956000,'1',NULL,NULL,NULL,0,'repo',NULL,NULL,NULL,NULL,NULL,0,'1 main',NULL,NULL,NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'backline','a4988817-0c94-4184-8864-53b4ea53ff23');
INSERT INTO "workflow_status" VALUES('0663cc875f265a-48bcfad5','ENQUEUED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798579956002,1798579956000,'1',NULL,NULL,NULL,0,'repo',NULL,NULL,NULL,NULL,NULL,0,'1 main',NULL,NULL,NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'backline','deea69c7-1d59-4f0c-a5a4-0f186ec9ada8');
CREATE INDEX ix_deliveries_received_at ON deliveries (received_at);
CREATE INDEX ix_repositories_full_name ON repositories (full_name);
CREATE INDEX ix_repositories_installation_id ON repositories (installation_id);
CREATE INDEX ix_activity_repository_id_id ON activity (repository_id, id);
CREATE INDEX ix_commands_author ON commands (author);
CREATE INDEX ix_commands_repository_id ON commands (repository_id);
CREATE INDEX ix_jobs_identity ON jobs (identity);
CREATE INDEX ix_jobs_repository_id ON jobs (repository_id);
CREATE INDEX ix_jobs_state_repository_id ON jobs (state, repository_id);
CREATE INDEX ix_jobs_submit_at ON jobs (submit_at);
CREATE INDEX ix_pull_requests_repository_id_head_sha ON pull_requests (repository_id, head_sha);
CREATE INDEX ix_pull_requests_state_repository_id ON pull_requests (state, repository_id);
CREATE INDEX ix_pull_requests_opened_at_number_repository_id ON pull_requests (opened_at, number, repository_id);
CREATE INDEX ix_web_sessions_expires_at ON web_sessions (expires_at);
CREATE INDEX ix_releases_repository_id_branch ON releases (repository_id, branch);
CREATE INDEX ix_releases_state ON releases (state);
CREATE INDEX ix_unreleased_package ON unreleased (package);
CREATE INDEX ix_pending_registrations_uuid ON pending_registrations (uuid);
CREATE INDEX ix_compat_proposals_repository_id_line ON compat_proposals (repository_id, line);
CREATE INDEX ix_findings_state ON findings (state);
CREATE INDEX ix_line_closures_uuid ON line_closures (uuid);
CREATE INDEX ix_ci_registered_at ON ci_registered (at);
CREATE INDEX ix_ci_controls_repository_id_branch ON ci_controls (repository_id, branch);
CREATE INDEX ix_ci_heads_is_unresolved ON ci_heads (is_unresolved);
CREATE INDEX ix_ci_checks_repository_id_sha ON ci_checks (repository_id, sha);
CREATE INDEX ix_ci_heads_seen_at ON ci_heads (seen_at);
CREATE INDEX ix_backport_branches_repository_id_number ON backport_branches (repository_id, number);
CREATE INDEX ix_backports_state_repository_id ON backports (state, repository_id);
CREATE INDEX ix_backports_updated_at_repository_id_number_target ON backports (updated_at, repository_id, number, target);
CREATE INDEX ix_backports_repository_id_pull_number ON backports (repository_id, pull_number);
CREATE INDEX ix_backports_repository_id_target_state ON backports (repository_id, target, state);
CREATE INDEX workflow_status_created_at_index ON workflow_status (created_at);
CREATE INDEX idx_workflow_topic ON notifications (destination_uuid, topic);
CREATE INDEX "idx_workflow_status_delayed" ON "workflow_status" ("delay_until_epoch_ms") WHERE status = 'DELAYED';
CREATE INDEX "idx_workflow_status_forked_from" ON "workflow_status" ("forked_from") WHERE "forked_from" IS NOT NULL;
CREATE INDEX "idx_workflow_status_parent_workflow_id" ON "workflow_status" ("parent_workflow_id") WHERE "parent_workflow_id" IS NOT NULL;
CREATE UNIQUE INDEX "uq_workflow_status_dedup_id" ON "workflow_status" ("queue_name", "deduplication_id") WHERE "deduplication_id" IS NOT NULL;
CREATE INDEX "idx_workflow_status_pending" ON "workflow_status" ("created_at") WHERE "status" = 'PENDING';
CREATE INDEX "idx_workflow_status_failed" ON "workflow_status" ("status", "created_at") WHERE "status" IN ('ERROR', 'CANCELLED', 'MAX_RECOVERY_ATTEMPTS_EXCEEDED');
CREATE INDEX "idx_workflow_status_rate_limited" ON "workflow_status" ("queue_name", "started_at_epoch_ms") WHERE "rate_limited" = TRUE;
CREATE INDEX "idx_workflow_status_completed_at" ON "workflow_status" ("completed_at") WHERE "completed_at" IS NOT NULL;
CREATE INDEX "idx_workflow_status_started_at" ON "workflow_status" ("started_at_epoch_ms") WHERE "started_at_epoch_ms" IS NOT NULL;
CREATE INDEX "idx_workflow_status_schedule_name" ON "workflow_status" ("schedule_name") WHERE "schedule_name" IS NOT NULL;
CREATE UNIQUE INDEX "uq_application_versions_owner_version"
    ON application_versions ("application_name", "version_name")
    WHERE "application_name" IS NOT NULL;
CREATE UNIQUE INDEX "uq_application_versions_unclaimed_version"
    ON application_versions ("version_name")
    WHERE "application_name" IS NULL;
CREATE INDEX idx_workflow_input_retention
    ON workflow_input (retention_timestamp);
CREATE INDEX idx_workflow_output_retention
    ON workflow_output (retention_timestamp);
CREATE INDEX idx_operation_outputs_retention
    ON operation_outputs (retention_timestamp);
CREATE INDEX "idx_workflow_status_in_flight_v2" ON "workflow_status" ("queue_name", "status", "priority", "created_at", "application_name") WHERE "status" IN ('ENQUEUED', 'PENDING');
CREATE INDEX "idx_workflow_status_partition_dequeue_v3" ON "workflow_status" ("queue_name", "status", "queue_partition_key", "priority", "created_at", "workflow_uuid", "application_name") WHERE "status" IN ('ENQUEUED', 'PENDING') AND "queue_partition_key" IS NOT NULL;
CREATE INDEX "idx_operation_outputs_completed_at_function_name_v2" ON "operation_outputs" ("completed_at_epoch_ms", "function_name", "application_name");
CREATE INDEX "idx_workflow_status_deadline" ON "workflow_status" ("workflow_deadline_epoch_ms") WHERE "status" IN ('ENQUEUED', 'PENDING', 'DELAYED') AND "workflow_deadline_epoch_ms" IS NOT NULL;
CREATE INDEX "idx_application_versions_timestamp" ON "application_versions" ("version_timestamp" DESC);
CREATE INDEX "idx_application_versions_owner_timestamp" ON "application_versions" ("application_name", "version_timestamp" DESC);
COMMIT;
