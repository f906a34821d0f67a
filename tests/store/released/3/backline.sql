BEGIN TRANSACTION;
CREATE TABLE activity (
	id INTEGER NOT NULL, 
	repository_id BIGINT NOT NULL, 
	at DATETIME NOT NULL, 
	kind TEXT NOT NULL, 
	cause TEXT NOT NULL, 
	outcome TEXT, status TEXT, comment_id BIGINT, 
	CONSTRAINT pk_activity PRIMARY KEY (id), 
	CONSTRAINT fk_activity_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "activity" VALUES(1,4294967298,'2026-12-31 06:12:32.731457','registration','KernelCompiler 1.7.1 registered','release-2.0: KernelCompiler 1.7.1 is blocked by DeviceArrays.',NULL,NULL);
INSERT INTO "activity" VALUES(2,4294967298,'2026-12-31 06:12:33.758424','registration','DeviceArrays 5.0.1 registered','Opened #1 against release-2.0.',NULL,NULL);
INSERT INTO "activity" VALUES(3,4294967298,'2026-12-31 06:12:36.613780','ci','CI on #1 at 5aa2ea713','2 checks passed.',NULL,NULL);
INSERT INTO "activity" VALUES(4,4294967298,'2026-12-31 06:12:37.407294','command','maintainer on #1: /backline status','Gave the status.','done',4294967313);
INSERT INTO "activity" VALUES(5,4294967298,'2026-12-31 06:12:39.225398','review','The repository was looked at again','Rebuilt #1 against release-2.0.',NULL,NULL);
INSERT INTO "activity" VALUES(6,4294967298,'2026-12-31 06:12:43.398754','backport','maintainer asked for #2 on release-1.4','Conflict in src/launch.jl.',NULL,NULL);
INSERT INTO "activity" VALUES(7,4294967298,'2026-12-31 06:12:43.919331','backport','maintainer asked for #2 on release-2.0','Proposed in #3.',NULL,NULL);
INSERT INTO "activity" VALUES(8,4294967298,'2026-12-31 06:12:44.307428','command','maintainer on #2: /backport 2.0 1.4','release-1.4: Conflict in src/launch.jl. release-2.0: Proposed in #3.','conflict',4294967321);
INSERT INTO "activity" VALUES(9,4294967298,'2026-12-31 06:12:45.625717','backport','maintainer asked for #2 on release-2.0','Merged in #3.',NULL,NULL);
INSERT INTO "activity" VALUES(10,4294967298,'2026-12-31 06:12:48.632644','review','The repository was looked at again','Rebuilt #1 against release-2.0.',NULL,NULL);
INSERT INTO "activity" VALUES(11,4294967298,'2026-12-31 06:12:55.105246','command','maintainer on #1: /release release-2.0','Started the release of v2.0.4; see #1.','done',4294967332);
INSERT INTO "activity" VALUES(12,4294967298,'2026-12-31 06:12:55.421211','ci','CI on release-2.0 at c930d461f','2 checks passed.',NULL,NULL);
INSERT INTO "activity" VALUES(13,4294967298,'2026-12-31 06:13:57.462934','release','Release v2.0.4 of release-2.0','The gate opened on c930d461f.',NULL,NULL);
INSERT INTO "activity" VALUES(14,4294967298,'2026-12-31 06:28:59.550033','registration','OrbitCore 2.0.4 registered','Nothing: no line needs a change.',NULL,NULL);
INSERT INTO "activity" VALUES(15,4294967298,'2026-12-31 06:44:02.644784','registration','Orbit 2.0.4 registered','Nothing: no line needs a change.',NULL,NULL);
INSERT INTO "activity" VALUES(16,4294967298,'2026-12-31 06:44:02.789717','release','Release v2.0.4 of release-2.0','Registered, with the expected tree hashes.',NULL,NULL);
INSERT INTO "activity" VALUES(17,4294967298,'2026-12-31 06:44:06.981938','command','maintainer on #7: /backline candidates 2.0','Ranked the 4 changes that release-2.0 lacks.','done',4294967375);
INSERT INTO "activity" VALUES(18,4294967298,'2026-12-31 06:44:09.336356','backport','maintainer asked for #8 on release-2.0','Waiting for the merge.',NULL,NULL);
INSERT INTO "activity" VALUES(19,4294967298,'2026-12-31 06:44:09.496719','command','maintainer on #8: /backport 2.0','release-2.0: Waiting for the merge.','done',4294967380);
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('signin_001');
INSERT INTO "alembic_version" VALUES('release_002');
INSERT INTO "alembic_version" VALUES('pending_001');
INSERT INTO "alembic_version" VALUES('impact_001');
INSERT INTO "alembic_version" VALUES('dashboard_001');
INSERT INTO "alembic_version" VALUES('core_008');
INSERT INTO "alembic_version" VALUES('compat_002');
INSERT INTO "alembic_version" VALUES('ci_002');
INSERT INTO "alembic_version" VALUES('candidates_001');
INSERT INTO "alembic_version" VALUES('bumps_001');
INSERT INTO "alembic_version" VALUES('backport_004');
CREATE TABLE application_versions (
    version_id TEXT NOT NULL PRIMARY KEY,
    version_name TEXT NOT NULL UNIQUE,
    version_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
, "application_name" TEXT DEFAULT NULL);
INSERT INTO "application_versions" VALUES('cb8b8d83-3e0c-418a-a0e3-20b0d4ee8d9c','1',1798697545000,1798697545000,'backline');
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
INSERT INTO "backport_branches" VALUES(1,4294967298,'release-2.0','backport-2-to-release-2.0',0,'merged',3,'5b2f8f8cde671e933d11802b4ba7ca77b9c47897','["5b2f8f8cde671e933d11802b4ba7ca77b9c47897"]','[]',1,'{"commit": "5b2f8f8cde671e933d11802b4ba7ca77b9c47897", "faults": [], "floors": [], "unchecked": [], "gap": null}');
CREATE TABLE backport_outcome_labels (
	repository_id BIGINT NOT NULL, 
	number BIGINT NOT NULL, 
	name TEXT NOT NULL, 
	is_on BOOLEAN NOT NULL, 
	CONSTRAINT pk_backport_outcome_labels PRIMARY KEY (repository_id, number, name), 
	CONSTRAINT fk_backport_outcome_labels_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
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
INSERT INTO "backport_sources" VALUES(4294967298,2,'Launch the last, partial block','','http://127.0.0.1:34185/orbital/Orbit.jl/pull/2','maintainer','main','b08eb70d922fead0d79d1d2fb2cd82036cc8fb93','merged','2026-12-31 06:12:37.000000','32a5c450d6d9932ebef1078fab66102fa5609e24','{}','{"labels": [], "reviewers": [], "assignees": [], "milestone": null, "commits": 1, "base_commit": "081a0911211a55ec75256f1220d4df3e0d1d77b7"}','{}','[]');
INSERT INTO "backport_sources" VALUES(4294967298,8,'Mend the docs','','http://127.0.0.1:34185/orbital/Orbit.jl/pull/8','maintainer','main','f872556f627a7ac6456cb081ae9bcfe52b7aa832','open',NULL,NULL,'{}','{"labels": [], "reviewers": [], "assignees": [], "milestone": null, "commits": 1, "base_commit": "469eea50719898de37f311944ae462d3c37e35df"}','{}','[]');
CREATE TABLE backport_sweeps (
	repository_id BIGINT NOT NULL, 
	read_until DATETIME NOT NULL, 
	CONSTRAINT pk_backport_sweeps PRIMARY KEY (repository_id), 
	CONSTRAINT fk_backport_sweeps_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "backport_sweeps" VALUES(4294967298,'2026-12-31 06:12:29.196687');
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
	released_in TEXT, is_listed BOOLEAN DEFAULT 0 NOT NULL, is_publishing BOOLEAN DEFAULT 0 NOT NULL, has_new_conflict BOOLEAN DEFAULT 0 NOT NULL, options JSON DEFAULT '{}' NOT NULL, neighbours_tried TEXT, 
	CONSTRAINT pk_backports PRIMARY KEY (repository_id, number, target), 
	CONSTRAINT fk_backports_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "backports" VALUES(4294967298,2,'release-2.0','merged','maintainer',4294967321,'[]','[]',0,'2026-12-31 06:12:43.089038','2026-12-31 06:12:45.625717','4f7c44c53a32cce89d7a03b22e3802ed','{"outcome": "clean", "onto": "3346e13c1d8a046fdf066e241e4949185087166c", "picks": [{"source": "32a5c450d6d9932ebef1078fab66102fa5609e24", "subject": "Launch the last, partial block (#2)", "outcome": "clean", "earlier": null, "is_moot": false}], "conflicts": [], "conflict_details": [], "offers": [], "prerequisites": [], "by_hand": [], "via": null, "places": [], "warnings": [], "repeats": [], "stale_manifests": [], "version_changes": [], "is_moot": false}',NULL,1,3,'1c219a6cd93fbe8e5817db3c5c836dcdbf4a0dab','v2.0.4',0,0,0,'{"including": [], "draft": false, "resolutions": []}','bdaed10586ade7d716c36f8029bec2cc');
INSERT INTO "backports" VALUES(4294967298,2,'release-1.4','conflict','maintainer',4294967321,'[]','[]',0,'2026-12-31 06:12:43.139406','2026-12-31 06:12:43.398754','e6df42eac08cbb44c2d0adc46c5ff35b','{"outcome": "conflict", "onto": "c6d7efb771b7ae8d8b859b60a72c903fd09a8b64", "picks": [{"source": "32a5c450d6d9932ebef1078fab66102fa5609e24", "subject": "Launch the last, partial block (#2)", "outcome": "conflict", "earlier": null, "is_moot": false}], "conflicts": ["src/launch.jl"], "conflict_details": [{"path": "src/launch.jl", "kind": "lines", "hunks": [{"line": 2, "target": "    blocks = threads >> 8\n", "base": "    blocks = div(threads, 256)\n", "source": "    blocks = cld(threads, 256)\n"}], "omitted": 0}], "offers": [], "prerequisites": [], "by_hand": ["git fetch origin +refs/heads/release-1.4:refs/remotes/origin/release-1.4 32a5c450d6d9932ebef1078fab66102fa5609e24", "git switch --no-track --create manual-2-to-release-1.4 origin/release-1.4", "git cherry-pick -x 32a5c450d6d9932ebef1078fab66102fa5609e24", "# At each conflict, edit the files, then: git add --update && git cherry-pick --continue", "# If git finds a commit empty: git cherry-pick --skip", "# Then push the branch, and open a pull request against release-1.4."], "via": null, "places": [], "warnings": [], "repeats": [], "stale_manifests": [], "version_changes": [], "is_moot": false}',NULL,NULL,NULL,NULL,NULL,0,0,0,'{"including": [], "draft": false, "resolutions": []}','0151febdf74b9f1a1df1946f8f756639');
INSERT INTO "backports" VALUES(4294967298,8,'release-2.0','waiting','maintainer',4294967380,'[]','[]',0,'2026-12-31 06:44:09.181936','2026-12-31 06:44:09.336356','c88640696723127453a7cd1fdc1f9b48','{"outcome": "clean", "onto": "c930d461fcba6f8974c3339e905f13abf03165c7", "picks": [{"source": "f872556f627a7ac6456cb081ae9bcfe52b7aa832", "subject": "Mend the docs", "outcome": "clean", "earlier": null, "is_moot": false}], "conflicts": [], "conflict_details": [], "offers": [], "prerequisites": [], "by_hand": [], "via": null, "places": [], "warnings": [], "repeats": [], "stale_manifests": [], "version_changes": [], "is_moot": false}',NULL,NULL,NULL,NULL,NULL,0,0,0,'{"including": [], "draft": false, "resolutions": []}','bdaed10586ade7d716c36f8029bec2cc');
CREATE TABLE bump_checks (
	repository_id BIGINT NOT NULL, 
	number BIGINT NOT NULL, 
	head_sha TEXT NOT NULL, 
	changes_bounds BOOLEAN NOT NULL, 
	CONSTRAINT pk_bump_checks PRIMARY KEY (repository_id, number), 
	CONSTRAINT fk_bump_checks_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "bump_checks" VALUES(4294967298,1,'0a3db65c5a78e0808aed8f39a23a9f602cc19a02',1);
INSERT INTO "bump_checks" VALUES(4294967298,3,'5b2f8f8cde671e933d11802b4ba7ca77b9c47897',0);
CREATE TABLE candidate_dismissals (
	repository_id BIGINT NOT NULL, 
	branch TEXT NOT NULL, 
	"commit" TEXT NOT NULL, 
	pull BIGINT, 
	"by" TEXT, 
	comment_id BIGINT NOT NULL, 
	CONSTRAINT pk_candidate_dismissals PRIMARY KEY (repository_id, branch, "commit"), 
	CONSTRAINT fk_candidate_dismissals_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
CREATE TABLE candidate_notices (
	repository_id BIGINT NOT NULL, 
	branch TEXT NOT NULL, 
	"commit" TEXT NOT NULL, 
	backport TEXT NOT NULL, 
	name TEXT NOT NULL, 
	number BIGINT, 
	CONSTRAINT pk_candidate_notices PRIMARY KEY (repository_id, branch, "commit", backport), 
	CONSTRAINT fk_candidate_notices_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "candidate_notices" VALUES(4294967298,'release-2.0','9ce0d286f1acd07b1ebab2a29542f561aacf4490','1c219a6cd93fbe8e5817db3c5c836dcdbf4a0dab','#6',3);
CREATE TABLE candidate_pulls (
	repository_id BIGINT NOT NULL, 
	number BIGINT NOT NULL, 
	merge_commit TEXT NOT NULL, 
	labels JSON NOT NULL, 
	CONSTRAINT pk_candidate_pulls PRIMARY KEY (repository_id, number), 
	CONSTRAINT fk_candidate_pulls_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "candidate_pulls" VALUES(4294967298,2,'32a5c450d6d9932ebef1078fab66102fa5609e24','[]');
INSERT INTO "candidate_pulls" VALUES(4294967298,7,'469eea50719898de37f311944ae462d3c37e35df','[]');
INSERT INTO "candidate_pulls" VALUES(4294967298,6,'9ce0d286f1acd07b1ebab2a29542f561aacf4490','[]');
INSERT INTO "candidate_pulls" VALUES(4294967298,5,'dbb1c06017b2b2a677ce9d92c32e8cff7c2c1a89','[]');
CREATE TABLE candidate_rankings (
	repository_id BIGINT NOT NULL, 
	branch TEXT NOT NULL, 
	inputs TEXT NOT NULL, 
	reported TEXT, 
	source TEXT NOT NULL, 
	asked_at DATETIME, 
	backported BIGINT NOT NULL, 
	unranked BIGINT NOT NULL, 
	learnt_from BIGINT NOT NULL, 
	error TEXT, 
	memory JSON NOT NULL, 
	CONSTRAINT pk_candidate_rankings PRIMARY KEY (repository_id, branch), 
	CONSTRAINT fk_candidate_rankings_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "candidate_rankings" VALUES(4294967298,'release-1.4','274458e0abc56954aefbd85163189f46','87317416be5793382ce4012bcb0eabcf','469eea50719898de37f311944ae462d3c37e35df',NULL,1,0,2,NULL,'{"tip": "c6d7efb771b7ae8d8b859b60a72c903fd09a8b64", "fork": "44c0f172f14f3f8f2c9800da4aa061dc9d4e32e2", "examinations": {"c852eb146a048a15c6df1bc15671db7a9b758cf9": {"outcome": "clean", "size": {"files": 1, "lines": 8}, "paths": {".github/backline.toml": "A"}, "code": {"old": 0, "backported": 0, "absent": 0}, "backport": null, "rewrites": {}, "reverses": null, "misses_a_file": false, "picked": null}, "081a0911211a55ec75256f1220d4df3e0d1d77b7": {"outcome": "already", "size": {"files": 1, "lines": 4}, "paths": {"src/launch.jl": "A"}, "code": {"old": 0, "backported": 0, "absent": 0}, "backport": "c6d7efb771b7ae8d8b859b60a72c903fd09a8b64", "rewrites": {}, "reverses": null, "misses_a_file": false, "picked": null}, "32a5c450d6d9932ebef1078fab66102fa5609e24": {"outcome": "conflict", "size": {"files": 1, "lines": 2}, "paths": {"src/launch.jl": "M"}, "code": {"old": 0, "backported": 0, "absent": 1}, "backport": null, "rewrites": {}, "reverses": null, "misses_a_file": false, "picked": "conflict"}, "dbb1c06017b2b2a677ce9d92c32e8cff7c2c1a89": {"outcome": "clean", "size": {"files": 1, "lines": 1}, "paths": {"src/profile.jl": "A"}, "code": {"old": 0, "backported": 0, "absent": 0}, "backport": null, "rewrites": {}, "reverses": null, "misses_a_file": false, "picked": null}, "9ce0d286f1acd07b1ebab2a29542f561aacf4490": {"outcome": "conflict", "size": {"files": 1, "lines": 2}, "paths": {"src/launch.jl": "M"}, "code": {"old": 0, "backported": 0, "absent": 1}, "backport": null, "rewrites": {}, "reverses": null, "misses_a_file": false, "picked": "conflict"}, "469eea50719898de37f311944ae462d3c37e35df": {"outcome": "clean", "size": {"files": 1, "lines": 1}, "paths": {"src/streams.jl": "A"}, "code": {"old": 0, "backported": 0, "absent": 0}, "backport": null, "rewrites": {}, "reverses": null, "misses_a_file": false, "picked": null}}, "habits": {"lines": {"release-1.4": "c6d7efb771b7ae8d8b859b60a72c903fd09a8b64", "release-2.0": "c930d461fcba6f8974c3339e905f13abf03165c7", "release-3.0": "b765e66323f914d6cece15130879ba551d11f805"}, "weights": {}, "backported": 2, "seen": 2, "taken_by": {"32a5c450d6d9932ebef1078fab66102fa5609e24": ["release-2.0"]}}, "rules": "0.1.0 2"}');
INSERT INTO "candidate_rankings" VALUES(4294967298,'release-2.0','274458e0abc56954aefbd85163189f46','87317416be5793382ce4012bcb0eabcf','469eea50719898de37f311944ae462d3c37e35df','2026-12-31 06:44:06.713126',2,0,2,NULL,'{"tip": "c930d461fcba6f8974c3339e905f13abf03165c7", "fork": "44c0f172f14f3f8f2c9800da4aa061dc9d4e32e2", "examinations": {"c852eb146a048a15c6df1bc15671db7a9b758cf9": {"outcome": "clean", "size": {"files": 1, "lines": 8}, "paths": {".github/backline.toml": "A"}, "code": {"old": 0, "backported": 0, "absent": 0}, "backport": null, "rewrites": {}, "reverses": null, "misses_a_file": false, "picked": null}, "081a0911211a55ec75256f1220d4df3e0d1d77b7": {"outcome": "already", "size": {"files": 1, "lines": 4}, "paths": {"src/launch.jl": "A"}, "code": {"old": 0, "backported": 0, "absent": 0}, "backport": "3346e13c1d8a046fdf066e241e4949185087166c", "rewrites": {}, "reverses": null, "misses_a_file": false, "picked": null}, "32a5c450d6d9932ebef1078fab66102fa5609e24": {"outcome": "already", "size": {"files": 1, "lines": 2}, "paths": {"src/launch.jl": "M"}, "code": {"old": 0, "backported": 0, "absent": 1}, "backport": "1c219a6cd93fbe8e5817db3c5c836dcdbf4a0dab", "rewrites": {}, "reverses": null, "misses_a_file": false, "picked": null}, "dbb1c06017b2b2a677ce9d92c32e8cff7c2c1a89": {"outcome": "clean", "size": {"files": 1, "lines": 1}, "paths": {"src/profile.jl": "A"}, "code": {"old": 0, "backported": 0, "absent": 0}, "backport": null, "rewrites": {}, "reverses": null, "misses_a_file": false, "picked": null}, "9ce0d286f1acd07b1ebab2a29542f561aacf4490": {"outcome": "clean", "size": {"files": 1, "lines": 2}, "paths": {"src/launch.jl": "M"}, "code": {"old": 0, "backported": 1, "absent": 0}, "backport": null, "rewrites": {"32a5c450d6d9932ebef1078fab66102fa5609e24": 1}, "reverses": null, "misses_a_file": false, "picked": null}, "469eea50719898de37f311944ae462d3c37e35df": {"outcome": "clean", "size": {"files": 1, "lines": 1}, "paths": {"src/streams.jl": "A"}, "code": {"old": 0, "backported": 0, "absent": 0}, "backport": null, "rewrites": {}, "reverses": null, "misses_a_file": false, "picked": null}}, "habits": {"lines": {"release-1.4": "c6d7efb771b7ae8d8b859b60a72c903fd09a8b64", "release-2.0": "c930d461fcba6f8974c3339e905f13abf03165c7", "release-3.0": "b765e66323f914d6cece15130879ba551d11f805"}, "weights": {}, "backported": 2, "seen": 2, "taken_by": {"32a5c450d6d9932ebef1078fab66102fa5609e24": ["release-2.0"]}}, "rules": "0.1.0 2"}');
INSERT INTO "candidate_rankings" VALUES(4294967298,'release-3.0','274458e0abc56954aefbd85163189f46','87317416be5793382ce4012bcb0eabcf','469eea50719898de37f311944ae462d3c37e35df',NULL,0,0,2,NULL,'{"tip": "b765e66323f914d6cece15130879ba551d11f805", "fork": "44c0f172f14f3f8f2c9800da4aa061dc9d4e32e2", "examinations": {"c852eb146a048a15c6df1bc15671db7a9b758cf9": {"outcome": "clean", "size": {"files": 1, "lines": 8}, "paths": {".github/backline.toml": "A"}, "code": {"old": 0, "backported": 0, "absent": 0}, "backport": null, "rewrites": {}, "reverses": null, "misses_a_file": false, "picked": null}, "081a0911211a55ec75256f1220d4df3e0d1d77b7": {"outcome": "clean", "size": {"files": 1, "lines": 4}, "paths": {"src/launch.jl": "A"}, "code": {"old": 0, "backported": 0, "absent": 0}, "backport": null, "rewrites": {}, "reverses": null, "misses_a_file": false, "picked": null}, "32a5c450d6d9932ebef1078fab66102fa5609e24": {"outcome": "conflict", "size": {"files": 1, "lines": 2}, "paths": {"src/launch.jl": "M"}, "code": {"old": 0, "backported": 0, "absent": 1}, "backport": null, "rewrites": {}, "reverses": null, "misses_a_file": true, "picked": "conflict"}, "dbb1c06017b2b2a677ce9d92c32e8cff7c2c1a89": {"outcome": "clean", "size": {"files": 1, "lines": 1}, "paths": {"src/profile.jl": "A"}, "code": {"old": 0, "backported": 0, "absent": 0}, "backport": null, "rewrites": {}, "reverses": null, "misses_a_file": false, "picked": null}, "9ce0d286f1acd07b1ebab2a29542f561aacf4490": {"outcome": "conflict", "size": {"files": 1, "lines": 2}, "paths": {"src/launch.jl": "M"}, "code": {"old": 0, "backported": 0, "absent": 1}, "backport": null, "rewrites": {}, "reverses": null, "misses_a_file": true, "picked": "conflict"}, "469eea50719898de37f311944ae462d3c37e35df": {"outcome": "clean", "size": {"files": 1, "lines": 1}, "paths": {"src/streams.jl": "A"}, "code": {"old": 0, "backported": 0, "absent": 0}, "backport": null, "rewrites": {}, "reverses": null, "misses_a_file": false, "picked": null}}, "habits": {"lines": {"release-1.4": "c6d7efb771b7ae8d8b859b60a72c903fd09a8b64", "release-2.0": "c930d461fcba6f8974c3339e905f13abf03165c7", "release-3.0": "b765e66323f914d6cece15130879ba551d11f805"}, "weights": {}, "backported": 2, "seen": 2, "taken_by": {"32a5c450d6d9932ebef1078fab66102fa5609e24": ["release-2.0"]}}, "rules": "0.1.0 2"}');
CREATE TABLE candidates (
	repository_id BIGINT NOT NULL, 
	branch TEXT NOT NULL, 
	"commit" TEXT NOT NULL, 
	name TEXT NOT NULL, 
	title TEXT NOT NULL, 
	pull BIGINT, 
	outcome TEXT NOT NULL, 
	files BIGINT NOT NULL, 
	lines BIGINT NOT NULL, 
	reasons JSON NOT NULL, 
	follows JSON NOT NULL, 
	follow_up TEXT, 
	finding TEXT, 
	likely BOOLEAN NOT NULL, 
	tier BIGINT NOT NULL, 
	score DOUBLE NOT NULL, 
	sequence BIGINT NOT NULL, 
	since DATETIME NOT NULL, 
	CONSTRAINT pk_candidates PRIMARY KEY (repository_id, branch, "commit"), 
	CONSTRAINT fk_candidates_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "candidates" VALUES(4294967298,'release-1.4','c852eb146a048a15c6df1bc15671db7a9b758cf9','c852eb146','Configure Backline',NULL,'clean',1,8,'["against it: it changes only CI settings"]','[]',NULL,NULL,0,4,-0.2,0,'2026-12-31 06:12:30.424889');
INSERT INTO "candidates" VALUES(4294967298,'release-2.0','c852eb146a048a15c6df1bc15671db7a9b758cf9','c852eb146','Configure Backline',NULL,'clean',1,8,'["against it: it changes only CI settings"]','[]',NULL,NULL,0,4,-0.2,0,'2026-12-31 06:12:30.767626');
INSERT INTO "candidates" VALUES(4294967298,'release-3.0','c852eb146a048a15c6df1bc15671db7a9b758cf9','c852eb146','Configure Backline',NULL,'clean',1,8,'["against it: it changes only CI settings"]','[]',NULL,NULL,0,4,-0.2,0,'2026-12-31 06:12:31.024593');
INSERT INTO "candidates" VALUES(4294967298,'release-1.4','32a5c450d6d9932ebef1078fab66102fa5609e24','#2','Launch the last, partial block',2,'conflict',1,2,'["it was backported to release-2.0", "but the code that it changes was not found on the line"]','[]',NULL,NULL,0,4,0.0,2,'2026-12-31 06:12:40.476088');
INSERT INTO "candidates" VALUES(4294967298,'release-3.0','081a0911211a55ec75256f1220d4df3e0d1d77b7','081a09112','Launch kernels in blocks',NULL,'clean',1,4,'["against it: it adds or deletes source files"]','[]',NULL,NULL,0,4,0.1,1,'2026-12-31 06:12:41.410687');
INSERT INTO "candidates" VALUES(4294967298,'release-3.0','32a5c450d6d9932ebef1078fab66102fa5609e24','#2','Launch the last, partial block',2,'conflict',1,2,'["it was backported to release-2.0", "but the code that it changes was not found on the line"]','[]',NULL,NULL,1,4,1.5,2,'2026-12-31 06:12:41.410687');
INSERT INTO "candidates" VALUES(4294967298,'release-2.0','9ce0d286f1acd07b1ebab2a29542f561aacf4490','#6','Fix a launch with no threads',6,'clean',1,2,'["it looks like a fix to 1 line of #2, which was backported as 1c219a6cd", "its title suggests a fix (\u201cfix\u201d)", "it changes code that the line gained after the fork"]','[{"relation": "rewrites", "commit": "32a5c450d6d9932ebef1078fab66102fa5609e24", "pull": 2, "backport": "1c219a6cd93fbe8e5817db3c5c836dcdbf4a0dab", "reason": "looks like a fix to 1 line of #2, which was backported as 1c219a6cd"}]','rewrites','#6 looks like a fix to 1 line of #2, which was backported as 1c219a6cd.',1,3,2.4,4,'2026-12-31 06:44:06.851460');
INSERT INTO "candidates" VALUES(4294967298,'release-2.0','469eea50719898de37f311944ae462d3c37e35df','#7','Fix a crash when a stream is closed twice',7,'clean',1,1,'["its title suggests a fix (\u201cfix\u201d)", "but it adds or deletes source files"]','[]',NULL,NULL,1,4,2.5,5,'2026-12-31 06:44:06.851460');
INSERT INTO "candidates" VALUES(4294967298,'release-2.0','dbb1c06017b2b2a677ce9d92c32e8cff7c2c1a89','#5','Add a profiler',5,'clean',1,1,'["against it: it adds or deletes source files", "and its title suggests something new (\u201cadd\u201d)"]','[]',NULL,NULL,0,4,-0.4,3,'2026-12-31 06:44:06.851460');
INSERT INTO "candidates" VALUES(4294967298,'release-1.4','469eea50719898de37f311944ae462d3c37e35df','#7','Fix a crash when a stream is closed twice',7,'clean',1,1,'["its title suggests a fix (\u201cfix\u201d)", "but it adds or deletes source files"]','[]',NULL,NULL,1,4,2.5,5,'2026-12-31 06:44:08.179250');
INSERT INTO "candidates" VALUES(4294967298,'release-1.4','9ce0d286f1acd07b1ebab2a29542f561aacf4490','#6','Fix a launch with no threads',6,'conflict',1,2,'["its title suggests a fix (\u201cfix\u201d)", "but the code that it changes was not found on the line"]','[]',NULL,NULL,0,4,-0.1,4,'2026-12-31 06:44:08.179250');
INSERT INTO "candidates" VALUES(4294967298,'release-1.4','dbb1c06017b2b2a677ce9d92c32e8cff7c2c1a89','#5','Add a profiler',5,'clean',1,1,'["against it: it adds or deletes source files", "and its title suggests something new (\u201cadd\u201d)"]','[]',NULL,NULL,0,4,-0.4,3,'2026-12-31 06:44:08.179250');
INSERT INTO "candidates" VALUES(4294967298,'release-3.0','469eea50719898de37f311944ae462d3c37e35df','#7','Fix a crash when a stream is closed twice',7,'clean',1,1,'["its title suggests a fix (\u201cfix\u201d)", "but it adds or deletes source files"]','[]',NULL,NULL,1,4,2.5,5,'2026-12-31 06:44:08.537505');
INSERT INTO "candidates" VALUES(4294967298,'release-3.0','9ce0d286f1acd07b1ebab2a29542f561aacf4490','#6','Fix a launch with no threads',6,'conflict',1,2,'["its title suggests a fix (\u201cfix\u201d)", "but the code that it changes was not found on the line"]','[]',NULL,NULL,0,4,-0.1,4,'2026-12-31 06:44:08.537505');
INSERT INTO "candidates" VALUES(4294967298,'release-3.0','dbb1c06017b2b2a677ce9d92c32e8cff7c2c1a89','#5','Add a profiler',5,'clean',1,1,'["against it: it adds or deletes source files", "and its title suggests something new (\u201cadd\u201d)"]','[]',NULL,NULL,0,4,-0.4,3,'2026-12-31 06:44:08.537505');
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
INSERT INTO "ci_attempts" VALUES(1,4294967298,'5aa2ea7137baf86c8688dc780d9a35e29cd0d945','check 4294967309','check_run',4294967309,'Julia 1.10','github-actions','passed','success','2026-12-31 06:12:36.000000','http://127.0.0.1:34185/orbital/Orbit.jl/runs/4294967309',NULL,NULL,'null',0);
INSERT INTO "ci_attempts" VALUES(2,4294967298,'5aa2ea7137baf86c8688dc780d9a35e29cd0d945','status 4294967311','status',4294967311,'buildkite/orbit','status','passed','success','2026-12-31 06:12:36.000000',NULL,NULL,NULL,'null',0);
INSERT INTO "ci_attempts" VALUES(3,4294967298,'c930d461fcba6f8974c3339e905f13abf03165c7','check 4294967336','check_run',4294967336,'Julia 1.10','github-actions','passed','success','2026-12-31 06:12:55.000000','http://127.0.0.1:34185/orbital/Orbit.jl/runs/4294967336',NULL,NULL,'null',0);
INSERT INTO "ci_attempts" VALUES(4,4294967298,'c930d461fcba6f8974c3339e905f13abf03165c7','status 4294967337','status',4294967337,'buildkite/orbit','status','passed','success','2026-12-31 06:12:55.000000',NULL,NULL,NULL,'null',0);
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
INSERT INTO "ci_checks" VALUES(1,4294967298,'5aa2ea7137baf86c8688dc780d9a35e29cd0d945','check_run','Julia 1.10','passing','success','http://127.0.0.1:34185/orbital/Orbit.jl/runs/4294967309',NULL,'[]','[{"outcome": "passed", "reported": "success", "started_at": "2026-12-31T06:12:36Z", "url": "http://127.0.0.1:34185/orbital/Orbit.jl/runs/4294967309"}]');
INSERT INTO "ci_checks" VALUES(2,4294967298,'5aa2ea7137baf86c8688dc780d9a35e29cd0d945','status','buildkite/orbit','passing','success',NULL,NULL,'[]','[{"outcome": "passed", "reported": "success", "started_at": "2026-12-31T06:12:36Z", "url": null}]');
INSERT INTO "ci_checks" VALUES(3,4294967298,'c930d461fcba6f8974c3339e905f13abf03165c7','check_run','Julia 1.10','passing','success','http://127.0.0.1:34185/orbital/Orbit.jl/runs/4294967336',NULL,'[]','[{"outcome": "passed", "reported": "success", "started_at": "2026-12-31T06:12:55Z", "url": "http://127.0.0.1:34185/orbital/Orbit.jl/runs/4294967336"}]');
INSERT INTO "ci_checks" VALUES(4,4294967298,'c930d461fcba6f8974c3339e905f13abf03165c7','status','buildkite/orbit','passing','success',NULL,NULL,'[]','[{"outcome": "passed", "reported": "success", "started_at": "2026-12-31T06:12:55Z", "url": null}]');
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
INSERT INTO "ci_heads" VALUES(4294967298,'439888ed86e726182561ef2b36301676237b4455','release-1.4','2026-12-31 06:12:29.539960','2026-12-31 06:12:29.539960',NULL,NULL,NULL,'2026-12-31 06:44:03.431891','2026-12-31 06:12:25.000000',NULL,'none','No check has tested this commit','{"version": 2, "state": "incomplete", "sentence": "No check has tested this commit", "checks": [{"name": "", "cause": "never ran", "evidence": ["No check has tested this commit."], "url": null, "base": null, "failures": [], "changes": [], "registrations": [], "blockers": [], "blocks": true, "rerunning": false}], "passed": [], "notes": [], "wants_control": false, "reported": false}',0,0,NULL,'{"commit": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": {"committed_at": 1798697545, "markers": [], "draft_skips_jobs": true, "jobs": [], "bumps": {}}}, "required": {"inputs": "eaa14dd58eb72d7fcb72ef3bd9cc1b5d", "value": []}, "fingerprint": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": "e06719f630d00a5f66474e0a3f7c62ba"}}',NULL,0);
INSERT INTO "ci_heads" VALUES(4294967298,'0ca1ebe4c5792ff4cafc5038b9c85ad0428d1883','release-2.0','2026-12-31 06:12:29.586534','2026-12-31 06:12:29.586534',NULL,NULL,NULL,'2026-12-31 06:44:03.532601','2026-12-31 06:12:25.000000',NULL,'none','No check has tested this commit','{"version": 2, "state": "incomplete", "sentence": "No check has tested this commit", "checks": [{"name": "", "cause": "never ran", "evidence": ["No check has tested this commit."], "url": null, "base": null, "failures": [], "changes": [], "registrations": [], "blockers": [], "blocks": true, "rerunning": false}], "passed": [], "notes": [], "wants_control": false, "reported": false}',0,0,NULL,'{"commit": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": {"committed_at": 1798697545, "markers": [], "draft_skips_jobs": true, "jobs": [], "bumps": {}}}, "required": {"inputs": "c0a63133fcf6868d3be4dc9f1e022a28", "value": []}, "fingerprint": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": "e06719f630d00a5f66474e0a3f7c62ba"}}',NULL,0);
INSERT INTO "ci_heads" VALUES(4294967298,'b765e66323f914d6cece15130879ba551d11f805','release-3.0','2026-12-31 06:12:29.619965','2026-12-31 06:12:29.619965',NULL,NULL,NULL,'2026-12-31 06:44:03.613208','2026-12-31 06:12:25.000000',NULL,'none','No check has tested this commit','{"version": 2, "state": "incomplete", "sentence": "No check has tested this commit", "checks": [{"name": "", "cause": "never ran", "evidence": ["No check has tested this commit."], "url": null, "base": null, "failures": [], "changes": [], "registrations": [], "blockers": [], "blocks": true, "rerunning": false}], "passed": [], "notes": [], "wants_control": false, "reported": false}',0,0,NULL,'{"commit": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": {"committed_at": 1798697545, "markers": [], "draft_skips_jobs": true, "jobs": [], "bumps": {}}}, "required": {"inputs": "7e83ab2355f268fe216c995d3b8aac82", "value": []}, "fingerprint": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": "e06719f630d00a5f66474e0a3f7c62ba"}}',NULL,0);
INSERT INTO "ci_heads" VALUES(4294967298,'5aa2ea7137baf86c8688dc780d9a35e29cd0d945','release-2.0','2026-12-31 06:12:34.708167',NULL,NULL,NULL,'2026-12-31 06:12:36.563428','2026-12-31 06:12:36.859685','2026-12-31 06:12:36.000000',NULL,'passing','2 checks passed','{"version": 2, "state": "green", "sentence": "2 checks passed", "checks": [], "passed": ["Julia 1.10", "buildkite/orbit"], "notes": ["No log says which version of Codegen was tested.", "No log says which version of KernelCompiler was tested."], "wants_control": false, "reported": true}',0,0,'bd702d50c42d8fd866dca1d3408ded98','{"commit": {"inputs": "7de781eae18478aeda775f8266787693", "value": {"committed_at": 1798697554, "markers": [], "draft_skips_jobs": true, "jobs": [], "bumps": {"KernelCompiler": "1.7.1", "Codegen": "10.0.0"}}}, "required": {"inputs": "c0a63133fcf6868d3be4dc9f1e022a28", "value": []}, "fingerprint": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": "df6a94605753775cc38484c077f388fc"}}','b67095daed8317cabf1e665c35f0d16d',0);
INSERT INTO "ci_heads" VALUES(4294967298,'995ac75784508156cf967d64fb18642adf391079','release-2.0','2026-12-31 06:12:39.179570',NULL,NULL,NULL,NULL,'2026-12-31 06:44:03.767299','2026-12-31 06:12:38.000000',NULL,'none','No check has tested this commit','{"version": 2, "state": "incomplete", "sentence": "No check has tested this commit", "checks": [{"name": "", "cause": "never ran", "evidence": ["No check has tested this commit."], "url": null, "base": null, "failures": [], "changes": [], "registrations": [], "blockers": [], "blocks": true, "rerunning": false}], "passed": [], "notes": [], "wants_control": false, "reported": false}',0,0,NULL,'{"commit": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": {"committed_at": 1798697558, "markers": [], "draft_skips_jobs": true, "jobs": [], "bumps": {}}}, "required": {"inputs": "c0a63133fcf6868d3be4dc9f1e022a28", "value": []}, "fingerprint": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": "e06719f630d00a5f66474e0a3f7c62ba"}}',NULL,0);
INSERT INTO "ci_heads" VALUES(4294967298,'c6d7efb771b7ae8d8b859b60a72c903fd09a8b64','release-1.4','2026-12-31 06:12:39.399255','2026-12-31 06:12:39.399255',NULL,NULL,NULL,'2026-12-31 06:44:03.858307','2026-12-31 06:12:37.000000',NULL,'none','No check has tested this commit','{"version": 2, "state": "incomplete", "sentence": "No check has tested this commit", "checks": [{"name": "", "cause": "never ran", "evidence": ["No check has tested this commit."], "url": null, "base": null, "failures": [], "changes": [], "registrations": [], "blockers": [], "blocks": true, "rerunning": false}], "passed": [], "notes": [], "wants_control": false, "reported": false}',0,0,NULL,'{"commit": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": {"committed_at": 1798697557, "markers": [], "draft_skips_jobs": true, "jobs": [], "bumps": {}}}, "required": {"inputs": "eaa14dd58eb72d7fcb72ef3bd9cc1b5d", "value": []}, "fingerprint": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": "e06719f630d00a5f66474e0a3f7c62ba"}}',NULL,0);
INSERT INTO "ci_heads" VALUES(4294967298,'3346e13c1d8a046fdf066e241e4949185087166c','release-2.0','2026-12-31 06:12:39.434397','2026-12-31 06:12:39.434397',NULL,NULL,NULL,'2026-12-31 06:44:03.995531','2026-12-31 06:12:37.000000',NULL,'none','No check has tested this commit','{"version": 2, "state": "incomplete", "sentence": "No check has tested this commit", "checks": [{"name": "", "cause": "never ran", "evidence": ["No check has tested this commit."], "url": null, "base": null, "failures": [], "changes": [], "registrations": [], "blockers": [], "blocks": true, "rerunning": false}], "passed": [], "notes": [], "wants_control": false, "reported": false}',0,0,NULL,'{"commit": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": {"committed_at": 1798697557, "markers": [], "draft_skips_jobs": true, "jobs": [], "bumps": {}}}, "required": {"inputs": "c0a63133fcf6868d3be4dc9f1e022a28", "value": []}, "fingerprint": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": "e06719f630d00a5f66474e0a3f7c62ba"}}',NULL,0);
INSERT INTO "ci_heads" VALUES(4294967298,'5b2f8f8cde671e933d11802b4ba7ca77b9c47897','release-2.0','2026-12-31 06:12:43.919331',NULL,NULL,NULL,NULL,'2026-12-31 06:44:03.023050','2026-12-31 06:12:43.919331',NULL,'none','No check has tested this commit','{"version": 2, "state": "incomplete", "sentence": "No check has tested this commit", "checks": [{"name": "", "cause": "never ran", "evidence": ["No check has tested this commit."], "url": null, "base": null, "failures": [], "changes": [], "registrations": [], "blockers": [], "blocks": true, "rerunning": false}], "passed": [], "notes": [], "wants_control": false, "reported": false}',0,0,NULL,'{"commit": {"inputs": "fc5c74074a2c59dc5f95dc30f8924f88", "value": {"committed_at": 1798697563, "markers": [], "draft_skips_jobs": true, "jobs": [], "bumps": {}}}, "required": {"inputs": "c0a63133fcf6868d3be4dc9f1e022a28", "value": []}, "fingerprint": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": "e06719f630d00a5f66474e0a3f7c62ba"}}',NULL,0);
INSERT INTO "ci_heads" VALUES(4294967298,'1c219a6cd93fbe8e5817db3c5c836dcdbf4a0dab','release-2.0','2026-12-31 06:12:46.543307','2026-12-31 06:12:46.543307',NULL,NULL,NULL,'2026-12-31 06:44:03.249184','2026-12-31 06:12:45.000000',NULL,'none','No check has tested this commit','{"version": 2, "state": "incomplete", "sentence": "No check has tested this commit", "checks": [{"name": "", "cause": "never ran", "evidence": ["No check has tested this commit."], "url": null, "base": null, "failures": [], "changes": [], "registrations": [], "blockers": [], "blocks": true, "rerunning": false}], "passed": [], "notes": [], "wants_control": false, "reported": false}',0,0,NULL,'{"commit": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": {"committed_at": 1798697565, "markers": [], "draft_skips_jobs": true, "jobs": [], "bumps": {}}}, "required": {"inputs": "c0a63133fcf6868d3be4dc9f1e022a28", "value": []}, "fingerprint": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": "e06719f630d00a5f66474e0a3f7c62ba"}}',NULL,0);
INSERT INTO "ci_heads" VALUES(4294967298,'0a3db65c5a78e0808aed8f39a23a9f602cc19a02','release-2.0','2026-12-31 06:12:48.603353',NULL,NULL,NULL,NULL,'2026-12-31 06:44:04.178804','2026-12-31 06:12:48.603353',NULL,'none','No check has tested this commit','{"version": 2, "state": "incomplete", "sentence": "No check has tested this commit", "checks": [{"name": "", "cause": "never ran", "evidence": ["No check has tested this commit."], "url": null, "base": null, "failures": [], "changes": [], "registrations": [], "blockers": [], "blocks": true, "rerunning": false}], "passed": [], "notes": ["No log says which version of Codegen was tested.", "No log says which version of KernelCompiler was tested."], "wants_control": false, "reported": false}',0,0,NULL,'{"commit": {"inputs": "7de781eae18478aeda775f8266787693", "value": {"committed_at": 1798697568, "markers": [], "draft_skips_jobs": true, "jobs": [], "bumps": {"KernelCompiler": "1.7.1", "Codegen": "10.0.0"}}}, "required": {"inputs": "c0a63133fcf6868d3be4dc9f1e022a28", "value": []}, "fingerprint": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": "e06719f630d00a5f66474e0a3f7c62ba"}}',NULL,0);
INSERT INTO "ci_heads" VALUES(4294967298,'c930d461fcba6f8974c3339e905f13abf03165c7','release-2.0','2026-12-31 06:12:51.890730','2026-12-31 06:12:51.890730','2026-12-31 06:13:57.434968',NULL,'2026-12-31 06:12:55.324555','2026-12-31 06:12:55.593117','2026-12-31 06:12:55.000000',NULL,'passing','2 checks passed','{"version": 2, "state": "green", "sentence": "2 checks passed", "checks": [], "passed": ["Julia 1.10", "buildkite/orbit"], "notes": [], "wants_control": false, "reported": true}',0,0,'259c27661f5d32ed90f9a1d97c1dfa13','{"commit": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": {"committed_at": 1798697570, "markers": [], "draft_skips_jobs": true, "jobs": [], "bumps": {}}}, "required": {"inputs": "c0a63133fcf6868d3be4dc9f1e022a28", "value": []}, "fingerprint": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": "62699e19d0b9d2d0c4491cd76c5df541"}}',NULL,0);
CREATE TABLE ci_registered (
	name TEXT NOT NULL, 
	version TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	CONSTRAINT pk_ci_registered PRIMARY KEY (name, version)
);
INSERT INTO "ci_registered" VALUES('KernelCompiler','1.7.1','2026-12-31 06:12:32.731457');
INSERT INTO "ci_registered" VALUES('DeviceArrays','5.0.1','2026-12-31 06:12:33.758424');
INSERT INTO "ci_registered" VALUES('OrbitCore','2.0.4','2026-12-31 06:28:59.550033');
INSERT INTO "ci_registered" VALUES('Orbit','2.0.4','2026-12-31 06:44:02.644784');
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
INSERT INTO "ci_support" VALUES(4294967298,'release-1.4','c6d7efb771b7ae8d8b859b60a72c903fd09a8b64','{"branch": "release-1.4", "rows": [{"axis": "Julia", "label": "1.10", "standing": "should work, untested", "claimed": true, "resolves": true, "in_ci": [], "tested": null, "failing": []}, {"axis": "Julia", "label": "1.11", "standing": "should work, untested", "claimed": true, "resolves": true, "in_ci": [], "tested": null, "failing": []}, {"axis": "Julia", "label": "1.12", "standing": "should work, untested", "claimed": true, "resolves": true, "in_ci": [], "tested": null, "failing": []}, {"axis": "Julia", "label": "1.13", "standing": "should work, untested", "claimed": true, "resolves": true, "in_ci": [], "tested": null, "failing": []}], "notes": []}','### Support on release-1.4

| Julia | Status | Claimed | Resolves |
| --- | --- | --- | --- |
| 1.10 | should work, untested | yes | yes |
| 1.11 | should work, untested | yes | yes |
| 1.12 | should work, untested | yes | yes |
| 1.13 | should work, untested | yes | yes |
','[{"axis": "Julia", "svg": "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"186\" height=\"20\" role=\"img\" aria-label=\"release-1.4 Julia: untested\"><title>release-1.4 Julia: untested</title><rect width=\"122\" height=\"20\" fill=\"#333\"/><rect x=\"122\" width=\"64\" height=\"20\" fill=\"#555\"/><g fill=\"#fff\" font-family=\"Verdana,DejaVu Sans,sans-serif\" font-size=\"11\"><text x=\"6\" y=\"14\" textLength=\"110\">release-1.4 Julia</text><text x=\"128\" y=\"14\" textLength=\"52\">untested</text></g></svg>"}]','186d0505724e516ade8d09698675be42','2026-12-31 06:12:39.399255');
INSERT INTO "ci_support" VALUES(4294967298,'release-2.0','c930d461fcba6f8974c3339e905f13abf03165c7','{"branch": "release-2.0", "rows": [{"axis": "Julia", "label": "1.10", "standing": "tested", "claimed": true, "resolves": true, "in_ci": [], "tested": {"check": "Julia 1.10", "at": "2026-12-31T06:12:55+00:00", "url": "http://127.0.0.1:34185/orbital/Orbit.jl/runs/4294967336"}, "failing": []}, {"axis": "Julia", "label": "1.11", "standing": "should work, untested", "claimed": true, "resolves": true, "in_ci": [], "tested": null, "failing": []}, {"axis": "Julia", "label": "1.12", "standing": "should work, untested", "claimed": true, "resolves": true, "in_ci": [], "tested": null, "failing": []}, {"axis": "Julia", "label": "1.13", "standing": "should work, untested", "claimed": true, "resolves": true, "in_ci": [], "tested": null, "failing": []}], "notes": []}','### Support on release-2.0

| Julia | Status | Claimed | Resolves | Last passed |
| --- | --- | --- | --- | --- |
| 1.10 | tested | yes | yes | 2026-12-31 |
| 1.11 | should work, untested | yes | yes |  |
| 1.12 | should work, untested | yes | yes |  |
| 1.13 | should work, untested | yes | yes |  |
','[{"axis": "Julia", "svg": "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"206\" height=\"20\" role=\"img\" aria-label=\"release-2.0 Julia: tested 1.10\"><title>release-2.0 Julia: tested 1.10</title><rect width=\"122\" height=\"20\" fill=\"#333\"/><rect x=\"122\" width=\"84\" height=\"20\" fill=\"#9a6700\"/><g fill=\"#fff\" font-family=\"Verdana,DejaVu Sans,sans-serif\" font-size=\"11\"><text x=\"6\" y=\"14\" textLength=\"110\">release-2.0 Julia</text><text x=\"128\" y=\"14\" textLength=\"72\">tested 1.10</text></g></svg>"}]','1e1980f2ce861493ced604f353b0f451','2026-12-31 06:12:55.799418');
INSERT INTO "ci_support" VALUES(4294967298,'release-3.0','b765e66323f914d6cece15130879ba551d11f805','{"branch": "release-3.0", "rows": [{"axis": "Julia", "label": "1.10", "standing": "should work, untested", "claimed": true, "resolves": true, "in_ci": [], "tested": null, "failing": []}, {"axis": "Julia", "label": "1.11", "standing": "should work, untested", "claimed": true, "resolves": true, "in_ci": [], "tested": null, "failing": []}, {"axis": "Julia", "label": "1.12", "standing": "should work, untested", "claimed": true, "resolves": true, "in_ci": [], "tested": null, "failing": []}, {"axis": "Julia", "label": "1.13", "standing": "should work, untested", "claimed": true, "resolves": true, "in_ci": [], "tested": null, "failing": []}], "notes": []}','### Support on release-3.0

| Julia | Status | Claimed | Resolves |
| --- | --- | --- | --- |
| 1.10 | should work, untested | yes | yes |
| 1.11 | should work, untested | yes | yes |
| 1.12 | should work, untested | yes | yes |
| 1.13 | should work, untested | yes | yes |
','[{"axis": "Julia", "svg": "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"186\" height=\"20\" role=\"img\" aria-label=\"release-3.0 Julia: untested\"><title>release-3.0 Julia: untested</title><rect width=\"122\" height=\"20\" fill=\"#333\"/><rect x=\"122\" width=\"64\" height=\"20\" fill=\"#555\"/><g fill=\"#fff\" font-family=\"Verdana,DejaVu Sans,sans-serif\" font-size=\"11\"><text x=\"6\" y=\"14\" textLength=\"110\">release-3.0 Julia</text><text x=\"128\" y=\"14\" textLength=\"52\">untested</text></g></svg>"}]','8240bf5e42eeda44618f9444f449beff','2026-12-31 06:12:29.619965');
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
	received_at DATETIME NOT NULL, at_first_attempt TEXT, 
	CONSTRAINT pk_commands PRIMARY KEY (comment_id), 
	CONSTRAINT fk_commands_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "commands" VALUES(4294967313,4294967298,1,1,'maintainer','[{"name": "backline", "words": ["status"], "is_alone": true, "obstacle": null}]',0,1,0,'2026-12-31 06:12:36.000000',NULL);
INSERT INTO "commands" VALUES(4294967321,4294967298,2,1,'maintainer','[{"name": "backport", "words": ["2.0", "1.4"], "is_alone": true, "obstacle": null}]',1,1,0,'2026-12-31 06:12:42.000000',NULL);
INSERT INTO "commands" VALUES(4294967332,4294967298,1,1,'maintainer','[{"name": "release", "words": ["release-2.0"], "is_alone": true, "obstacle": null}]',1,1,0,'2026-12-31 06:12:53.000000',NULL);
INSERT INTO "commands" VALUES(4294967375,4294967298,7,1,'maintainer','[{"name": "backline", "words": ["candidates", "2.0"], "is_alone": true, "obstacle": null}]',0,1,0,'2026-12-31 06:44:05.000000',NULL);
INSERT INTO "commands" VALUES(4294967380,4294967298,8,1,'maintainer','[{"name": "backport", "words": ["2.0"], "is_alone": true, "obstacle": null}]',1,1,0,'2026-12-31 06:44:08.000000',NULL);
CREATE TABLE comments (
	repository_id BIGINT NOT NULL, 
	number BIGINT NOT NULL, 
	"key" TEXT NOT NULL, 
	comment_id BIGINT, 
	digest TEXT, 
	CONSTRAINT pk_comments PRIMARY KEY (repository_id, number, "key"), 
	CONSTRAINT fk_comments_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "comments" VALUES(4294967298,1,'reply 4294967313 0',4294967315,'e4cb3aa07b78f6111669fd8bdac10f7e');
INSERT INTO "comments" VALUES(4294967298,2,'backport status',4294967324,'47cf014644c1ff679fc8f63e9d8b1eb2');
INSERT INTO "comments" VALUES(4294967298,1,'release after #1',4294967331,'7ad9e8a7feb0254be48943e9e1e7fd64');
INSERT INTO "comments" VALUES(4294967298,1,'reply 4294967332 0',4294967334,'e1878c1b889addaccd709ef9928b7bbe');
INSERT INTO "comments" VALUES(4294967298,1,'reply 4294967332 0 wave 1 c930d461fcba6f8974c3339e905f13abf03165c7 0',4294967338,'ec7fadb9baee27e3627daa5f5a264ad0');
INSERT INTO "comments" VALUES(4294967298,1,'reply 4294967332 0 wave 2 c930d461fcba6f8974c3339e905f13abf03165c7 0',4294967354,'06f5bef3217f404af08a58a55ee6283c');
INSERT INTO "comments" VALUES(4294967298,7,'reply 4294967375 0',4294967377,'465df4ce7fb61243862e4ef0690277e9');
INSERT INTO "comments" VALUES(4294967298,3,'follow-up 9ce0d286f1acd07b1ebab2a29542f561aacf4490',4294967378,'7dbe1e5462b5ed815220fe1754be4b4e');
INSERT INTO "comments" VALUES(4294967298,8,'backport status',4294967382,'62c6b4a140ff4da810f02f91e0357071');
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
INSERT INTO "compat_proposals" VALUES(1,4294967298,'release-2.0','merged',1,'compathelper/backline/release-2.0','[]','[{"key": "stranded:KernelCompiler@1.7.1", "upstream": "KernelCompiler", "version": "1.7.1", "edits": [["OrbitCore/Project.toml", "Codegen", "9", "9, 10"]]}]','["5aa2ea7137baf86c8688dc780d9a35e29cd0d945", "995ac75784508156cf967d64fb18642adf391079", "0a3db65c5a78e0808aed8f39a23a9f602cc19a02"]','6271e08c03a8f28eb2ad0ce51834a118 ef457a5a008ffc5ffd9f36536c73fe5d',1,0,0,NULL);
CREATE TABLE dashboards (
	repository_id BIGINT NOT NULL, 
	number BIGINT, 
	is_open BOOLEAN NOT NULL, 
	edition BIGINT NOT NULL, 
	seen TEXT, 
	cursor TEXT, 
	is_muted BOOLEAN NOT NULL, 
	problem TEXT, 
	CONSTRAINT pk_dashboards PRIMARY KEY (repository_id), 
	CONSTRAINT fk_dashboards_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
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
INSERT INTO "deliveries" VALUES('c23b0609-2945-4b96-a313-5f5894dde96d','installation','created',NULL,'2026-12-31 06:12:27.842584');
INSERT INTO "deliveries" VALUES('5b60f5fc-c564-4d9d-b954-21ce40ae7f40','pull_request','opened',4294967298,'2026-12-31 06:12:34.686538');
INSERT INTO "deliveries" VALUES('55f0ffeb-8cbd-4e35-bfe9-6a27822ea6dc','check_run','created',4294967298,'2026-12-31 06:12:36.376487');
INSERT INTO "deliveries" VALUES('df59ff52-da4e-4ece-bbd5-21da938a1624','check_run','completed',4294967298,'2026-12-31 06:12:36.439459');
INSERT INTO "deliveries" VALUES('8c23c7e4-8b10-4ea6-ad2b-c83fff8a9dfd','check_suite','completed',4294967298,'2026-12-31 06:12:36.504115');
INSERT INTO "deliveries" VALUES('2ab45edf-8e12-4bb2-be37-af003061bdc0','status',NULL,4294967298,'2026-12-31 06:12:36.563428');
INSERT INTO "deliveries" VALUES('dac1e7df-477f-48b1-895e-5cbe4704899d','issue_comment','created',4294967298,'2026-12-31 06:12:36.950216');
INSERT INTO "deliveries" VALUES('bd2cde2b-23e6-4807-a843-8a36e60f48df','push',NULL,4294967298,'2026-12-31 06:12:37.502146');
INSERT INTO "deliveries" VALUES('ce28457a-fe14-415c-a704-e0126f6ec73e','push',NULL,4294967298,'2026-12-31 06:12:37.616356');
INSERT INTO "deliveries" VALUES('f1617d32-3684-4a8a-8900-5757c0792301','push',NULL,4294967298,'2026-12-31 06:12:37.798329');
INSERT INTO "deliveries" VALUES('7585f90e-756e-4b4b-89df-3850070854d1','pull_request','opened',4294967298,'2026-12-31 06:12:37.913461');
INSERT INTO "deliveries" VALUES('7703c689-0852-42c5-ba5a-73cc3d818cff','push',NULL,4294967298,'2026-12-31 06:12:38.027458');
INSERT INTO "deliveries" VALUES('66e286c5-e853-46ac-a207-4d2e0ecc805e','pull_request','synchronize',4294967298,'2026-12-31 06:12:39.070250');
INSERT INTO "deliveries" VALUES('cb9d6be0-ed66-41a7-a4a9-e59e791089ea','issue_comment','created',4294967298,'2026-12-31 06:12:42.706398');
INSERT INTO "deliveries" VALUES('9a17502c-f678-4304-bf1d-8e9e28265a7e','pull_request','opened',4294967298,'2026-12-31 06:12:43.928333');
INSERT INTO "deliveries" VALUES('750473dd-917e-4505-aa8a-cad8405bb65b','push',NULL,4294967298,'2026-12-31 06:12:45.343691');
INSERT INTO "deliveries" VALUES('47b3fcd1-02bb-4eb6-9920-bf6ab7415b08','pull_request','closed',4294967298,'2026-12-31 06:12:45.395472');
INSERT INTO "deliveries" VALUES('6ca4e4a0-f1bf-4465-a891-51d69d3c6818','pull_request','synchronize',4294967298,'2026-12-31 06:12:48.492940');
INSERT INTO "deliveries" VALUES('3d344ec4-d09f-42b3-90ac-1c549c4c2c49','push',NULL,4294967298,'2026-12-31 06:12:50.613015');
INSERT INTO "deliveries" VALUES('28f4bd6e-cb87-41e5-9ac2-bca0f9abbe2d','pull_request','closed',4294967298,'2026-12-31 06:12:50.668810');
INSERT INTO "deliveries" VALUES('9589aeb5-fc78-4ca3-a2de-fd272a9a5b23','issue_comment','created',4294967298,'2026-12-31 06:12:53.991482');
INSERT INTO "deliveries" VALUES('829b0418-2e68-4044-b1a8-2b3dfd7aaaf5','check_run','created',4294967298,'2026-12-31 06:12:55.167338');
INSERT INTO "deliveries" VALUES('be33646a-7103-4e28-8bc2-b22b8aa18ebb','check_run','completed',4294967298,'2026-12-31 06:12:55.217444');
INSERT INTO "deliveries" VALUES('ae30bca2-9bee-4356-ac4e-b3250aec7aec','check_suite','completed',4294967298,'2026-12-31 06:12:55.252780');
INSERT INTO "deliveries" VALUES('58eb32e8-1117-41ae-932a-b40e02e003e4','status',NULL,4294967298,'2026-12-31 06:12:55.324555');
INSERT INTO "deliveries" VALUES('0ee8fbf9-f189-4d7a-a83f-e1e8cdb59537','commit_comment','created',4294967298,'2026-12-31 06:13:57.918657');
INSERT INTO "deliveries" VALUES('d42e9994-9af2-4353-a635-f71d998855dd','commit_comment','created',4294967298,'2026-12-31 06:13:58.225904');
INSERT INTO "deliveries" VALUES('fc5eeb96-cd0c-4986-a890-f6c46d3a41a6','commit_comment','created',4294967298,'2026-12-31 06:29:00.547937');
INSERT INTO "deliveries" VALUES('1d0364a7-2fad-4163-935f-5d68c3722d58','commit_comment','created',4294967298,'2026-12-31 06:29:00.743205');
INSERT INTO "deliveries" VALUES('906d62c0-5f43-4ba6-91b2-978a7c2c94a7','push',NULL,4294967298,'2026-12-31 06:29:01.415227');
INSERT INTO "deliveries" VALUES('3b1264b5-25ba-4606-81f6-e887c9e6c514','pull_request','opened',4294967298,'2026-12-31 06:44:05.108797');
INSERT INTO "deliveries" VALUES('5ee1f1aa-3c21-4e12-a2c4-c7fc1bc24d33','push',NULL,4294967298,'2026-12-31 06:44:05.227008');
INSERT INTO "deliveries" VALUES('a6bbb358-b6a0-446d-a6ef-493254eb90e5','pull_request','opened',4294967298,'2026-12-31 06:44:05.523679');
INSERT INTO "deliveries" VALUES('4b67598e-be29-4a4d-84b4-d0ece19192c3','push',NULL,4294967298,'2026-12-31 06:44:05.570963');
INSERT INTO "deliveries" VALUES('3aff6230-f6ae-42ee-a176-5820ea6168d5','pull_request','opened',4294967298,'2026-12-31 06:44:05.733807');
INSERT INTO "deliveries" VALUES('248318f1-57e5-4854-8a9a-edf2b839823f','push',NULL,4294967298,'2026-12-31 06:44:05.820755');
INSERT INTO "deliveries" VALUES('12f137fd-1d74-44a5-b047-1f724a80ae6c','issue_comment','created',4294967298,'2026-12-31 06:44:05.934684');
INSERT INTO "deliveries" VALUES('0ccdb4d8-b26a-4b0d-89bb-6b67c06611aa','pull_request','opened',4294967298,'2026-12-31 06:44:08.687104');
INSERT INTO "deliveries" VALUES('54e8ce69-cdb8-49fa-ad87-118f24c78362','issue_comment','created',4294967298,'2026-12-31 06:44:08.725667');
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
	is_news BOOLEAN NOT NULL, score DOUBLE, 
	CONSTRAINT pk_findings PRIMARY KEY (id), 
	CONSTRAINT fk_findings_line_id FOREIGN KEY(line_id) REFERENCES lines (id) ON DELETE CASCADE, 
	CONSTRAINT uq_findings_line_id_key UNIQUE (line_id, "key")
);
INSERT INTO "findings" VALUES(1,1,'behind:Codegen@10.0.0','behind','optional','Codegen','10.0.0','{"kind": "behind", "state": "optional", "package": "Orbit", "also": [], "upstream": "Codegen", "version": "10.0.0", "blockers": ["KernelCompiler"], "holdups": [{"name": "KernelCompiler", "version": "2.0.0", "dependency": "Codegen", "allowed": "9.x", "needed": "10.0.0"}], "edits": [], "julia": ["1.10", "1.11", "1.12", "1.13"], "summary": "Orbit does not admit Codegen 10.0.0.", "impact": ["Pkg silently keeps the users of Orbit 3.0 on Codegen 9.6.0."], "explanation": ["OrbitCore/Project.toml has Codegen = \"9\", which admits 9.6.0.", "That rules out Codegen 10.0.0.", "KernelCompiler 2.0.0 admits only Codegen 9.x, not 10.0.0.", "No edit of ours can help until KernelCompiler makes a release."], "proof": {"steps": [{"subject": "", "versions": "", "dependency": "Codegen", "allowed": "10.0.0", "ours": true, "sentence": ""}, {"subject": "OrbitCore/Project.toml", "versions": "", "dependency": "Codegen", "allowed": "9.x", "ours": true, "sentence": "OrbitCore/Project.toml has Codegen = \"9\", which admits 9.6.0."}], "conclusion": "That rules out Codegen 10.0.0.", "clash": "Codegen"}, "installs": {}, "port": null, "waiting": [], "priority": null, "follow_ups": [], "pending": []}','2026-12-31 06:12:28.980877',0,NULL);
INSERT INTO "findings" VALUES(3,2,'behind:KernelCompiler@2.0.0','behind','optional','KernelCompiler','2.0.0','{"kind": "behind", "state": "optional", "package": "Orbit", "also": [], "upstream": "KernelCompiler", "version": "2.0.0", "blockers": [], "holdups": [], "edits": [{"file": "OrbitCore/Project.toml", "name": "KernelCompiler", "old": "1", "new": "1, 2"}], "julia": ["1.10", "1.11", "1.12", "1.13"], "summary": "Orbit does not admit KernelCompiler 2.0.0.", "impact": ["Pkg silently keeps the users of Orbit 2.0 on KernelCompiler 1.7.1."], "explanation": ["OrbitCore/Project.toml has KernelCompiler = \"1\", which admits 1.7.0 to 1.7.1.", "That rules out KernelCompiler 2.0.0.", "Backline makes this edit only when asked, because the line does not hold the newest release, and is not in lines.maintain."], "proof": {"steps": [{"subject": "", "versions": "", "dependency": "KernelCompiler", "allowed": "2.0.0", "ours": true, "sentence": ""}, {"subject": "OrbitCore/Project.toml", "versions": "", "dependency": "KernelCompiler", "allowed": "1.x", "ours": true, "sentence": "OrbitCore/Project.toml has KernelCompiler = \"1\", which admits 1.7.0 to 1.7.1."}], "conclusion": "That rules out KernelCompiler 2.0.0.", "clash": "KernelCompiler"}, "installs": {"KernelCompiler": "2.0.0"}, "port": null, "waiting": [], "priority": {"score": 0.2, "reason": "The default branch took it with bounds only.", "command": "/compat release-2.0 KernelCompiler@2.0.0"}, "follow_ups": [], "pending": []}','2026-12-31 06:12:28.980877',0,0.2);
INSERT INTO "findings" VALUES(4,3,'behind:Codegen@10.0.0','behind','optional','Codegen','10.0.0','{"kind": "behind", "state": "optional", "package": "Orbit", "also": [], "upstream": "Codegen", "version": "10.0.0", "blockers": [], "holdups": [], "edits": [{"file": "OrbitCore/Project.toml", "name": "Codegen", "old": "9", "new": "9, 10"}, {"file": "OrbitCore/Project.toml", "name": "KernelCompiler", "old": "0.9", "new": "0.9, 1"}], "julia": ["1.10", "1.11", "1.12", "1.13"], "summary": "Orbit does not admit Codegen 10.0.0.", "impact": ["Pkg silently keeps the users of Orbit 1.4 on Codegen 9.6.0."], "explanation": ["OrbitCore/Project.toml has Codegen = \"9\", which admits 9.6.0.", "That rules out Codegen 10.0.0.", "Backline makes this edit only when asked, because the line does not hold the newest release, and is not in lines.maintain."], "proof": {"steps": [{"subject": "", "versions": "", "dependency": "Codegen", "allowed": "10.0.0", "ours": true, "sentence": ""}, {"subject": "OrbitCore/Project.toml", "versions": "", "dependency": "Codegen", "allowed": "9.x", "ours": true, "sentence": "OrbitCore/Project.toml has Codegen = \"9\", which admits 9.6.0."}], "conclusion": "That rules out Codegen 10.0.0.", "clash": "Codegen"}, "installs": {"Codegen": "10.0.0", "KernelCompiler": "1.7.1"}, "port": null, "waiting": [], "priority": null, "follow_ups": [], "pending": []}','2026-12-31 06:12:28.980877',0,NULL);
INSERT INTO "findings" VALUES(5,3,'behind:KernelCompiler@2.0.0','behind','optional','KernelCompiler','2.0.0','{"kind": "behind", "state": "optional", "package": "Orbit", "also": [], "upstream": "KernelCompiler", "version": "2.0.0", "blockers": [], "holdups": [], "edits": [{"file": "OrbitCore/Project.toml", "name": "KernelCompiler", "old": "0.9", "new": "0.9, 2"}], "julia": ["1.10", "1.11", "1.12", "1.13"], "summary": "Orbit does not admit KernelCompiler 2.0.0.", "impact": ["Pkg silently keeps the users of Orbit 1.4 on KernelCompiler 0.9.0."], "explanation": ["OrbitCore/Project.toml has KernelCompiler = \"0.9\", which admits 0.9.0.", "That rules out KernelCompiler 2.0.0.", "Backline makes this edit only when asked, because the line does not hold the newest release, and is not in lines.maintain."], "proof": {"steps": [{"subject": "", "versions": "", "dependency": "KernelCompiler", "allowed": "2.0.0", "ours": true, "sentence": ""}, {"subject": "OrbitCore/Project.toml", "versions": "", "dependency": "KernelCompiler", "allowed": "0.9.x", "ours": true, "sentence": "OrbitCore/Project.toml has KernelCompiler = \"0.9\", which admits 0.9.0."}], "conclusion": "That rules out KernelCompiler 2.0.0.", "clash": "KernelCompiler"}, "installs": {"KernelCompiler": "2.0.0"}, "port": null, "waiting": [], "priority": {"score": 0.2, "reason": "The default branch took it with bounds only.", "command": "/compat release-1.4 KernelCompiler@2.0.0"}, "follow_ups": [], "pending": []}','2026-12-31 06:12:28.980877',0,0.2);
CREATE TABLE former_names (
	name TEXT NOT NULL, 
	repository_id BIGINT NOT NULL, 
	renamed_at DATETIME NOT NULL, 
	CONSTRAINT pk_former_names PRIMARY KEY (name, repository_id), 
	CONSTRAINT fk_former_names_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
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
	finished_at DATETIME, is_command BOOLEAN DEFAULT 0 NOT NULL, workflow_id TEXT, enqueued_at DATETIME, interruptions BIGINT DEFAULT '0' NOT NULL, 
	CONSTRAINT pk_jobs PRIMARY KEY (id), 
	CONSTRAINT fk_jobs_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE, 
	CONSTRAINT uq_jobs_waiting_as UNIQUE (waiting_as)
);
INSERT INTO "jobs" VALUES('0663e7e84c1250-95dc7f6f','housekeeping','housekeeping',NULL,'{}',NULL,NULL,'506c73a3e1b48358083f2f1a6d9ed6ae',NULL,'done',1,0,'4f1ee0bd525e03bd',NULL,'2026-12-31 06:12:26.158676',NULL,'2026-12-31 06:12:27.219861',0,'0663e7e84c1250-95dc7f6f','2026-12-31 06:12:26.158676',0);
INSERT INTO "jobs" VALUES('0663e7e84c121b-6eabb6da','sweep','sweep',NULL,'{}',NULL,NULL,'54adae1fb045e3753a920f0c21b2fa89',NULL,'done',1,0,'18e519e894bbf562',NULL,'2026-12-31 06:12:26.158626',NULL,'2026-12-31 06:12:27.236788',0,'0663e7e84c121b-6eabb6da','2026-12-31 06:12:26.158626',0);
INSERT INTO "jobs" VALUES('0663e7e84c1239-cae18521','deliveries.recover','deliveries',NULL,'{}',NULL,NULL,'643b80603cfa20beb780f0212e3fc486',NULL,'done',1,0,'aa5b603bd5b65450',NULL,'2026-12-31 06:12:26.158654',NULL,'2026-12-31 06:12:27.783662',0,'0663e7e84c1239-cae18521','2026-12-31 06:12:26.158654',0);
INSERT INTO "jobs" VALUES('0663e7e84c1265-9adafd9c','pending.poll','registries',NULL,'{}',NULL,NULL,'7abb25d4d962a9884dacfb66a39b5b7f',NULL,'done',1,0,'c7b0b90864cf3c76',NULL,'2026-12-31 06:12:26.158697',NULL,'2026-12-31 06:12:27.306179',0,'0663e7e84c1265-9adafd9c','2026-12-31 06:12:26.158697',0);
INSERT INTO "jobs" VALUES('0663e7e84c127b-0696f1af','setup.apply_allow_list','installations',NULL,'{}',NULL,NULL,'aecbf9ba5a5369f6dca14e21417b5a6d',NULL,'done',1,0,'db378218f7ab6157',NULL,'2026-12-31 06:12:26.158719',NULL,'2026-12-31 06:12:27.194446',0,'0663e7e84c127b-0696f1af','2026-12-31 06:12:26.158719',0);
INSERT INTO "jobs" VALUES('0663e7e84c11b3-77f8af8a','registries.poll','registries',NULL,'{}',NULL,NULL,'fa24dddd91cc85592847994d5555ef92',NULL,'done',1,0,'25ca8007b3a2bf24',NULL,'2026-12-31 06:12:26.158538',NULL,'2026-12-31 06:12:27.181947',0,'0663e7e84c11b3-77f8af8a','2026-12-31 06:12:26.158538',0);
INSERT INTO "jobs" VALUES('0663e7e85c50f1-fa6ba05c','installations.list','installations',NULL,'{}',NULL,NULL,'a340e5398778147525b7721acdfbf782',NULL,'done',1,0,'cec6b38f89ff4ea2',NULL,'2026-12-31 06:12:27.223288',NULL,'2026-12-31 06:12:27.782480',0,'0663e7e85c50f1-fa6ba05c','2026-12-31 06:12:27.223288',0);
INSERT INTO "jobs" VALUES('0663e7e865c4bd-3b11f868','installations.sync','installations',NULL,'{"installation_id": 4294967303}',NULL,'c23b0609-2945-4b96-a313-5f5894dde96d','a4fc8ce9a6b3a1dda01a87b8169c1017',NULL,'done',1,0,'36d6182ca440f211',NULL,'2026-12-31 06:12:27.842919',NULL,'2026-12-31 06:12:27.998352',0,'0663e7e865c4bd-3b11f868','2026-12-31 06:12:27.842919',0);
INSERT INTO "jobs" VALUES('0663e7e8679ce2-088d1a74','release.sweep','main',4294967298,'{}',NULL,'c23b0609-2945-4b96-a313-5f5894dde96d','17896818b19f4e73ecf5d51888c7582d',NULL,'done',1,0,'1d0e7260d19c7d47',NULL,'2026-12-31 06:12:27.963621',NULL,'2026-12-31 06:12:29.913118',0,'0663e7e8679ce2-088d1a74','2026-12-31 06:12:27.963621',0);
INSERT INTO "jobs" VALUES('0663e7e8679ca4-01303ef6','backport.sweep','main',4294967298,'{}',NULL,'c23b0609-2945-4b96-a313-5f5894dde96d','3bc753a4fbfb2707b4fc63a7bca9ed2e',NULL,'done',1,0,'7dd91561b71ae460',NULL,'2026-12-31 06:12:27.963559',NULL,'2026-12-31 06:12:29.308262',0,'0663e7e8679ca4-01303ef6','2026-12-31 06:12:27.963559',0);
INSERT INTO "jobs" VALUES('0663e7eae1ec33-b7f01662','repository.read','main',4294967298,'{}',NULL,NULL,'43c680ded28d1f0c72641ebf76946680','43c680ded28d1f0c72641ebf76946680 after 3600','waiting',1,0,NULL,NULL,'2026-12-31 07:44:09.533769',NULL,NULL,0,'0663e7eae1ec33-b7f01662','2026-12-31 06:44:09.533769',0);
CREATE TABLE line_closures (
	line_id INTEGER NOT NULL, 
	uuid TEXT NOT NULL, 
	CONSTRAINT pk_line_closures PRIMARY KEY (line_id, uuid), 
	CONSTRAINT fk_line_closures_line_id FOREIGN KEY(line_id) REFERENCES lines (id) ON DELETE CASCADE
);
INSERT INTO "line_closures" VALUES(1,'808eed8e-a478-543c-9f2d-5eaa2a02c27f');
INSERT INTO "line_closures" VALUES(1,'b92e9169-28aa-5e6f-aa1c-739fa157e4bb');
INSERT INTO "line_closures" VALUES(1,'8681d434-a60e-5ebb-a1a5-501714cb15ed');
INSERT INTO "line_closures" VALUES(1,'570033e6-c949-5a54-9bb4-7f6945907c55');
INSERT INTO "line_closures" VALUES(1,'e86c3d98-b384-5342-a479-ef464cfed6a3');
INSERT INTO "line_closures" VALUES(2,'808eed8e-a478-543c-9f2d-5eaa2a02c27f');
INSERT INTO "line_closures" VALUES(2,'b92e9169-28aa-5e6f-aa1c-739fa157e4bb');
INSERT INTO "line_closures" VALUES(2,'8681d434-a60e-5ebb-a1a5-501714cb15ed');
INSERT INTO "line_closures" VALUES(2,'570033e6-c949-5a54-9bb4-7f6945907c55');
INSERT INTO "line_closures" VALUES(2,'e86c3d98-b384-5342-a479-ef464cfed6a3');
INSERT INTO "line_closures" VALUES(3,'808eed8e-a478-543c-9f2d-5eaa2a02c27f');
INSERT INTO "line_closures" VALUES(3,'b92e9169-28aa-5e6f-aa1c-739fa157e4bb');
INSERT INTO "line_closures" VALUES(3,'8681d434-a60e-5ebb-a1a5-501714cb15ed');
INSERT INTO "line_closures" VALUES(3,'570033e6-c949-5a54-9bb4-7f6945907c55');
INSERT INTO "line_closures" VALUES(3,'e86c3d98-b384-5342-a479-ef464cfed6a3');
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
	stale BOOLEAN NOT NULL, tag TEXT, dormant BOOLEAN DEFAULT 0 NOT NULL, 
	CONSTRAINT pk_lines PRIMARY KEY (id), 
	CONSTRAINT fk_lines_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE, 
	CONSTRAINT uq_lines_repository_id_branch UNIQUE (repository_id, branch)
);
INSERT INTO "lines" VALUES(1,4294967298,'release-3.0',0,'b765e66323f914d6cece15130879ba551d11f805','Orbit','3.0.0',1,NULL,'{"branch": "release-3.0", "tag": null, "version": "3.0.0", "active": true, "dormant": false, "maintained": false, "dependents": 0, "commit": "b765e66323f914d6cece15130879ba551d11f805", "package": "Orbit", "activity": "holds the newest release", "upstreams": ["Codegen", "DeviceArrays", "KernelCompiler"], "resolves": {"1.10": true, "1.11": true, "1.12": true, "1.13": true}, "packages": {"Orbit": {"1.10": true, "1.11": true, "1.12": true, "1.13": true}, "OrbitCore": {"1.10": true, "1.11": true, "1.12": true, "1.13": true}}, "notes": [], "error": null}',0,NULL,0);
INSERT INTO "lines" VALUES(2,4294967298,'release-2.0',1,'c930d461fcba6f8974c3339e905f13abf03165c7','Orbit','2.0.4',1,NULL,'{"branch": "release-2.0", "tag": null, "version": "2.0.4", "active": true, "dormant": false, "maintained": false, "dependents": 0, "commit": "c930d461fcba6f8974c3339e905f13abf03165c7", "package": "Orbit", "activity": "was superseded within 180 days", "upstreams": ["Codegen", "DeviceArrays", "KernelCompiler"], "resolves": {"1.10": true, "1.11": true, "1.12": true, "1.13": true}, "packages": {"Orbit": {"1.10": true, "1.11": true, "1.12": true, "1.13": true}, "OrbitCore": {"1.10": true, "1.11": true, "1.12": true, "1.13": true}}, "notes": [], "error": null}',0,NULL,0);
INSERT INTO "lines" VALUES(3,4294967298,'release-1.4',2,'c6d7efb771b7ae8d8b859b60a72c903fd09a8b64','Orbit','1.4.2',1,NULL,'{"branch": "release-1.4", "tag": null, "version": "1.4.2", "active": true, "dormant": false, "maintained": false, "dependents": 0, "commit": "c6d7efb771b7ae8d8b859b60a72c903fd09a8b64", "package": "Orbit", "activity": "was superseded within 180 days", "upstreams": ["Codegen", "DeviceArrays", "KernelCompiler"], "resolves": {"1.10": true, "1.11": true, "1.12": true, "1.13": true}, "packages": {"Orbit": {"1.10": true, "1.11": true, "1.12": true, "1.13": true}, "OrbitCore": {"1.10": true, "1.11": true, "1.12": true, "1.13": true}}, "notes": [], "error": null}',0,NULL,0);
CREATE TABLE marks (
	name TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	CONSTRAINT pk_marks PRIMARY KEY (name)
);
INSERT INTO "marks" VALUES('deliveries','2026-12-31 06:12:27.258450');
INSERT INTO "marks" VALUES('comments 4294967298','2026-12-31 06:12:27.942160');
INSERT INTO "marks" VALUES('merged pulls 4294967298','2026-12-31 06:44:08.339917');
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
	creations JSON NOT NULL, slowed_until DATETIME, 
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
INSERT INTO "pending_pages" VALUES('http://127.0.0.1:34185/example/Registry.git',1,'W/"848f498ece39a5f3db28097e9a1cd1e4e3f95e29a5b6099d079bac83d5362ee2"',0,'[]');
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
INSERT INTO "plans" VALUES(4294967298,'2026-12-31 06:12:28.529764','2026-12-31 06:44:06.392558','4:4d229b41b3091f7271e1a67983ca1319',NULL);
CREATE TABLE pull_advice (
	repository_id BIGINT NOT NULL, 
	number BIGINT NOT NULL, 
	"key" TEXT NOT NULL, 
	head_sha TEXT NOT NULL, 
	markdown TEXT NOT NULL, 
	CONSTRAINT pk_pull_advice PRIMARY KEY (repository_id, number, "key"), 
	CONSTRAINT fk_pull_advice_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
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
	closed_at DATETIME, closed_by TEXT, merge_commit TEXT, released_in TEXT, releases_checked TEXT, 
	CONSTRAINT pk_pull_requests PRIMARY KEY (repository_id, number), 
	CONSTRAINT fk_pull_requests_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "pull_requests" VALUES(4294967298,1,'compat','[release-2.0] Allow Codegen 10, for KernelCompiler 1.7.1','http://127.0.0.1:34185/orbital/Orbit.jl/pull/1','backline[bot]','release-2.0','compathelper/backline/release-2.0','0a3db65c5a78e0808aed8f39a23a9f602cc19a02','merged',0,'2026-12-31 06:12:34.000000','2026-12-31 06:12:50.000000','maintainer','c930d461fcba6f8974c3339e905f13abf03165c7','v2.0.4','7d816236385e7efd074bb58d0421ec5a');
INSERT INTO "pull_requests" VALUES(4294967298,3,'backport','[release-2.0] Launch the last, partial block (#2)','http://127.0.0.1:34185/orbital/Orbit.jl/pull/3','backline[bot]','release-2.0','backport-2-to-release-2.0','5b2f8f8cde671e933d11802b4ba7ca77b9c47897','merged',0,'2026-12-31 06:12:43.000000','2026-12-31 06:12:45.000000','maintainer','1c219a6cd93fbe8e5817db3c5c836dcdbf4a0dab','v2.0.4','7d816236385e7efd074bb58d0421ec5a');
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
INSERT INTO "queues" VALUES('0ED04E6E57E4EB81957C06F60CA9C2D8','commands',NULL,4,NULL,NULL,1,1,77.0,1798697546000,1798697546036,'backline',1,NULL,NULL,NULL);
INSERT INTO "queues" VALUES('363947411CDEEF9F8DF758D295A2D8DD','background',NULL,4,NULL,NULL,1,1,77.0,1798697546000,1798697546067,'backline',1,NULL,NULL,NULL);
CREATE TABLE registries (
	url TEXT NOT NULL, 
	state TEXT, 
	read_at DATETIME, 
	error TEXT, moved_at DATETIME, 
	CONSTRAINT pk_registries PRIMARY KEY (url)
);
INSERT INTO "registries" VALUES('http://127.0.0.1:34185/example/Registry.git','ed4be94e0eb1c14cd8ef79683e374f7842b233be','2026-12-31 06:44:02.644784',NULL,'2026-12-31 06:44:02.644784');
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
	merged_pulls JSON NOT NULL, requested_version TEXT, 
	CONSTRAINT pk_releases PRIMARY KEY (id), 
	CONSTRAINT fk_releases_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "releases" VALUES(1,4294967298,'release-2.0','done','2.0.4',NULL,'maintainer','2026-12-31 06:12:54.496560','2026-12-31 06:44:02.789717','reply 4294967332 0',1,NULL,NULL,'c930d461fcba6f8974c3339e905f13abf03165c7','c930d461fcba6f8974c3339e905f13abf03165c7','2026-12-31 06:12:54.496560','[{"key": "sequential", "title": "No version is skipped", "state": "passed", "evidence": [], "caveats": []}, {"key": "bounded", "title": "Julia and every dependency have an upper bound", "state": "passed", "evidence": [], "caveats": []}, {"key": "licence", "title": "Each package''s folder has a licence", "state": "passed", "evidence": [], "caveats": []}, {"key": "contents", "title": "AutoMerge accepts each package''s files", "state": "passed", "evidence": [], "caveats": []}, {"key": "registrator", "title": "Registrator can take each package", "state": "passed", "evidence": [], "caveats": ["The registry has no address to compare the repository''s with."]}, {"key": "julia", "title": "No Julia version loses support", "state": "passed", "evidence": [], "caveats": []}, {"key": "history", "title": "The line''s newest release is in this branch''s history", "state": "passed", "evidence": ["OrbitCore 2.0.3 (tree 10377accf) is.", "Orbit 2.0.3 (tree df4465439) is."], "caveats": []}, {"key": "resolves:1", "title": "Wave 1 resolves against the registry as it will then be", "state": "passed", "evidence": ["OrbitCore 2.0.4 resolves on Julia 1.13."], "caveats": []}, {"key": "resolves:2", "title": "Wave 2 resolves against the registry as it will then be", "state": "passed", "evidence": ["Orbit 2.0.4 resolves on Julia 1.13."], "caveats": []}, {"key": "installs", "title": "Each package resolves on the lowest and the highest Julia that it claims", "state": "passed", "evidence": ["OrbitCore 2.0.4 resolves on Julia 1.10 and 1.12.", "Orbit 2.0.4 resolves on Julia 1.10 and 1.12."], "caveats": []}, {"key": "follow-ups", "title": "No backport has since been reverted or fixed", "state": "passed", "evidence": ["Compared with 32a5c450d."], "caveats": []}, {"key": "ci", "title": "CI has no new or unknown failure", "state": "passed", "evidence": ["2 checks passed"], "caveats": []}]','{}','[{"wave": 1, "name": "OrbitCore", "version": "2.0.4", "stage": "registered", "url": "http://127.0.0.1:34185/example/Registry/pull/1"}, {"wave": 2, "name": "Orbit", "version": "2.0.4", "stage": "registered", "url": "http://127.0.0.1:34185/example/Registry/pull/2"}]','{"v2.0.4": "present"}','[]',NULL,NULL,'by-hand','{"commit": "c930d461fcba6f8974c3339e905f13abf03165c7", "waves": [[{"name": "OrbitCore", "uuid": "570033e6-c949-5a54-9bb4-7f6945907c55", "version": "2.0.4", "folder": "OrbitCore", "tree": "52c8eb85d2378271a7216eb9db92314cb9b3e3f4", "notes": "## Compatibility\n\n- Allow Codegen 10, for KernelCompiler 1.7.1 (#1, by backline\\[bot\\])\n- Codegen is now `9, 10` (was `9`) in OrbitCore/Project.toml", "expects_tag": false}], [{"name": "Orbit", "uuid": "8681d434-a60e-5ebb-a1a5-501714cb15ed", "version": "2.0.4", "folder": ".", "tree": "4e0f2854738b0a3d038fbc8774998a5dde433b14", "notes": "## Changes\n\n- Launch kernels in blocks (3346e13c1, by maintainer)\n- Launch the last, partial block (#2, by maintainer)\n\n## Compatibility\n\n- Allow Codegen 10, for KernelCompiler 1.7.1 (#1, by backline\\[bot\\])\n- Codegen is now `9, 10` (was `9`) in OrbitCore/Project.toml", "expects_tag": true}]]}','{"started_at": "2026-12-31T06:13:57.452937Z", "last_comment": 0, "asked": {"OrbitCore": "2026-12-31T06:13:57.673721Z", "Orbit": "2026-12-31T06:28:59.669515Z"}, "stop": null, "cancelled": false, "registered_at": "2026-12-31T06:44:02.469219Z", "key": "c930d461fcba6f8974c3339e905f13abf03165c7"}','[{"number": 1, "title": "New version: OrbitCore v2.0.4", "branch": "registrator-orbitcore-570033e6-v2.0.4-01394b723e", "body": "- Registering package: OrbitCore\n- Repository: http://127.0.0.1:34185/orbital/Orbit.jl\n- Subdirectory: OrbitCore\n- Created by: @maintainer\n- Version: v2.0.4\n- Commit: c930d461fcba6f8974c3339e905f13abf03165c7\n", "url": "http://127.0.0.1:34185/example/Registry/pull/1", "created_at": "2026-12-31T06:13:58Z", "closed_at": "2026-12-31T06:28:58Z", "merged": true, "statuses": [], "comments": [], "labels": []}, {"number": 2, "title": "New version: Orbit v2.0.4", "branch": "registrator-orbit-8681d434-v2.0.4-01394b723e", "body": "- Registering package: Orbit\n- Repository: http://127.0.0.1:34185/orbital/Orbit.jl\n- Created by: @maintainer\n- Version: v2.0.4\n- Commit: c930d461fcba6f8974c3339e905f13abf03165c7\n", "url": "http://127.0.0.1:34185/example/Registry/pull/2", "created_at": "2026-12-31T06:29:00Z", "closed_at": "2026-12-31T06:44:01Z", "merged": true, "statuses": [], "comments": [], "labels": []}]',NULL);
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
	config_error TEXT, fingerprint TEXT, workflow TEXT, 
	CONSTRAINT pk_repositories PRIMARY KEY (id)
);
INSERT INTO "repositories" VALUES(4294967298,'orbital/Orbit.jl',4294967303,NULL,0,'main','active','2026-12-31 06:12:27.942160',NULL,'{"lines": {"retire": ["release-0.*"]}, "compat": {"labels": ["compat"], "upstreams": {"Codegen": {"breaking": ["Regenerate the wrappers"]}}}}',NULL,NULL,NULL);
CREATE TABLE rollout_origins (
	rollout_key TEXT NOT NULL, 
	repository_id BIGINT NOT NULL, 
	number BIGINT, 
	projects JSON NOT NULL, 
	started_at DATETIME NOT NULL, 
	CONSTRAINT pk_rollout_origins PRIMARY KEY (rollout_key, repository_id), 
	CONSTRAINT fk_rollout_origins_rollout_key FOREIGN KEY(rollout_key) REFERENCES rollouts ("key") ON DELETE CASCADE, 
	CONSTRAINT fk_rollout_origins_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
CREATE TABLE rollout_steps (
	rollout_key TEXT NOT NULL, 
	uuid TEXT NOT NULL, 
	version TEXT NOT NULL, 
	name TEXT NOT NULL, 
	is_newest BOOLEAN NOT NULL, 
	repository_id BIGINT, 
	branch TEXT, 
	is_blocker_only BOOLEAN NOT NULL, 
	state TEXT NOT NULL, 
	bounds JSON NOT NULL, 
	blockers JSON NOT NULL, 
	cause TEXT, 
	pull_number BIGINT, 
	is_merged BOOLEAN NOT NULL, 
	CONSTRAINT pk_rollout_steps PRIMARY KEY (rollout_key, uuid, version), 
	CONSTRAINT fk_rollout_steps_rollout_key FOREIGN KEY(rollout_key) REFERENCES rollouts ("key") ON DELETE CASCADE, 
	CONSTRAINT fk_rollout_steps_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE SET NULL
);
CREATE TABLE rollouts (
	"key" TEXT NOT NULL, 
	uuid TEXT NOT NULL, 
	name TEXT NOT NULL, 
	target TEXT NOT NULL, 
	version TEXT, 
	stage TEXT, 
	problem TEXT, 
	advanced_at DATETIME, 
	CONSTRAINT pk_rollouts PRIMARY KEY ("key")
);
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
INSERT INTO "unreleased" VALUES(4294967298,'release-3.0','b765e66323f914d6cece15130879ba551d11f805','8681d434-a60e-5ebb-a1a5-501714cb15ed','6aa6163e7f151269354fa453f43a3e2e',NULL,NULL,0,'[]',NULL);
INSERT INTO "unreleased" VALUES(4294967298,'release-2.0','c930d461fcba6f8974c3339e905f13abf03165c7','8681d434-a60e-5ebb-a1a5-501714cb15ed','d8b167ffe2a85d9e24aba4ec65e2cab9',NULL,NULL,0,'[]',NULL);
INSERT INTO "unreleased" VALUES(4294967298,'release-1.4','c6d7efb771b7ae8d8b859b60a72c903fd09a8b64','8681d434-a60e-5ebb-a1a5-501714cb15ed','46e1e802813138d3ef37659b5b8a02f6','1.4.2','1.4.3',1,'[{"commit": "c6d7efb771b7ae8d8b859b60a72c903fd09a8b64", "title": "Launch kernels in blocks", "author": "maintainer", "pull": null}]',NULL);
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
INSERT INTO "workflow_input" VALUES('0663e7e89c139e-e861241b','{"namedArgs":{},"positionalArgs":["0663e7e89c139e-e861241b"]}',1798697551000);
INSERT INTO "workflow_input" VALUES('0663e7e8a01b82-29d8707f','{"namedArgs":{},"positionalArgs":["0663e7e8a01b82-29d8707f"]}',1798697551000);
INSERT INTO "workflow_input" VALUES('0663e7e8a52a9c-5a1fcf7b','{"namedArgs":{},"positionalArgs":["0663e7e8a52a9c-5a1fcf7b"]}',1798697552000);
INSERT INTO "workflow_input" VALUES('0663e7e8e397db-48a4aadd','{"namedArgs":{},"positionalArgs":["0663e7e8e397db-48a4aadd"]}',1798697556000);
INSERT INTO "workflow_input" VALUES('0663e7e93f1bba-4d2914af','{"namedArgs":{},"positionalArgs":["0663e7e93f1bba-4d2914af"]}',1798697562000);
INSERT INTO "workflow_input" VALUES('0663e7e944d214-f71cb1ac','{"namedArgs":{},"positionalArgs":["0663e7e944d214-f71cb1ac"]}',1798697562000);
INSERT INTO "workflow_input" VALUES('0663e7e9481847-ef18f87a','{"namedArgs":{},"positionalArgs":["0663e7e9481847-ef18f87a"]}',1798697562000);
INSERT INTO "workflow_input" VALUES('0663e7e969fcfd-5b4077c8','{"namedArgs":{},"positionalArgs":["0663e7e969fcfd-5b4077c8"]}',1798697564000);
INSERT INTO "workflow_input" VALUES('0663e7e9969b79-8db0f951','{"namedArgs":{},"positionalArgs":["0663e7e9969b79-8db0f951"]}',1798697567000);
INSERT INTO "workflow_input" VALUES('0663e7e9bf2db4-76e600c2','{"namedArgs":{},"positionalArgs":["0663e7e9bf2db4-76e600c2"]}',1798697570000);
INSERT INTO "workflow_input" VALUES('0663e7e9f420ed-eafc6f43','{"namedArgs":{},"positionalArgs":["0663e7e9f420ed-eafc6f43"]}',1798697573000);
INSERT INTO "workflow_input" VALUES('0663e7ea036fd9-25a29e2c','{"namedArgs":{},"positionalArgs":["0663e7ea036fd9-25a29e2c"]}',1798697574000);
INSERT INTO "workflow_input" VALUES('0663e7ea2d31c5-b392090c','{"namedArgs":{},"positionalArgs":["0663e7ea2d31c5-b392090c"]}',1798697577000);
INSERT INTO "workflow_input" VALUES('0663e7ea3a934b-3573802b','{"namedArgs":{},"positionalArgs":["0663e7ea3a934b-3573802b"]}',1798697578000);
INSERT INTO "workflow_input" VALUES('0663e7ea4baa88-460479eb','{"namedArgs":{},"positionalArgs":["0663e7ea4baa88-460479eb"]}',1798697579000);
INSERT INTO "workflow_input" VALUES('0663e7ea5f4f31-d0d936d1','{"namedArgs":{},"positionalArgs":["0663e7ea5f4f31-d0d936d1"]}',1798697580000);
INSERT INTO "workflow_input" VALUES('0663e7eae1ec33-b7f01662','{"namedArgs":{},"positionalArgs":["0663e7eae1ec33-b7f01662"]}',1798697589000);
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
INSERT INTO "workflow_schedules" VALUES('e4a3f4b6-a17b-4573-b7d6-e8f163c6f86a','registries.poll','tick',NULL,'0 0 0 * * *','ACTIVE','{"name":"registries.poll","revision":"2026-12-31T06:44:06.168896+00:00"}',NULL,0,NULL,NULL,'backline');
INSERT INTO "workflow_schedules" VALUES('7e4f698e-f0d2-46dd-a986-89c9d1ee5d3d','sweep','tick',NULL,'0 0 0 * * *','ACTIVE','{"name":"sweep","revision":"2026-12-31T06:44:06.168896+00:00"}',NULL,0,NULL,NULL,'backline');
INSERT INTO "workflow_schedules" VALUES('79f78355-62d1-48f8-8256-ad1c9f0966aa','deliveries.recover','tick',NULL,'0 0 0 * * *','ACTIVE','{"name":"deliveries.recover","revision":"2026-12-31T06:44:06.168896+00:00"}',NULL,0,NULL,NULL,'backline');
INSERT INTO "workflow_schedules" VALUES('ccbfe2e4-686b-48e7-b16f-121ad0e52a78','housekeeping','tick',NULL,'0 0 */1 * * *','ACTIVE','{"name":"housekeeping","revision":"2026-12-31T06:44:06.168896+00:00"}',NULL,0,NULL,NULL,'backline');
INSERT INTO "workflow_schedules" VALUES('686504b5-5e0c-4680-98fd-baecc8ee56c4','pending.poll','tick',NULL,'0 */2 * * * *','ACTIVE','{"name":"pending.poll","revision":"2026-12-31T06:44:06.168896+00:00"}',NULL,0,NULL,NULL,'backline');
INSERT INTO "workflow_schedules" VALUES('3461df82-c20e-4414-8840-a35fa3ca75dd','setup.apply_allow_list','tick',NULL,'0 0 0 * * *','ACTIVE','{"name":"setup.apply_allow_list","revision":"2026-12-31T06:44:06.168896+00:00"}',NULL,0,NULL,NULL,'backline');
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
INSERT INTO "workflow_status" VALUES('0663e7e89c139e-e861241b','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798697551000,1798697551000,'1',NULL,NULL,NULL,0,'background',NULL,NULL,NULL,NULL,NULL,2,'4294967298 main',NULL,NULL,NULL,'portable_json',1798699350542,0,0,NULL,'null',NULL,NULL,0,'backline','31bbc283-1ae7-46e8-b612-c113404da56a');
INSERT INTO "workflow_status" VALUES('0663e7e8a01b82-29d8707f','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798697551000,1798697551000,'1',NULL,NULL,NULL,0,'background',NULL,NULL,NULL,NULL,NULL,2,'4294967298 main',NULL,NULL,NULL,'portable_json',1798699350612,0,0,NULL,'null',NULL,NULL,0,'backline','0828f405-0295-42df-b4a1-acfbd2380e55');
INSERT INTO "workflow_status" VALUES('0663e7e8a52a9c-5a1fcf7b','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798697552000,1798697552000,'1',NULL,NULL,NULL,0,'background',NULL,NULL,NULL,NULL,NULL,2,'4294967298 main',NULL,NULL,NULL,'portable_json',1798699350621,0,0,NULL,'null',NULL,NULL,0,'backline','99112a6d-6d78-4c15-97c8-9052b27d428a');
INSERT INTO "workflow_status" VALUES('0663e7e8e397db-48a4aadd','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798697556000,1798697556000,'1',NULL,NULL,NULL,0,'background',NULL,NULL,NULL,NULL,NULL,2,'4294967298 main',NULL,NULL,NULL,'portable_json',1798699355716,0,0,NULL,'null',NULL,NULL,0,'backline','98edd3cd-4922-40e1-be51-3dd4d9502e0e');
INSERT INTO "workflow_status" VALUES('0663e7e93f1bba-4d2914af','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798697562000,1798697562000,'1',NULL,NULL,NULL,0,'background',NULL,NULL,NULL,NULL,NULL,2,'4294967298 main',NULL,NULL,NULL,'portable_json',1798699360187,0,0,NULL,'null',NULL,NULL,0,'backline','34aab43c-6de8-4a04-a6df-44b12bdbb95a');
INSERT INTO "workflow_status" VALUES('0663e7e944d214-f71cb1ac','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798697562000,1798697562000,'1',NULL,NULL,NULL,0,'background',NULL,NULL,NULL,NULL,NULL,2,'4294967298 main',NULL,NULL,NULL,'portable_json',1798699360401,0,0,NULL,'null',NULL,NULL,0,'backline','dc7edfcb-9bc3-4376-9361-23e31d43da91');
INSERT INTO "workflow_status" VALUES('0663e7e9481847-ef18f87a','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798697562000,1798697562000,'1',NULL,NULL,NULL,0,'background',NULL,NULL,NULL,NULL,NULL,2,'4294967298 main',NULL,NULL,NULL,'portable_json',1798699360441,0,0,NULL,'null',NULL,NULL,0,'backline','5b7bd29c-bd1a-48e6-886d-978fa8ad22c2');
INSERT INTO "workflow_status" VALUES('0663e7e969fcfd-5b4077c8','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798697564000,1798697564000,'1',NULL,NULL,NULL,0,'commands',NULL,NULL,NULL,NULL,NULL,2,'4294967298 main',NULL,NULL,NULL,'portable_json',1798699364930,0,0,NULL,'null',NULL,NULL,0,'backline','a1754fd9-9802-436d-8c2f-dc60b7b4dc85');
INSERT INTO "workflow_status" VALUES('0663e7e9969b79-8db0f951','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798697567000,1798697567000,'1',NULL,NULL,NULL,0,'commands',NULL,NULL,NULL,NULL,NULL,2,'4294967298 main',NULL,NULL,NULL,'portable_json',1798699367545,0,0,NULL,'null',NULL,NULL,0,'backline','e0a543db-1c85-4d12-abae-2e7d53cc56ab');
INSERT INTO "workflow_status" VALUES('0663e7e9bf2db4-76e600c2','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798697570000,1798697570000,'1',NULL,NULL,NULL,0,'background',NULL,NULL,NULL,NULL,NULL,2,'4294967298 main',NULL,NULL,NULL,'portable_json',1798699369609,0,0,NULL,'null',NULL,NULL,0,'backline','efbe6a42-ec58-4ec4-903f-9aca14a67fa9');
INSERT INTO "workflow_status" VALUES('0663e7e9f420ed-eafc6f43','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798697573000,1798697573000,'1',NULL,NULL,NULL,0,'background',NULL,NULL,NULL,NULL,NULL,2,'4294967298 main',NULL,NULL,NULL,'portable_json',1798699372892,0,0,NULL,'null',NULL,NULL,0,'backline','8d4bfa11-00a9-4dc4-84a0-d5ccad83bf6c');
INSERT INTO "workflow_status" VALUES('0663e7ea036fd9-25a29e2c','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798697574000,1798697574000,'1',NULL,NULL,NULL,0,'commands',NULL,NULL,NULL,NULL,NULL,2,'4294967298 main',NULL,NULL,NULL,'portable_json',1798697634953,0,0,NULL,'null',NULL,NULL,0,'backline','1ef78414-3b32-49e3-ad68-d8e7a9e98788');
INSERT INTO "workflow_status" VALUES('0663e7ea2d31c5-b392090c','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798697577000,1798697577000,'1',NULL,NULL,NULL,0,'commands',NULL,NULL,NULL,NULL,NULL,2,'4294967298 main',NULL,NULL,NULL,'portable_json',1798697877689,0,0,NULL,'null',NULL,NULL,0,'backline','159a0a72-1708-453c-9553-d883ad96f729');
INSERT INTO "workflow_status" VALUES('0663e7ea3a934b-3573802b','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798697578000,1798697578000,'1',NULL,NULL,NULL,0,'background',NULL,NULL,NULL,NULL,NULL,2,'4294967298 main',NULL,NULL,NULL,'portable_json',1798697638566,0,0,NULL,'null',NULL,NULL,0,'backline','1155ef1e-9d6d-4e43-a95f-66d4dd800ddb');
INSERT INTO "workflow_status" VALUES('0663e7ea4baa88-460479eb','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798697579000,1798697579000,'1',NULL,NULL,NULL,0,'commands',NULL,NULL,NULL,NULL,NULL,2,'4294967298 main',NULL,NULL,NULL,'portable_json',1798697879686,0,0,NULL,'null',NULL,NULL,0,'backline','0653ce68-9e6b-44aa-a7d1-bcff65dbd3d5');
INSERT INTO "workflow_status" VALUES('0663e7ea5f4f31-d0d936d1','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798697580000,1798697580000,'1',NULL,NULL,NULL,0,'background',NULL,NULL,NULL,NULL,NULL,2,'4294967298 main',NULL,NULL,NULL,'portable_json',1798697640973,0,0,NULL,'null',NULL,NULL,0,'backline','0d36f053-3ae5-4b8f-86f4-817aceb9a15c');
INSERT INTO "workflow_status" VALUES('0663e7eae1ec33-b7f01662','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798697589000,1798697589000,'1',NULL,NULL,NULL,0,'background',NULL,NULL,NULL,NULL,NULL,2,'4294967298 main',NULL,NULL,NULL,'portable_json',1798701189533,0,0,NULL,'null',NULL,NULL,0,'backline','07d88444-2444-44e4-9013-d278d09d09a7');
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
CREATE INDEX ix_rollouts_uuid ON rollouts (uuid);
CREATE INDEX ix_rollout_origins_repository_id ON rollout_origins (repository_id);
CREATE INDEX ix_rollout_steps_uuid ON rollout_steps (uuid);
CREATE INDEX ix_rollout_steps_repository_id ON rollout_steps (repository_id);
CREATE UNIQUE INDEX uq_jobs_running_in_repository ON jobs (lane, repository_id) WHERE state = 'running';
CREATE UNIQUE INDEX uq_jobs_running_in_service ON jobs (lane) WHERE state = 'running' AND repository_id IS NULL;
CREATE INDEX ix_compat_proposals_repository_id_line ON compat_proposals (repository_id, line);
CREATE INDEX ix_findings_state ON findings (state);
CREATE INDEX ix_line_closures_uuid ON line_closures (uuid);
CREATE INDEX ix_findings_score ON findings (score);
CREATE INDEX ix_ci_registered_at ON ci_registered (at);
CREATE INDEX ix_ci_controls_repository_id_branch ON ci_controls (repository_id, branch);
CREATE INDEX ix_ci_heads_is_unresolved ON ci_heads (is_unresolved);
CREATE INDEX ix_ci_checks_repository_id_sha ON ci_checks (repository_id, sha);
CREATE INDEX ix_ci_heads_seen_at ON ci_heads (seen_at);
CREATE INDEX ix_candidates_follow_up_repository_id ON candidates (follow_up, repository_id);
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
