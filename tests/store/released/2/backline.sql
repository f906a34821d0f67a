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
INSERT INTO "activity" VALUES(1,4294967298,'2026-12-25 20:18:38.757614','registration','KernelCompiler 1.7.1 registered','release-2.0: KernelCompiler 1.7.1 is blocked by DeviceArrays.');
INSERT INTO "activity" VALUES(2,4294967298,'2026-12-25 20:18:39.039330','registration','DeviceArrays 5.0.1 registered','Opened #1 against release-2.0.');
INSERT INTO "activity" VALUES(3,4294967298,'2026-12-25 20:18:39.828613','ci','CI on #1 at 017bae573','2 checks passed.');
INSERT INTO "activity" VALUES(4,4294967298,'2026-12-25 20:18:40.014063','command','maintainer on #1: /backline status','Gave the status.');
INSERT INTO "activity" VALUES(5,4294967298,'2026-12-25 20:18:40.461062','review','The repository was looked at again','Rebuilt #1 against release-2.0.');
INSERT INTO "activity" VALUES(6,4294967298,'2026-12-25 20:18:41.160423','backport','maintainer asked for #2 on release-1.4','Conflict in src/launch.jl.');
INSERT INTO "activity" VALUES(7,4294967298,'2026-12-25 20:18:41.295029','backport','maintainer asked for #2 on release-2.0','Proposed in #3.');
INSERT INTO "activity" VALUES(8,4294967298,'2026-12-25 20:18:41.367104','command','maintainer on #2: /backport 2.0 1.4','release-1.4: Conflict in src/launch.jl. release-2.0: Proposed in #3.');
INSERT INTO "activity" VALUES(9,4294967298,'2026-12-25 20:18:41.911458','review','The repository was looked at again','Rebuilt #1 against release-2.0.');
INSERT INTO "activity" VALUES(10,4294967298,'2026-12-25 20:18:41.965767','backport','maintainer asked for #2 on release-2.0','Merged in #3.');
INSERT INTO "activity" VALUES(11,4294967298,'2026-12-25 20:18:43.359573','command','maintainer on #1: /release release-2.0','Started the release of v2.0.4; see #1.');
INSERT INTO "activity" VALUES(12,4294967298,'2026-12-25 20:18:43.457987','ci','CI on release-2.0 at a66efa515','2 checks passed.');
INSERT INTO "activity" VALUES(13,4294967298,'2026-12-25 20:19:43.906342','release','Release v2.0.4 of release-2.0','The gate opened on a66efa515.');
INSERT INTO "activity" VALUES(14,4294967298,'2026-12-25 20:34:44.454338','registration','OrbitCore 2.0.4 registered','Nothing: no line needs a change.');
INSERT INTO "activity" VALUES(15,4294967298,'2026-12-25 20:49:45.367033','registration','Orbit 2.0.4 registered','Nothing: no line needs a change.');
INSERT INTO "activity" VALUES(16,4294967298,'2026-12-25 20:49:45.409691','release','Release v2.0.4 of release-2.0','Registered, with the expected tree hashes.');
INSERT INTO "activity" VALUES(17,4294967298,'2026-12-25 20:49:46.101899','backport','maintainer asked for #5 on release-2.0','Waiting for the merge.');
INSERT INTO "activity" VALUES(18,4294967298,'2026-12-25 20:49:46.125128','command','maintainer on #5: /backport 2.0','release-2.0: Waiting for the merge.');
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
INSERT INTO "application_versions" VALUES('e3399aca-4bc8-4cde-bb9e-e7d2ab17fac8','1',1798229917000,1798229917000,'backline');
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
INSERT INTO "backport_branches" VALUES(1,4294967298,'release-2.0','backport-2-to-release-2.0',0,'merged',3,'b2e0919c89dc53688c1144adbc4eda2c908814c5','["b2e0919c89dc53688c1144adbc4eda2c908814c5"]','[]',1,'{"commit": "b2e0919c89dc53688c1144adbc4eda2c908814c5", "faults": [], "floors": [], "unchecked": [], "gap": null}');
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
INSERT INTO "backport_sources" VALUES(4294967298,2,'Launch the last, partial block','','http://127.0.0.1:36287/orbital/Orbit.jl/pull/2','maintainer','main','0d567123fe2dccf8cdcaaeda2cc358ff2de2eb57','merged','2026-12-25 20:18:40.000000','21ca601c93b0e167aa861c341de2f037f5b37ec7','{}','{"labels": [], "reviewers": [], "assignees": [], "commits": 1, "base_commit": "eacef76a4c982c96a77998111d32b6b34adf0f83", "milestone": null}','{}','[]');
INSERT INTO "backport_sources" VALUES(4294967298,5,'Mend the docs','','http://127.0.0.1:36287/orbital/Orbit.jl/pull/5','maintainer','main','bebaa02faccb1ff545c5353e4428c22f5026e7f2','open',NULL,NULL,'{}','{"labels": [], "reviewers": [], "assignees": [], "commits": 1, "base_commit": "21ca601c93b0e167aa861c341de2f037f5b37ec7", "milestone": null}','{}','[]');
CREATE TABLE backport_sweeps (
	repository_id BIGINT NOT NULL, 
	read_until DATETIME NOT NULL, 
	CONSTRAINT pk_backport_sweeps PRIMARY KEY (repository_id), 
	CONSTRAINT fk_backport_sweeps_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "backport_sweeps" VALUES(4294967298,'2026-12-25 20:18:38.109363');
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
INSERT INTO "backports" VALUES(4294967298,2,'release-2.0','merged','maintainer',4294967321,'[]','[]',0,'2026-12-25 20:18:41.085554','2026-12-25 20:18:41.965767','1c40f30a96d7015ebcb056f43e5cf4fb','{"outcome": "clean", "onto": "46681fb7021ef7a750017f8d7bffce737fd9ca72", "picks": [{"source": "21ca601c93b0e167aa861c341de2f037f5b37ec7", "subject": "Launch the last, partial block (#2)", "outcome": "clean"}], "conflicts": [], "prerequisites": [], "by_hand": [], "places": [], "repeats": [], "stale_manifests": [], "version_changes": []}',NULL,1,3,'9faf9541168345e1d624e2eae22de821cd11fb5c','v2.0.4');
INSERT INTO "backports" VALUES(4294967298,2,'release-1.4','conflict','maintainer',4294967321,'[]','[]',0,'2026-12-25 20:18:41.088823','2026-12-25 20:18:41.160423','f6f019195fafa90eeacfa093882a741e','{"outcome": "conflict", "onto": "216d5e26fa5cd881d10227973e8a33fa96786e8e", "picks": [{"source": "21ca601c93b0e167aa861c341de2f037f5b37ec7", "subject": "Launch the last, partial block (#2)", "outcome": "conflict"}], "conflicts": ["src/launch.jl"], "prerequisites": [], "by_hand": ["git fetch origin release-1.4 21ca601c93b0e167aa861c341de2f037f5b37ec7", "git switch --no-track --create manual-2-to-release-1.4 origin/release-1.4", "git cherry-pick -x 21ca601c93b0e167aa861c341de2f037f5b37ec7", "# At each conflict: edit the files, `git add` them, then `git cherry-pick --continue`."], "places": [], "repeats": [], "stale_manifests": [], "version_changes": []}',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "backports" VALUES(4294967298,5,'release-2.0','waiting','maintainer',4294967367,'[]','[]',0,'2026-12-25 20:49:46.072348','2026-12-25 20:49:46.101899','fc57ed051b2e1e3cddb8f35449eb08a6','{"outcome": "clean", "onto": "a66efa515eeb9cc8edf578b667b6bb5179fddbdc", "picks": [{"source": "bebaa02faccb1ff545c5353e4428c22f5026e7f2", "subject": "Mend the docs", "outcome": "clean"}], "conflicts": [], "prerequisites": [], "by_hand": [], "places": [], "repeats": [], "stale_manifests": [], "version_changes": []}',NULL,NULL,NULL,NULL,NULL);
CREATE TABLE bump_checks (
	repository_id BIGINT NOT NULL, 
	number BIGINT NOT NULL, 
	head_sha TEXT NOT NULL, 
	changes_bounds BOOLEAN NOT NULL, 
	CONSTRAINT pk_bump_checks PRIMARY KEY (repository_id, number), 
	CONSTRAINT fk_bump_checks_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "bump_checks" VALUES(4294967298,1,'2f403384bcd7d18b920e0a6319c2414aaa6d4ffc',1);
INSERT INTO "bump_checks" VALUES(4294967298,3,'b2e0919c89dc53688c1144adbc4eda2c908814c5',0);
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
INSERT INTO "ci_attempts" VALUES(1,4294967298,'017bae573f1da37e3d765288e0dd904887120207','check 4294967308','check_run',4294967308,'Julia 1.10','github-actions','passed','success','2026-12-25 20:18:39.000000','http://127.0.0.1:36287/orbital/Orbit.jl/runs/4294967308',NULL,NULL,'null',0);
INSERT INTO "ci_attempts" VALUES(2,4294967298,'017bae573f1da37e3d765288e0dd904887120207','status 4294967311','status',4294967311,'buildkite/orbit','status','passed','success','2026-12-25 20:18:39.000000',NULL,NULL,NULL,'null',0);
INSERT INTO "ci_attempts" VALUES(3,4294967298,'a66efa515eeb9cc8edf578b667b6bb5179fddbdc','check 4294967336','check_run',4294967336,'Julia 1.10','github-actions','passed','success','2026-12-25 20:18:43.000000','http://127.0.0.1:36287/orbital/Orbit.jl/runs/4294967336',NULL,NULL,'null',0);
INSERT INTO "ci_attempts" VALUES(4,4294967298,'a66efa515eeb9cc8edf578b667b6bb5179fddbdc','status 4294967337','status',4294967337,'buildkite/orbit','status','passed','success','2026-12-25 20:18:43.000000',NULL,NULL,NULL,'null',0);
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
INSERT INTO "ci_checks" VALUES(1,4294967298,'017bae573f1da37e3d765288e0dd904887120207','check_run','Julia 1.10','passing','success','http://127.0.0.1:36287/orbital/Orbit.jl/runs/4294967308',NULL,'[]','[{"outcome": "passed", "reported": "success", "started_at": "2026-12-25T20:18:39+00:00", "url": "http://127.0.0.1:36287/orbital/Orbit.jl/runs/4294967308"}]');
INSERT INTO "ci_checks" VALUES(2,4294967298,'017bae573f1da37e3d765288e0dd904887120207','status','buildkite/orbit','passing','success',NULL,NULL,'[]','[{"outcome": "passed", "reported": "success", "started_at": "2026-12-25T20:18:39+00:00", "url": null}]');
INSERT INTO "ci_checks" VALUES(3,4294967298,'a66efa515eeb9cc8edf578b667b6bb5179fddbdc','check_run','Julia 1.10','passing','success','http://127.0.0.1:36287/orbital/Orbit.jl/runs/4294967336',NULL,'[]','[{"outcome": "passed", "reported": "success", "started_at": "2026-12-25T20:18:43+00:00", "url": "http://127.0.0.1:36287/orbital/Orbit.jl/runs/4294967336"}]');
INSERT INTO "ci_checks" VALUES(4,4294967298,'a66efa515eeb9cc8edf578b667b6bb5179fddbdc','status','buildkite/orbit','passing','success',NULL,NULL,'[]','[{"outcome": "passed", "reported": "success", "started_at": "2026-12-25T20:18:43+00:00", "url": null}]');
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
INSERT INTO "ci_heads" VALUES(4294967298,'486fef61a7607cf21efe1fcbb6663c90d12b5d0f','release-1.4','2026-12-25 20:18:38.181405','2026-12-25 20:18:38.181405',NULL,NULL,NULL,'2026-12-25 20:49:45.475781','2026-12-25 20:18:37.000000',NULL,'none','No check has tested this commit','{"state": "incomplete", "sentence": "No check has tested this commit", "checks": [{"name": "", "cause": "never ran", "evidence": ["No check has tested this commit."], "url": null, "base": null, "failures": [], "registrations": [], "blockers": [], "blocks": true, "rerunning": false}], "passed": [], "notes": [], "wants_control": false, "reported": false}',0,0,NULL,'{"commit": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": {"committed_at": 1798229917, "markers": [], "draft_skips_jobs": true, "jobs": [], "bumps": {}}}, "required": {"inputs": "eaa14dd58eb72d7fcb72ef3bd9cc1b5d", "value": []}}',NULL,0);
INSERT INTO "ci_heads" VALUES(4294967298,'33c5ca59088ce98a3339c37e17476c9018aad51b','release-2.0','2026-12-25 20:18:38.194570','2026-12-25 20:18:38.194570',NULL,NULL,NULL,'2026-12-25 20:49:45.500624','2026-12-25 20:18:37.000000',NULL,'none','No check has tested this commit','{"state": "incomplete", "sentence": "No check has tested this commit", "checks": [{"name": "", "cause": "never ran", "evidence": ["No check has tested this commit."], "url": null, "base": null, "failures": [], "registrations": [], "blockers": [], "blocks": true, "rerunning": false}], "passed": [], "notes": [], "wants_control": false, "reported": false}',0,0,NULL,'{"commit": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": {"committed_at": 1798229917, "markers": [], "draft_skips_jobs": true, "jobs": [], "bumps": {}}}, "required": {"inputs": "c0a63133fcf6868d3be4dc9f1e022a28", "value": []}}',NULL,0);
INSERT INTO "ci_heads" VALUES(4294967298,'3aba94193c21ec0bb61889ac8f08a49295f04448','release-3.0','2026-12-25 20:18:38.209103','2026-12-25 20:18:38.209103',NULL,NULL,NULL,'2026-12-25 20:49:45.523735','2026-12-25 20:18:37.000000',NULL,'none','No check has tested this commit','{"state": "incomplete", "sentence": "No check has tested this commit", "checks": [{"name": "", "cause": "never ran", "evidence": ["No check has tested this commit."], "url": null, "base": null, "failures": [], "registrations": [], "blockers": [], "blocks": true, "rerunning": false}], "passed": [], "notes": [], "wants_control": false, "reported": false}',0,0,NULL,'{"commit": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": {"committed_at": 1798229917, "markers": [], "draft_skips_jobs": true, "jobs": [], "bumps": {}}}, "required": {"inputs": "7e83ab2355f268fe216c995d3b8aac82", "value": []}}',NULL,0);
INSERT INTO "ci_heads" VALUES(4294967298,'017bae573f1da37e3d765288e0dd904887120207','release-2.0','2026-12-25 20:18:39.286206',NULL,NULL,NULL,'2026-12-25 20:18:39.813749','2026-12-25 20:18:39.896470','2026-12-25 20:18:39.000000',NULL,'passing','2 checks passed','{"state": "green", "sentence": "2 checks passed", "checks": [], "passed": ["Julia 1.10", "buildkite/orbit"], "notes": ["No log says which version of Codegen was tested.", "No log says which version of KernelCompiler was tested."], "wants_control": false, "reported": true}',0,0,'e471556b43da2b554f343423e08022a1','{"commit": {"inputs": "7de781eae18478aeda775f8266787693", "value": {"committed_at": 1798229919, "markers": [], "draft_skips_jobs": true, "jobs": [], "bumps": {"KernelCompiler": "1.7.1", "Codegen": "10.0.0"}}}, "required": {"inputs": "c0a63133fcf6868d3be4dc9f1e022a28", "value": []}}','c6e8581d45f081c14af566888e302074',0);
INSERT INTO "ci_heads" VALUES(4294967298,'cbaa14ad763dad7f45df36052ec1c495f1d019e0','release-2.0','2026-12-25 20:18:40.451223',NULL,NULL,NULL,NULL,'2026-12-25 20:49:45.588122','2026-12-25 20:18:40.000000',NULL,'none','No check has tested this commit','{"state": "incomplete", "sentence": "No check has tested this commit", "checks": [{"name": "", "cause": "never ran", "evidence": ["No check has tested this commit."], "url": null, "base": null, "failures": [], "registrations": [], "blockers": [], "blocks": true, "rerunning": false}], "passed": [], "notes": [], "wants_control": false, "reported": false}',0,0,NULL,'{"commit": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": {"committed_at": 1798229920, "markers": [], "draft_skips_jobs": true, "jobs": [], "bumps": {}}}, "required": {"inputs": "c0a63133fcf6868d3be4dc9f1e022a28", "value": []}}',NULL,0);
INSERT INTO "ci_heads" VALUES(4294967298,'216d5e26fa5cd881d10227973e8a33fa96786e8e','release-1.4','2026-12-25 20:18:40.528757','2026-12-25 20:18:40.528757',NULL,NULL,NULL,'2026-12-25 20:49:45.614459','2026-12-25 20:18:40.000000',NULL,'none','No check has tested this commit','{"state": "incomplete", "sentence": "No check has tested this commit", "checks": [{"name": "", "cause": "never ran", "evidence": ["No check has tested this commit."], "url": null, "base": null, "failures": [], "registrations": [], "blockers": [], "blocks": true, "rerunning": false}], "passed": [], "notes": [], "wants_control": false, "reported": false}',0,0,NULL,'{"commit": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": {"committed_at": 1798229920, "markers": [], "draft_skips_jobs": true, "jobs": [], "bumps": {}}}, "required": {"inputs": "eaa14dd58eb72d7fcb72ef3bd9cc1b5d", "value": []}}',NULL,0);
INSERT INTO "ci_heads" VALUES(4294967298,'46681fb7021ef7a750017f8d7bffce737fd9ca72','release-2.0','2026-12-25 20:18:40.543281','2026-12-25 20:18:40.543281',NULL,NULL,NULL,'2026-12-25 20:49:45.641472','2026-12-25 20:18:40.000000',NULL,'none','No check has tested this commit','{"state": "incomplete", "sentence": "No check has tested this commit", "checks": [{"name": "", "cause": "never ran", "evidence": ["No check has tested this commit."], "url": null, "base": null, "failures": [], "registrations": [], "blockers": [], "blocks": true, "rerunning": false}], "passed": [], "notes": [], "wants_control": false, "reported": false}',0,0,NULL,'{"commit": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": {"committed_at": 1798229920, "markers": [], "draft_skips_jobs": true, "jobs": [], "bumps": {}}}, "required": {"inputs": "c0a63133fcf6868d3be4dc9f1e022a28", "value": []}}',NULL,0);
INSERT INTO "ci_heads" VALUES(4294967298,'b2e0919c89dc53688c1144adbc4eda2c908814c5','release-2.0','2026-12-25 20:18:41.295029',NULL,NULL,NULL,NULL,'2026-12-25 20:49:45.663549','2026-12-25 20:18:41.295029',NULL,'none','No check has tested this commit','{"state": "incomplete", "sentence": "No check has tested this commit", "checks": [{"name": "", "cause": "never ran", "evidence": ["No check has tested this commit."], "url": null, "base": null, "failures": [], "registrations": [], "blockers": [], "blocks": true, "rerunning": false}], "passed": [], "notes": [], "wants_control": false, "reported": false}',0,0,NULL,'{"commit": {"inputs": "fc5c74074a2c59dc5f95dc30f8924f88", "value": {"committed_at": 1798229921, "markers": [], "draft_skips_jobs": true, "jobs": [], "bumps": {}}}, "required": {"inputs": "c0a63133fcf6868d3be4dc9f1e022a28", "value": []}}',NULL,0);
INSERT INTO "ci_heads" VALUES(4294967298,'2f403384bcd7d18b920e0a6319c2414aaa6d4ffc','release-2.0','2026-12-25 20:18:41.906631',NULL,NULL,NULL,NULL,'2026-12-25 20:49:45.685809','2026-12-25 20:18:41.906631',NULL,'none','No check has tested this commit','{"state": "incomplete", "sentence": "No check has tested this commit", "checks": [{"name": "", "cause": "never ran", "evidence": ["No check has tested this commit."], "url": null, "base": null, "failures": [], "registrations": [], "blockers": [], "blocks": true, "rerunning": false}], "passed": [], "notes": ["No log says which version of Codegen was tested.", "No log says which version of KernelCompiler was tested."], "wants_control": false, "reported": false}',0,0,NULL,'{"commit": {"inputs": "7de781eae18478aeda775f8266787693", "value": {"committed_at": 1798229921, "markers": [], "draft_skips_jobs": true, "jobs": [], "bumps": {"KernelCompiler": "1.7.1", "Codegen": "10.0.0"}}}, "required": {"inputs": "c0a63133fcf6868d3be4dc9f1e022a28", "value": []}}',NULL,0);
INSERT INTO "ci_heads" VALUES(4294967298,'9faf9541168345e1d624e2eae22de821cd11fb5c','release-2.0','2026-12-25 20:18:42.042718','2026-12-25 20:18:42.042718',NULL,NULL,NULL,'2026-12-25 20:49:45.709620','2026-12-25 20:18:41.000000',NULL,'none','No check has tested this commit','{"state": "incomplete", "sentence": "No check has tested this commit", "checks": [{"name": "", "cause": "never ran", "evidence": ["No check has tested this commit."], "url": null, "base": null, "failures": [], "registrations": [], "blockers": [], "blocks": true, "rerunning": false}], "passed": [], "notes": [], "wants_control": false, "reported": false}',0,0,NULL,'{"commit": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": {"committed_at": 1798229921, "markers": [], "draft_skips_jobs": true, "jobs": [], "bumps": {}}}, "required": {"inputs": "c0a63133fcf6868d3be4dc9f1e022a28", "value": []}}',NULL,0);
INSERT INTO "ci_heads" VALUES(4294967298,'a66efa515eeb9cc8edf578b667b6bb5179fddbdc','release-2.0','2026-12-25 20:18:42.773086','2026-12-25 20:18:42.773086','2026-12-25 20:19:43.898328',NULL,'2026-12-25 20:18:43.447404','2026-12-25 20:18:43.500604','2026-12-25 20:18:43.000000',NULL,'passing','2 checks passed','{"state": "green", "sentence": "2 checks passed", "checks": [], "passed": ["Julia 1.10", "buildkite/orbit"], "notes": [], "wants_control": false, "reported": true}',0,0,'259c27661f5d32ed90f9a1d97c1dfa13','{"commit": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": {"committed_at": 1798229922, "markers": [], "draft_skips_jobs": true, "jobs": [], "bumps": {}}}, "required": {"inputs": "c0a63133fcf6868d3be4dc9f1e022a28", "value": []}}',NULL,0);
CREATE TABLE ci_registered (
	name TEXT NOT NULL, 
	version TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	CONSTRAINT pk_ci_registered PRIMARY KEY (name, version)
);
INSERT INTO "ci_registered" VALUES('KernelCompiler','1.7.1','2026-12-25 20:18:38.757614');
INSERT INTO "ci_registered" VALUES('DeviceArrays','5.0.1','2026-12-25 20:18:39.039330');
INSERT INTO "ci_registered" VALUES('OrbitCore','2.0.4','2026-12-25 20:34:44.454338');
INSERT INTO "ci_registered" VALUES('Orbit','2.0.4','2026-12-25 20:49:45.367033');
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
INSERT INTO "ci_support" VALUES(4294967298,'release-1.4','216d5e26fa5cd881d10227973e8a33fa96786e8e','{"branch": "release-1.4", "rows": [{"axis": "Julia", "label": "1.10", "standing": "should work, untested", "claimed": true, "resolves": true, "in_ci": [], "tested": null, "failing": []}, {"axis": "Julia", "label": "1.11", "standing": "should work, untested", "claimed": true, "resolves": true, "in_ci": [], "tested": null, "failing": []}, {"axis": "Julia", "label": "1.12", "standing": "should work, untested", "claimed": true, "resolves": true, "in_ci": [], "tested": null, "failing": []}, {"axis": "Julia", "label": "1.13", "standing": "should work, untested", "claimed": true, "resolves": true, "in_ci": [], "tested": null, "failing": []}], "notes": []}','### Support on release-1.4

| Julia | Status | Claimed | Resolves |
| --- | --- | --- | --- |
| 1.10 | should work, untested | yes | yes |
| 1.11 | should work, untested | yes | yes |
| 1.12 | should work, untested | yes | yes |
| 1.13 | should work, untested | yes | yes |
','[{"axis": "Julia", "svg": "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"186\" height=\"20\" role=\"img\" aria-label=\"release-1.4 Julia: untested\"><title>release-1.4 Julia: untested</title><rect width=\"122\" height=\"20\" fill=\"#333\"/><rect x=\"122\" width=\"64\" height=\"20\" fill=\"#555\"/><g fill=\"#fff\" font-family=\"Verdana,DejaVu Sans,sans-serif\" font-size=\"11\"><text x=\"6\" y=\"14\" textLength=\"110\">release-1.4 Julia</text><text x=\"128\" y=\"14\" textLength=\"52\">untested</text></g></svg>"}]','c00521ea0e10b92c1a2fe24f6098e783','2026-12-25 20:18:40.528757');
INSERT INTO "ci_support" VALUES(4294967298,'release-2.0','a66efa515eeb9cc8edf578b667b6bb5179fddbdc','{"branch": "release-2.0", "rows": [{"axis": "Julia", "label": "1.10", "standing": "tested", "claimed": true, "resolves": true, "in_ci": [], "tested": {"check": "Julia 1.10", "at": "2026-12-25T20:18:43+00:00", "url": "http://127.0.0.1:36287/orbital/Orbit.jl/runs/4294967336"}, "failing": []}, {"axis": "Julia", "label": "1.11", "standing": "should work, untested", "claimed": true, "resolves": true, "in_ci": [], "tested": null, "failing": []}, {"axis": "Julia", "label": "1.12", "standing": "should work, untested", "claimed": true, "resolves": true, "in_ci": [], "tested": null, "failing": []}, {"axis": "Julia", "label": "1.13", "standing": "should work, untested", "claimed": true, "resolves": true, "in_ci": [], "tested": null, "failing": []}], "notes": []}','### Support on release-2.0

| Julia | Status | Claimed | Resolves | Last passed |
| --- | --- | --- | --- | --- |
| 1.10 | tested | yes | yes | 2026-12-25 |
| 1.11 | should work, untested | yes | yes |  |
| 1.12 | should work, untested | yes | yes |  |
| 1.13 | should work, untested | yes | yes |  |
','[{"axis": "Julia", "svg": "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"206\" height=\"20\" role=\"img\" aria-label=\"release-2.0 Julia: tested 1.10\"><title>release-2.0 Julia: tested 1.10</title><rect width=\"122\" height=\"20\" fill=\"#333\"/><rect x=\"122\" width=\"84\" height=\"20\" fill=\"#9a6700\"/><g fill=\"#fff\" font-family=\"Verdana,DejaVu Sans,sans-serif\" font-size=\"11\"><text x=\"6\" y=\"14\" textLength=\"110\">release-2.0 Julia</text><text x=\"128\" y=\"14\" textLength=\"72\">tested 1.10</text></g></svg>"}]','a42b4f334e0eeedb8c7e4bcbf7a9fe67','2026-12-25 20:18:43.562452');
INSERT INTO "ci_support" VALUES(4294967298,'release-3.0','3aba94193c21ec0bb61889ac8f08a49295f04448','{"branch": "release-3.0", "rows": [{"axis": "Julia", "label": "1.10", "standing": "should work, untested", "claimed": true, "resolves": true, "in_ci": [], "tested": null, "failing": []}, {"axis": "Julia", "label": "1.11", "standing": "should work, untested", "claimed": true, "resolves": true, "in_ci": [], "tested": null, "failing": []}, {"axis": "Julia", "label": "1.12", "standing": "should work, untested", "claimed": true, "resolves": true, "in_ci": [], "tested": null, "failing": []}, {"axis": "Julia", "label": "1.13", "standing": "should work, untested", "claimed": true, "resolves": true, "in_ci": [], "tested": null, "failing": []}], "notes": []}','### Support on release-3.0

| Julia | Status | Claimed | Resolves |
| --- | --- | --- | --- |
| 1.10 | should work, untested | yes | yes |
| 1.11 | should work, untested | yes | yes |
| 1.12 | should work, untested | yes | yes |
| 1.13 | should work, untested | yes | yes |
','[{"axis": "Julia", "svg": "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"186\" height=\"20\" role=\"img\" aria-label=\"release-3.0 Julia: untested\"><title>release-3.0 Julia: untested</title><rect width=\"122\" height=\"20\" fill=\"#333\"/><rect x=\"122\" width=\"64\" height=\"20\" fill=\"#555\"/><g fill=\"#fff\" font-family=\"Verdana,DejaVu Sans,sans-serif\" font-size=\"11\"><text x=\"6\" y=\"14\" textLength=\"110\">release-3.0 Julia</text><text x=\"128\" y=\"14\" textLength=\"52\">untested</text></g></svg>"}]','b022982e8c22dddd136b57b8beb31514','2026-12-25 20:18:38.209103');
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
INSERT INTO "commands" VALUES(4294967313,4294967298,1,1,'maintainer','[{"name": "backline", "words": ["status"], "is_alone": true}]',0,1,0,'2026-12-25 20:18:39.000000');
INSERT INTO "commands" VALUES(4294967321,4294967298,2,1,'maintainer','[{"name": "backport", "words": ["2.0", "1.4"], "is_alone": true}]',1,1,0,'2026-12-25 20:18:41.000000');
INSERT INTO "commands" VALUES(4294967332,4294967298,1,1,'maintainer','[{"name": "release", "words": ["release-2.0"], "is_alone": true}]',1,1,0,'2026-12-25 20:18:43.000000');
INSERT INTO "commands" VALUES(4294967367,4294967298,5,1,'maintainer','[{"name": "backport", "words": ["2.0"], "is_alone": true}]',1,1,0,'2026-12-25 20:49:45.000000');
CREATE TABLE comments (
	repository_id BIGINT NOT NULL, 
	number BIGINT NOT NULL, 
	"key" TEXT NOT NULL, 
	comment_id BIGINT, 
	digest TEXT, 
	CONSTRAINT pk_comments PRIMARY KEY (repository_id, number, "key"), 
	CONSTRAINT fk_comments_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "comments" VALUES(4294967298,1,'reply 4294967313 0',4294967315,'8018296725ea06d7eb486584b63f3ece');
INSERT INTO "comments" VALUES(4294967298,2,'backport status',4294967324,'3345841242512241ac7929ddf28985f8');
INSERT INTO "comments" VALUES(4294967298,1,'release after #1',4294967331,'7ad9e8a7feb0254be48943e9e1e7fd64');
INSERT INTO "comments" VALUES(4294967298,1,'reply 4294967332 0',4294967334,'d96e42c6be156bd7ec6aca723134c5cb');
INSERT INTO "comments" VALUES(4294967298,1,'release 1 wave 1 2026-12-25 20:19:43.903175+00:00 0',4294967338,'d36526fe04222ca809ea91fdad254d94');
INSERT INTO "comments" VALUES(4294967298,1,'release 1 wave 2 2026-12-25 20:19:43.903175+00:00 0',4294967354,'2dbf23972c432d42f8dad877db351510');
INSERT INTO "comments" VALUES(4294967298,5,'backport status',4294967369,'62c6b4a140ff4da810f02f91e0357071');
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
INSERT INTO "compat_proposals" VALUES(1,4294967298,'release-2.0','merged',1,'compathelper/backline/release-2.0','[]','[{"key": "stranded:KernelCompiler@1.7.1", "upstream": "KernelCompiler", "version": "1.7.1", "edits": [["OrbitCore/Project.toml", "Codegen", "9", "9, 10"]]}]','["2f403384bcd7d18b920e0a6319c2414aaa6d4ffc"]','6271e08c03a8f28eb2ad0ce51834a118 a024aaff34141d00d42e2e9136c36b76',1,0,0,NULL);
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
INSERT INTO "deliveries" VALUES('bc485d17-3370-4656-8bd3-fbe31a415b5d','installation','created',NULL,'2026-12-25 20:18:37.745638');
INSERT INTO "deliveries" VALUES('3e48a06d-c873-45c2-be18-0c5b1a9e4ff2','pull_request','opened',4294967298,'2026-12-25 20:18:39.292555');
INSERT INTO "deliveries" VALUES('70cfe4f2-4e5a-4ce3-9ce8-860e04c14e97','check_run','created',4294967298,'2026-12-25 20:18:39.773299');
INSERT INTO "deliveries" VALUES('8e162529-962a-491f-b990-66bdea5581f4','check_run','completed',4294967298,'2026-12-25 20:18:39.782308');
INSERT INTO "deliveries" VALUES('071c66a3-339f-44be-bcf7-e82b994b0559','check_suite','completed',4294967298,'2026-12-25 20:18:39.797985');
INSERT INTO "deliveries" VALUES('ed604437-b732-4594-a997-ca3bf8db93bb','status',NULL,4294967298,'2026-12-25 20:18:39.813749');
INSERT INTO "deliveries" VALUES('761dfbe3-c0b3-49a7-9e7e-f162e30c9c47','issue_comment','created',4294967298,'2026-12-25 20:18:39.933396');
INSERT INTO "deliveries" VALUES('d0fbacc8-5587-4b84-aa46-461f1290a4bd','push',NULL,4294967298,'2026-12-25 20:18:40.050197');
INSERT INTO "deliveries" VALUES('27042012-6c8b-4c21-914f-3500b7e6b9d4','push',NULL,4294967298,'2026-12-25 20:18:40.066506');
INSERT INTO "deliveries" VALUES('d1d341bc-9022-4614-9d68-1b0975a662bd','push',NULL,4294967298,'2026-12-25 20:18:40.089090');
INSERT INTO "deliveries" VALUES('ea62b93e-54c2-46a4-aa36-688218cce854','pull_request','opened',4294967298,'2026-12-25 20:18:40.123184');
INSERT INTO "deliveries" VALUES('dff23e65-90a2-40d0-8172-86ee618d540c','push',NULL,4294967298,'2026-12-25 20:18:40.157093');
INSERT INTO "deliveries" VALUES('b4c2272f-9e4b-497e-8b06-56dc72d5bc3c','pull_request','synchronize',4294967298,'2026-12-25 20:18:40.427105');
INSERT INTO "deliveries" VALUES('eae08b22-93b8-4e29-b60a-b1e38d032c25','issue_comment','created',4294967298,'2026-12-25 20:18:41.006634');
INSERT INTO "deliveries" VALUES('94643227-d762-453d-b5cd-c372fe2031e7','pull_request','opened',4294967298,'2026-12-25 20:18:41.299770');
INSERT INTO "deliveries" VALUES('b5b86012-0cef-4992-9677-cee12750b018','push',NULL,4294967298,'2026-12-25 20:18:41.620341');
INSERT INTO "deliveries" VALUES('cf6d5cfe-632d-42ba-8a13-488c336ee8d1','pull_request','closed',4294967298,'2026-12-25 20:18:41.631991');
INSERT INTO "deliveries" VALUES('9d756b1f-f7d8-44a3-9d40-c10c6b9f5410','pull_request','synchronize',4294967298,'2026-12-25 20:18:41.886194');
INSERT INTO "deliveries" VALUES('fd2aa332-bd3d-4448-a4d8-03b1b8af22be','push',NULL,4294967298,'2026-12-25 20:18:42.619753');
INSERT INTO "deliveries" VALUES('c4d2b70e-c2a2-4aec-8252-1f44ab07db2c','pull_request','closed',4294967298,'2026-12-25 20:18:42.633915');
INSERT INTO "deliveries" VALUES('1a29b5c6-1e2d-4015-9365-3cdcc3e136ce','issue_comment','created',4294967298,'2026-12-25 20:18:43.084559');
INSERT INTO "deliveries" VALUES('88be7b1a-8210-44a6-a22e-125629268677','check_run','created',4294967298,'2026-12-25 20:18:43.384676');
INSERT INTO "deliveries" VALUES('4b8635c3-26f5-4e4c-b037-86fca440cffa','check_run','completed',4294967298,'2026-12-25 20:18:43.400846');
INSERT INTO "deliveries" VALUES('c9fbb926-837d-4194-8b72-186dae40dfc4','check_suite','completed',4294967298,'2026-12-25 20:18:43.426762');
INSERT INTO "deliveries" VALUES('0a81dafd-9398-46e7-bfce-e73aa645666f','status',NULL,4294967298,'2026-12-25 20:18:43.447404');
INSERT INTO "deliveries" VALUES('5c27655a-9463-447f-af04-160f724407ad','commit_comment','created',4294967298,'2026-12-25 20:19:44.046036');
INSERT INTO "deliveries" VALUES('bdae3119-3058-4e11-8e99-7d95a7ba5b77','commit_comment','created',4294967298,'2026-12-25 20:19:44.095438');
INSERT INTO "deliveries" VALUES('2cc6b8fa-cd2a-4f3d-b33d-ada149ea82dc','commit_comment','created',4294967298,'2026-12-25 20:34:44.809693');
INSERT INTO "deliveries" VALUES('b85f2c9a-eeb1-45e1-b855-2d386b6b8442','commit_comment','created',4294967298,'2026-12-25 20:34:44.845806');
INSERT INTO "deliveries" VALUES('0b5399c5-431d-4b3b-baf0-a5371940d274','push',NULL,4294967298,'2026-12-25 20:34:45.017884');
INSERT INTO "deliveries" VALUES('947e16f0-3d3f-465d-87bf-7d0e59b3883d','pull_request','opened',4294967298,'2026-12-25 20:49:45.967516');
INSERT INTO "deliveries" VALUES('54328f28-5fc5-4b27-8e5a-2e1000be34e3','issue_comment','created',4294967298,'2026-12-25 20:49:45.975976');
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
INSERT INTO "findings" VALUES(1,1,'behind:Codegen@10.0.0','behind','optional','Codegen','10.0.0','{"kind": "behind", "state": "optional", "upstream": "Codegen", "version": "10.0.0", "blockers": ["KernelCompiler"], "holdups": [{"name": "KernelCompiler", "version": "2.0.0", "dependency": "Codegen", "allowed": "9.x", "needed": "10.0.0"}], "edits": [], "julia": ["1.10", "1.11", "1.12", "1.13"], "summary": "The line does not admit Codegen 10.0.0.", "explanation": ["Codegen 10.0.0 is asked for.", "OrbitCore/Project.toml has Codegen = \"9\", which admits 9.6.0.", "That leaves no version of Codegen.", "KernelCompiler 2.0.0 admits only Codegen 9.x, and 10.0.0 is needed.", "No edit of ours can help until KernelCompiler makes a release."], "proof": {"steps": [{"subject": "", "versions": "", "dependency": "Codegen", "allowed": "10.0.0", "ours": true, "sentence": "Codegen 10.0.0 is asked for."}, {"subject": "OrbitCore/Project.toml", "versions": "", "dependency": "Codegen", "allowed": "9.x", "ours": true, "sentence": "OrbitCore/Project.toml has Codegen = \"9\", which admits 9.6.0."}], "conclusion": "That leaves no version of Codegen.", "clash": "Codegen"}, "installs": {}, "port": null, "waiting": [], "follow_ups": [], "pending": []}','2026-12-25 20:18:38.068500',0);
INSERT INTO "findings" VALUES(3,2,'behind:KernelCompiler@2.0.0','behind','optional','KernelCompiler','2.0.0','{"kind": "behind", "state": "optional", "upstream": "KernelCompiler", "version": "2.0.0", "blockers": [], "holdups": [], "edits": [{"file": "OrbitCore/Project.toml", "name": "KernelCompiler", "old": "1", "new": "1, 2"}], "julia": ["1.10", "1.11", "1.12", "1.13"], "summary": "The line does not admit KernelCompiler 2.0.0.", "explanation": ["KernelCompiler 2.0.0 is asked for.", "OrbitCore/Project.toml has KernelCompiler = \"1\", which admits 1.7.0 to 1.7.1.", "That leaves no version of KernelCompiler.", "Backline makes this edit only when asked, because the line does not hold the newest release."], "proof": {"steps": [{"subject": "", "versions": "", "dependency": "KernelCompiler", "allowed": "2.0.0", "ours": true, "sentence": "KernelCompiler 2.0.0 is asked for."}, {"subject": "OrbitCore/Project.toml", "versions": "", "dependency": "KernelCompiler", "allowed": "1.x", "ours": true, "sentence": "OrbitCore/Project.toml has KernelCompiler = \"1\", which admits 1.7.0 to 1.7.1."}], "conclusion": "That leaves no version of KernelCompiler.", "clash": "KernelCompiler"}, "installs": {"KernelCompiler": "2.0.0"}, "port": null, "waiting": [], "follow_ups": [], "pending": []}','2026-12-25 20:18:38.068500',0);
INSERT INTO "findings" VALUES(4,3,'behind:Codegen@10.0.0','behind','optional','Codegen','10.0.0','{"kind": "behind", "state": "optional", "upstream": "Codegen", "version": "10.0.0", "blockers": [], "holdups": [], "edits": [{"file": "OrbitCore/Project.toml", "name": "Codegen", "old": "9", "new": "9, 10"}, {"file": "OrbitCore/Project.toml", "name": "KernelCompiler", "old": "0.9", "new": "0.9, 1"}], "julia": ["1.10", "1.11", "1.12", "1.13"], "summary": "The line does not admit Codegen 10.0.0.", "explanation": ["Codegen 10.0.0 is asked for.", "OrbitCore/Project.toml has Codegen = \"9\", which admits 9.6.0.", "That leaves no version of Codegen.", "Backline makes this edit only when asked, because the line does not hold the newest release."], "proof": {"steps": [{"subject": "", "versions": "", "dependency": "Codegen", "allowed": "10.0.0", "ours": true, "sentence": "Codegen 10.0.0 is asked for."}, {"subject": "OrbitCore/Project.toml", "versions": "", "dependency": "Codegen", "allowed": "9.x", "ours": true, "sentence": "OrbitCore/Project.toml has Codegen = \"9\", which admits 9.6.0."}], "conclusion": "That leaves no version of Codegen.", "clash": "Codegen"}, "installs": {"Codegen": "10.0.0", "KernelCompiler": "1.7.1"}, "port": null, "waiting": [], "follow_ups": [], "pending": []}','2026-12-25 20:18:38.068500',0);
INSERT INTO "findings" VALUES(5,3,'behind:KernelCompiler@2.0.0','behind','optional','KernelCompiler','2.0.0','{"kind": "behind", "state": "optional", "upstream": "KernelCompiler", "version": "2.0.0", "blockers": [], "holdups": [], "edits": [{"file": "OrbitCore/Project.toml", "name": "KernelCompiler", "old": "0.9", "new": "0.9, 2"}], "julia": ["1.10", "1.11", "1.12", "1.13"], "summary": "The line does not admit KernelCompiler 2.0.0.", "explanation": ["KernelCompiler 2.0.0 is asked for.", "OrbitCore/Project.toml has KernelCompiler = \"0.9\", which admits 0.9.0.", "That leaves no version of KernelCompiler.", "Backline makes this edit only when asked, because the line does not hold the newest release."], "proof": {"steps": [{"subject": "", "versions": "", "dependency": "KernelCompiler", "allowed": "2.0.0", "ours": true, "sentence": "KernelCompiler 2.0.0 is asked for."}, {"subject": "OrbitCore/Project.toml", "versions": "", "dependency": "KernelCompiler", "allowed": "0.9.x", "ours": true, "sentence": "OrbitCore/Project.toml has KernelCompiler = \"0.9\", which admits 0.9.0."}], "conclusion": "That leaves no version of KernelCompiler.", "clash": "KernelCompiler"}, "installs": {"KernelCompiler": "2.0.0"}, "port": null, "waiting": [], "follow_ups": [], "pending": []}','2026-12-25 20:18:38.068500',0);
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
INSERT INTO "jobs" VALUES('06637b077471b1-643cf8d8','housekeeping','housekeeping',NULL,'{}',NULL,NULL,'506c73a3e1b48358083f2f1a6d9ed6ae',NULL,'done',1,0,'10ec05f276b78e09',NULL,'2026-12-25 20:18:37.462957',NULL,'2026-12-25 20:18:37.602217');
INSERT INTO "jobs" VALUES('06637b07746e0b-76f706b6','sweep','sweep',NULL,'{}',NULL,NULL,'54adae1fb045e3753a920f0c21b2fa89',NULL,'done',1,0,'b33d04fa46267772',NULL,'2026-12-25 20:18:37.462017',NULL,'2026-12-25 20:18:37.640225');
INSERT INTO "jobs" VALUES('06637b07747038-77d86c07','deliveries.recover','deliveries',NULL,'{}',NULL,NULL,'643b80603cfa20beb780f0212e3fc486',NULL,'done',1,0,'2afb7274d05e88e0',NULL,'2026-12-25 20:18:37.462577',NULL,'2026-12-25 20:18:37.602769');
INSERT INTO "jobs" VALUES('06637b077472f4-352d0a0c','pending.poll','registries',NULL,'{}',NULL,NULL,'7abb25d4d962a9884dacfb66a39b5b7f',NULL,'done',1,0,'78013c516ff69d13',NULL,'2026-12-25 20:18:37.463280',NULL,'2026-12-25 20:18:37.650652');
INSERT INTO "jobs" VALUES('06637b0774741b-6299c003','setup.apply_allow_list','installations',NULL,'{}',NULL,NULL,'aecbf9ba5a5369f6dca14e21417b5a6d',NULL,'done',1,0,'404f4a36570e7538',NULL,'2026-12-25 20:18:37.463576',NULL,'2026-12-25 20:18:37.601095');
INSERT INTO "jobs" VALUES('06637b0774687c-c78b445f','registries.poll','registries',NULL,'{}',NULL,NULL,'fa24dddd91cc85592847994d5555ef92',NULL,'done',1,0,'87086ea2af516cd0',NULL,'2026-12-25 20:18:37.460571',NULL,'2026-12-25 20:18:37.624403');
INSERT INTO "jobs" VALUES('06637b077715eb-e3c1d05d','deliveries.recover','deliveries',NULL,'{}',NULL,NULL,'643b80603cfa20beb780f0212e3fc486',NULL,'done',1,0,'1317bf7a925a8ad7',NULL,'2026-12-25 20:18:37.636054',NULL,'2026-12-25 20:18:37.680721');
INSERT INTO "jobs" VALUES('06637b0777162b-a2b5a60a','installations.list','installations',NULL,'{}',NULL,NULL,'a340e5398778147525b7721acdfbf782',NULL,'done',1,0,'68d5672de12def18',NULL,'2026-12-25 20:18:37.636135',NULL,'2026-12-25 20:18:37.688213');
INSERT INTO "jobs" VALUES('06637b0778c28f-7fdcddf0','installations.sync','installations',NULL,'{"installation_id": 4294967302}',NULL,'bc485d17-3370-4656-8bd3-fbe31a415b5d','aa6a0cb29c0ff9cf67a4f53c026f5275',NULL,'done',1,0,'6ba9efc930d72f21',NULL,'2026-12-25 20:18:37.745782',NULL,'2026-12-25 20:18:37.774736');
INSERT INTO "jobs" VALUES('06637b07792b86-19706709','release.sweep','main',4294967298,'{}',NULL,'bc485d17-3370-4656-8bd3-fbe31a415b5d','17896818b19f4e73ecf5d51888c7582d',NULL,'done',1,0,'da4cf43994be8ce9',NULL,'2026-12-25 20:18:37.772676',NULL,'2026-12-25 20:18:38.270238');
INSERT INTO "jobs" VALUES('06637b07f93dce-21a6fe4a','repository.read','main',4294967298,'{}',NULL,NULL,'43c680ded28d1f0c72641ebf76946680','43c680ded28d1f0c72641ebf76946680 after 3600','waiting',1,0,NULL,NULL,'2026-12-25 21:49:46.165936','2026-12-25 21:49:46.165936',NULL);
CREATE TABLE line_closures (
	line_id INTEGER NOT NULL, 
	uuid TEXT NOT NULL, 
	CONSTRAINT pk_line_closures PRIMARY KEY (line_id, uuid), 
	CONSTRAINT fk_line_closures_line_id FOREIGN KEY(line_id) REFERENCES lines (id) ON DELETE CASCADE
);
INSERT INTO "line_closures" VALUES(1,'808eed8e-a478-543c-9f2d-5eaa2a02c27f');
INSERT INTO "line_closures" VALUES(1,'b92e9169-28aa-5e6f-aa1c-739fa157e4bb');
INSERT INTO "line_closures" VALUES(1,'e86c3d98-b384-5342-a479-ef464cfed6a3');
INSERT INTO "line_closures" VALUES(1,'570033e6-c949-5a54-9bb4-7f6945907c55');
INSERT INTO "line_closures" VALUES(1,'8681d434-a60e-5ebb-a1a5-501714cb15ed');
INSERT INTO "line_closures" VALUES(2,'808eed8e-a478-543c-9f2d-5eaa2a02c27f');
INSERT INTO "line_closures" VALUES(2,'b92e9169-28aa-5e6f-aa1c-739fa157e4bb');
INSERT INTO "line_closures" VALUES(2,'e86c3d98-b384-5342-a479-ef464cfed6a3');
INSERT INTO "line_closures" VALUES(2,'570033e6-c949-5a54-9bb4-7f6945907c55');
INSERT INTO "line_closures" VALUES(2,'8681d434-a60e-5ebb-a1a5-501714cb15ed');
INSERT INTO "line_closures" VALUES(3,'808eed8e-a478-543c-9f2d-5eaa2a02c27f');
INSERT INTO "line_closures" VALUES(3,'b92e9169-28aa-5e6f-aa1c-739fa157e4bb');
INSERT INTO "line_closures" VALUES(3,'e86c3d98-b384-5342-a479-ef464cfed6a3');
INSERT INTO "line_closures" VALUES(3,'570033e6-c949-5a54-9bb4-7f6945907c55');
INSERT INTO "line_closures" VALUES(3,'8681d434-a60e-5ebb-a1a5-501714cb15ed');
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
INSERT INTO "lines" VALUES(1,4294967298,'release-3.0',0,'3aba94193c21ec0bb61889ac8f08a49295f04448','Orbit','3.0.0',1,NULL,'{"branch": "release-3.0", "version": "3.0.0", "active": true, "commit": "3aba94193c21ec0bb61889ac8f08a49295f04448", "package": "Orbit", "activity": "holds the newest release", "upstreams": ["Codegen", "DeviceArrays", "KernelCompiler"], "resolves": {"1.10": true, "1.11": true, "1.12": true, "1.13": true}, "notes": [], "error": null}',0);
INSERT INTO "lines" VALUES(2,4294967298,'release-2.0',1,'a66efa515eeb9cc8edf578b667b6bb5179fddbdc','Orbit','2.0.4',1,NULL,'{"branch": "release-2.0", "version": "2.0.4", "active": true, "commit": "a66efa515eeb9cc8edf578b667b6bb5179fddbdc", "package": "Orbit", "activity": "was superseded within 180 days", "upstreams": ["Codegen", "DeviceArrays", "KernelCompiler"], "resolves": {"1.10": true, "1.11": true, "1.12": true, "1.13": true}, "notes": [], "error": null}',0);
INSERT INTO "lines" VALUES(3,4294967298,'release-1.4',2,'216d5e26fa5cd881d10227973e8a33fa96786e8e','Orbit','1.4.2',1,NULL,'{"branch": "release-1.4", "version": "1.4.2", "active": true, "commit": "216d5e26fa5cd881d10227973e8a33fa96786e8e", "package": "Orbit", "activity": "was superseded within 180 days", "upstreams": ["Codegen", "DeviceArrays", "KernelCompiler"], "resolves": {"1.10": true, "1.11": true, "1.12": true, "1.13": true}, "notes": [], "error": null}',0);
CREATE TABLE marks (
	name TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	CONSTRAINT pk_marks PRIMARY KEY (name)
);
INSERT INTO "marks" VALUES('deliveries','2026-12-25 20:18:37.527014');
INSERT INTO "marks" VALUES('comments 4294967298','2026-12-25 20:18:37.767650');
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
INSERT INTO "pending_pages" VALUES('http://127.0.0.1:36287/example/Registry.git',1,'W/"4f53cda18c2baa0c0354bb5f9a3ecbe5ed12ab4d8e11ba873c2f11161202b945"',0,'[]');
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
INSERT INTO "plans" VALUES(4294967298,'2026-12-25 20:18:37.941283','2026-12-25 20:49:45.758421','66f28f567b2b0099825286bed479696d',NULL);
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
INSERT INTO "pull_requests" VALUES(4294967298,1,'compat','[release-2.0] Allow Codegen 10, for KernelCompiler 1.7.1','http://127.0.0.1:36287/orbital/Orbit.jl/pull/1','backline[bot]','release-2.0','compathelper/backline/release-2.0','2f403384bcd7d18b920e0a6319c2414aaa6d4ffc','merged',0,'2026-12-25 20:18:39.000000','2026-12-25 20:18:42.000000');
INSERT INTO "pull_requests" VALUES(4294967298,3,'backport','[release-2.0] Launch the last, partial block (#2)','http://127.0.0.1:36287/orbital/Orbit.jl/pull/3','backline[bot]','release-2.0','backport-2-to-release-2.0','b2e0919c89dc53688c1144adbc4eda2c908814c5','merged',0,'2026-12-25 20:18:41.000000','2026-12-25 20:18:41.000000');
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
INSERT INTO "queues" VALUES('154EF0B3EA7D87C7B36A57182A741612','repo',100000,NULL,NULL,NULL,1,1,1.0,1798229917000,1798229917417,'backline',1,NULL,NULL,NULL);
CREATE TABLE registries (
	url TEXT NOT NULL, 
	state TEXT, 
	read_at DATETIME, 
	error TEXT, 
	CONSTRAINT pk_registries PRIMARY KEY (url)
);
INSERT INTO "registries" VALUES('http://127.0.0.1:36287/example/Registry.git','8c9cfe831fd73c0f30bf091f6edb60c0b27bfb58','2026-12-25 20:49:45.367033',NULL);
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
INSERT INTO "releases" VALUES(1,4294967298,'release-2.0','done','2.0.4',NULL,'maintainer','2026-12-25 20:18:43.204990','2026-12-25 20:49:45.409691','reply 4294967332 0',1,NULL,NULL,'a66efa515eeb9cc8edf578b667b6bb5179fddbdc','a66efa515eeb9cc8edf578b667b6bb5179fddbdc','2026-12-25 20:18:43.204990','[{"key": "sequential", "title": "No version is skipped", "state": "passed", "evidence": []}, {"key": "bounded", "title": "Julia and every dependency have an upper bound", "state": "passed", "evidence": []}, {"key": "licence", "title": "Each package''s folder has a licence file", "state": "passed", "evidence": ["AutoMerge itself checks that the licence is OSI-approved."]}, {"key": "registrator", "title": "Registrator can take each package", "state": "passed", "evidence": []}, {"key": "julia", "title": "No Julia version loses support", "state": "passed", "evidence": []}, {"key": "history", "title": "The line''s newest release is in this branch''s history", "state": "passed", "evidence": ["OrbitCore 2.0.3 (tree e38bdae6c) is.", "Orbit 2.0.3 (tree 01828d57b) is."]}, {"key": "resolves:1", "title": "Wave 1 resolves against the registry as it will then be", "state": "passed", "evidence": ["OrbitCore 2.0.4 installs on Julia 1.13."]}, {"key": "resolves:2", "title": "Wave 2 resolves against the registry as it will then be", "state": "passed", "evidence": ["Orbit 2.0.4 installs on Julia 1.13."]}, {"key": "ci", "title": "CI has no new or unknown failure", "state": "passed", "evidence": ["2 checks passed"]}]','{}','[{"wave": 1, "name": "OrbitCore", "version": "2.0.4", "stage": "registered", "url": "http://127.0.0.1:36287/example/Registry/pull/1"}, {"wave": 2, "name": "Orbit", "version": "2.0.4", "stage": "registered", "url": "http://127.0.0.1:36287/example/Registry/pull/2"}]','{"v2.0.4": "present"}','[]',NULL,NULL,'by-hand','{"commit": "a66efa515eeb9cc8edf578b667b6bb5179fddbdc", "waves": [[{"name": "OrbitCore", "uuid": "570033e6-c949-5a54-9bb4-7f6945907c55", "version": "2.0.4", "folder": "OrbitCore", "tree": "5307614166872fc46492d15c769169769ac7e122", "notes": "## Compatibility\n\n- Allow Codegen 10, for KernelCompiler 1.7.1 (#1, by backline\\[bot\\])\n- Codegen is now `9, 10` (was `9`) in OrbitCore/Project.toml", "expects_tag": false}], [{"name": "Orbit", "uuid": "8681d434-a60e-5ebb-a1a5-501714cb15ed", "version": "2.0.4", "folder": ".", "tree": "8b28e32670ce3431e7cb43461cf69df51a35186c", "notes": "## Changes\n\n- Launch kernels in blocks (46681fb70, by maintainer)\n- Launch the last, partial block (#2, by maintainer)\n\n## Compatibility\n\n- Allow Codegen 10, for KernelCompiler 1.7.1 (#1, by backline\\[bot\\])\n- Codegen is now `9, 10` (was `9`) in OrbitCore/Project.toml", "expects_tag": true}]]}','{"started_at": "2026-12-25T20:19:43.903175Z", "last_comment": 0, "asked": {"OrbitCore": "2026-12-25T20:19:43.961245Z", "Orbit": "2026-12-25T20:34:44.488947Z"}, "stop": null, "cancelled": false, "registered_at": "2026-12-25T20:49:45.289450Z"}','[{"number": 1, "title": "New version: OrbitCore v2.0.4", "branch": "registrator-orbitcore-570033e6-v2.0.4-7970ceb11d", "body": "- Registering package: OrbitCore\n- Repository: http://127.0.0.1:36287/orbital/Orbit.jl\n- Subdirectory: OrbitCore\n- Created by: @maintainer\n- Version: v2.0.4\n- Commit: a66efa515eeb9cc8edf578b667b6bb5179fddbdc\n", "url": "http://127.0.0.1:36287/example/Registry/pull/1", "created_at": "2026-12-25T20:19:44Z", "closed_at": "2026-12-25T20:34:44Z", "merged": true, "statuses": [], "comments": []}, {"number": 2, "title": "New version: Orbit v2.0.4", "branch": "registrator-orbit-8681d434-v2.0.4-7970ceb11d", "body": "- Registering package: Orbit\n- Repository: http://127.0.0.1:36287/orbital/Orbit.jl\n- Created by: @maintainer\n- Version: v2.0.4\n- Commit: a66efa515eeb9cc8edf578b667b6bb5179fddbdc\n", "url": "http://127.0.0.1:36287/example/Registry/pull/2", "created_at": "2026-12-25T20:34:44Z", "closed_at": "2026-12-25T20:49:45Z", "merged": true, "statuses": [], "comments": []}]');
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
INSERT INTO "repositories" VALUES(4294967298,'orbital/Orbit.jl',4294967302,NULL,0,'main','active','2026-12-25 20:18:37.767650',NULL,'{"lines": {"retire": ["release-0.*"]}, "compat": {"labels": ["compat"], "upstreams": {"Codegen": {"breaking": ["Regenerate the wrappers"]}}}}',NULL);
CREATE TABLE schedules (
	kind TEXT NOT NULL, 
	fired_at DATETIME NOT NULL, 
	CONSTRAINT pk_schedules PRIMARY KEY (kind)
);
INSERT INTO "schedules" VALUES('registries.poll','2026-12-25 20:18:37.458513');
INSERT INTO "schedules" VALUES('sweep','2026-12-25 20:18:37.458513');
INSERT INTO "schedules" VALUES('deliveries.recover','2026-12-25 20:18:37.458513');
INSERT INTO "schedules" VALUES('housekeeping','2026-12-25 20:18:37.458513');
INSERT INTO "schedules" VALUES('pending.poll','2026-12-25 20:49:45.260298');
INSERT INTO "schedules" VALUES('setup.apply_allow_list','2026-12-25 20:18:37.458513');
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
INSERT INTO "unreleased" VALUES(4294967298,'release-3.0','3aba94193c21ec0bb61889ac8f08a49295f04448','8681d434-a60e-5ebb-a1a5-501714cb15ed','e3828a0f4ab7e1fef6b494f86d60f70e',NULL,NULL,0,'[]',NULL);
INSERT INTO "unreleased" VALUES(4294967298,'release-2.0','a66efa515eeb9cc8edf578b667b6bb5179fddbdc','8681d434-a60e-5ebb-a1a5-501714cb15ed','1258c4c78e724bcaf937d9e034a0bec3',NULL,NULL,0,'[]',NULL);
INSERT INTO "unreleased" VALUES(4294967298,'release-1.4','216d5e26fa5cd881d10227973e8a33fa96786e8e','8681d434-a60e-5ebb-a1a5-501714cb15ed','9695012b0d5e8e93baa8866dae9f3abf','1.4.2','1.4.3',1,'[{"commit": "216d5e26fa5cd881d10227973e8a33fa96786e8e", "title": "Launch kernels in blocks", "author": "maintainer", "pull": null}]',NULL);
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
INSERT INTO "workflow_input" VALUES('06637b0774687c-c78b445f','{"namedArgs":{},"positionalArgs":["06637b0774687c-c78b445f"]}',1798229917000);
INSERT INTO "workflow_input" VALUES('06637b07746e0b-76f706b6','{"namedArgs":{},"positionalArgs":["06637b07746e0b-76f706b6"]}',1798229917000);
INSERT INTO "workflow_input" VALUES('06637b07747038-77d86c07','{"namedArgs":{},"positionalArgs":["06637b07747038-77d86c07"]}',1798229917000);
INSERT INTO "workflow_input" VALUES('06637b077471b1-643cf8d8','{"namedArgs":{},"positionalArgs":["06637b077471b1-643cf8d8"]}',1798229917000);
INSERT INTO "workflow_input" VALUES('06637b077472f4-352d0a0c','{"namedArgs":{},"positionalArgs":["06637b077472f4-352d0a0c"]}',1798229917000);
INSERT INTO "workflow_input" VALUES('06637b0774741b-6299c003','{"namedArgs":{},"positionalArgs":["06637b0774741b-6299c003"]}',1798229917000);
INSERT INTO "workflow_input" VALUES('06637b077715eb-e3c1d05d','{"namedArgs":{},"positionalArgs":["06637b077715eb-e3c1d05d"]}',1798229917000);
INSERT INTO "workflow_input" VALUES('06637b0777162b-a2b5a60a','{"namedArgs":{},"positionalArgs":["06637b0777162b-a2b5a60a"]}',1798229917000);
INSERT INTO "workflow_input" VALUES('06637b0778c28f-7fdcddf0','{"namedArgs":{},"positionalArgs":["06637b0778c28f-7fdcddf0"]}',1798229917000);
INSERT INTO "workflow_input" VALUES('06637b07792b86-19706709','{"namedArgs":{},"positionalArgs":["06637b07792b86-19706709"]}',1798229917000);
CREATE TABLE workflow_output (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    output TEXT,
    error TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
);
INSERT INTO "workflow_output" VALUES('06637b07747038-77d86c07','null',NULL,1798229917000);
INSERT INTO "workflow_output" VALUES('06637b077471b1-643cf8d8','null',NULL,1798229917000);
INSERT INTO "workflow_output" VALUES('06637b0774741b-6299c003','null',NULL,1798229917000);
INSERT INTO "workflow_output" VALUES('06637b0774687c-c78b445f','null',NULL,1798229917000);
INSERT INTO "workflow_output" VALUES('06637b07746e0b-76f706b6','null',NULL,1798229917000);
INSERT INTO "workflow_output" VALUES('06637b077472f4-352d0a0c','null',NULL,1798229917000);
INSERT INTO "workflow_output" VALUES('06637b077715eb-e3c1d05d','null',NULL,1798229917000);
INSERT INTO "workflow_output" VALUES('06637b0777162b-a2b5a60a','null',NULL,1798229917000);
INSERT INTO "workflow_output" VALUES('06637b0778c28f-7fdcddf0','null',NULL,1798229917000);
INSERT INTO "workflow_output" VALUES('06637b07792b86-19706709','null',NULL,1798229918000);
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
INSERT INTO "workflow_status" VALUES('06637b0774687c-c78b445f','SUCCESS','job',NULL,NULL,NULL,NULL,NULL,NULL,'2b0778b11d7cea63',1798229917001,1798229917000,'1',NULL,NULL,NULL,1,'repo',NULL,NULL,NULL,1798229917000,NULL,0,'service registries',NULL,NULL,NULL,'portable_json',NULL,0,0,1798229917000,'null',NULL,NULL,0,'backline','461f14d6-fa3d-4966-81fd-3aeffb57f35f');
INSERT INTO "workflow_status" VALUES('06637b07746e0b-76f706b6','SUCCESS','job',NULL,NULL,NULL,NULL,NULL,NULL,'2b0778b11d7cea63',1798229917001,1798229917000,'1',NULL,NULL,NULL,1,'repo',NULL,NULL,NULL,1798229917000,NULL,0,'service sweep',NULL,NULL,NULL,'portable_json',NULL,0,0,1798229917000,'null',NULL,NULL,0,'backline','d25a1662-2926-48fa-8412-f0176a9c2f99');
INSERT INTO "workflow_status" VALUES('06637b07747038-77d86c07','SUCCESS','job',NULL,NULL,NULL,NULL,NULL,NULL,'2b0778b11d7cea63',1798229917001,1798229917000,'1',NULL,NULL,NULL,1,'repo',NULL,NULL,NULL,1798229917000,NULL,0,'service deliveries',NULL,NULL,NULL,'portable_json',NULL,0,0,1798229917000,'null',NULL,NULL,0,'backline','87ea1c1a-adff-4ad6-b6f3-c3e84779de74');
INSERT INTO "workflow_status" VALUES('06637b077471b1-643cf8d8','SUCCESS','job',NULL,NULL,NULL,NULL,NULL,NULL,'2b0778b11d7cea63',1798229917001,1798229917000,'1',NULL,NULL,NULL,1,'repo',NULL,NULL,NULL,1798229917000,NULL,0,'service housekeeping',NULL,NULL,NULL,'portable_json',NULL,0,0,1798229917000,'null',NULL,NULL,0,'backline','fc595bcd-ce87-4018-999f-f7da864330e6');
INSERT INTO "workflow_status" VALUES('06637b077472f4-352d0a0c','SUCCESS','job',NULL,NULL,NULL,NULL,NULL,NULL,'2b0778b11d7cea63',1798229917002,1798229917000,'1',NULL,NULL,NULL,1,'repo',NULL,NULL,NULL,1798229917000,NULL,0,'service registries',NULL,NULL,NULL,'portable_json',NULL,0,0,1798229917000,'null',NULL,NULL,0,'backline','06aaa476-3686-4397-a185-c451d9521c17');
INSERT INTO "workflow_status" VALUES('06637b0774741b-6299c003','SUCCESS','job',NULL,NULL,NULL,NULL,NULL,NULL,'2b0778b11d7cea63',1798229917001,1798229917000,'1',NULL,NULL,NULL,1,'repo',NULL,NULL,NULL,1798229917000,NULL,0,'service installations',NULL,NULL,NULL,'portable_json',NULL,0,0,1798229917000,'null',NULL,NULL,0,'backline','701e2995-0f92-4656-818a-b11b6d7ec61f');
INSERT INTO "workflow_status" VALUES('06637b077715eb-e3c1d05d','SUCCESS','job',NULL,NULL,NULL,NULL,NULL,NULL,'2b0778b11d7cea63',1798229917001,1798229917000,'1',NULL,NULL,NULL,1,'repo',NULL,NULL,NULL,1798229917000,NULL,0,'service deliveries',NULL,NULL,NULL,'portable_json',NULL,0,0,1798229917000,'null',NULL,NULL,0,'backline','b3cf6f56-0d76-4d25-938b-2135e5579562');
INSERT INTO "workflow_status" VALUES('06637b0777162b-a2b5a60a','SUCCESS','job',NULL,NULL,NULL,NULL,NULL,NULL,'2b0778b11d7cea63',1798229917001,1798229917000,'1',NULL,NULL,NULL,1,'repo',NULL,NULL,NULL,1798229917000,NULL,0,'service installations',NULL,NULL,NULL,'portable_json',NULL,0,0,1798229917000,'null',NULL,NULL,0,'backline','ee4f2d2a-8282-4f0c-b18e-cf6859be4137');
INSERT INTO "workflow_status" VALUES('06637b0778c28f-7fdcddf0','SUCCESS','job',NULL,NULL,NULL,NULL,NULL,NULL,'2b0778b11d7cea63',1798229917001,1798229917000,'1',NULL,NULL,NULL,1,'repo',NULL,NULL,NULL,1798229917000,NULL,0,'service installations',NULL,NULL,NULL,'portable_json',NULL,0,0,1798229917000,'null',NULL,NULL,0,'backline','204c305d-fee0-477a-b9da-239f488c2959');
INSERT INTO "workflow_status" VALUES('06637b07792b86-19706709','SUCCESS','job',NULL,NULL,NULL,NULL,NULL,NULL,'2b0778b11d7cea63',1798229917009,1798229918000,'1',NULL,NULL,NULL,1,'repo',NULL,NULL,NULL,1798229918000,NULL,0,'4294967298 main',NULL,NULL,NULL,'portable_json',NULL,0,0,1798229918000,'null',NULL,NULL,0,'backline','bec76b0c-d107-4e79-a34e-b7c66c79fa5f');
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
