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
INSERT INTO "activity" VALUES(1,4294967298,'2026-12-31 03:51:47.380187','registration','KernelCompiler 1.7.1 registered','release-2.0: KernelCompiler 1.7.1 is blocked by DeviceArrays.',NULL,NULL);
INSERT INTO "activity" VALUES(2,4294967298,'2026-12-31 03:51:48.458608','registration','DeviceArrays 5.0.1 registered','Opened #1 against release-2.0.',NULL,NULL);
INSERT INTO "activity" VALUES(3,4294967298,'2026-12-31 03:51:51.461211','ci','CI on #1 at eeb7cf922','2 checks passed.',NULL,NULL);
INSERT INTO "activity" VALUES(4,4294967298,'2026-12-31 03:51:52.508188','command','maintainer on #1: /backline status','Gave the status.','done',4294967313);
INSERT INTO "activity" VALUES(5,4294967298,'2026-12-31 03:51:54.779249','review','The repository was looked at again','Rebuilt #1 against release-2.0.',NULL,NULL);
INSERT INTO "activity" VALUES(6,4294967298,'2026-12-31 03:51:59.625748','backport','maintainer asked for #2 on release-1.4','Conflict in src/launch.jl.',NULL,NULL);
INSERT INTO "activity" VALUES(7,4294967298,'2026-12-31 03:52:00.503172','backport','maintainer asked for #2 on release-2.0','Proposed in #3.',NULL,NULL);
INSERT INTO "activity" VALUES(8,4294967298,'2026-12-31 03:52:01.160250','command','maintainer on #2: /backport 2.0 1.4','release-1.4: Conflict in src/launch.jl. release-2.0: Proposed in #3.','conflict',4294967321);
INSERT INTO "activity" VALUES(9,4294967298,'2026-12-31 03:52:02.988900','backport','maintainer asked for #2 on release-2.0','Merged in #3.',NULL,NULL);
INSERT INTO "activity" VALUES(10,4294967298,'2026-12-31 03:52:07.394139','review','The repository was looked at again','Rebuilt #1 against release-2.0.',NULL,NULL);
INSERT INTO "activity" VALUES(11,4294967298,'2026-12-31 03:52:17.489184','command','maintainer on #1: /release release-2.0','Started the release of v2.0.4; see #1.','done',4294967332);
INSERT INTO "activity" VALUES(12,4294967298,'2026-12-31 03:52:17.805811','ci','CI on release-2.0 at 6f5842adf','2 checks passed.',NULL,NULL);
INSERT INTO "activity" VALUES(13,4294967298,'2026-12-31 03:53:19.471273','release','Release v2.0.4 of release-2.0','The gate opened on 6f5842adf.',NULL,NULL);
INSERT INTO "activity" VALUES(14,4294967298,'2026-12-31 04:08:21.754769','registration','OrbitCore 2.0.4 registered','Nothing: no line needs a change.',NULL,NULL);
INSERT INTO "activity" VALUES(15,4294967298,'2026-12-31 04:23:25.958404','registration','Orbit 2.0.4 registered','Nothing: no line needs a change.',NULL,NULL);
INSERT INTO "activity" VALUES(16,4294967298,'2026-12-31 04:23:26.146583','release','Release v2.0.4 of release-2.0','Registered, with the expected tree hashes.',NULL,NULL);
INSERT INTO "activity" VALUES(17,4294967298,'2026-12-31 04:23:31.364285','command','maintainer on #7: /backline candidates 2.0','Ranked the 4 changes that release-2.0 lacks.','done',4294967375);
INSERT INTO "activity" VALUES(18,4294967298,'2026-12-31 04:23:34.638558','backport','maintainer asked for #8 on release-2.0','Waiting for the merge.',NULL,NULL);
INSERT INTO "activity" VALUES(19,4294967298,'2026-12-31 04:23:34.786452','command','maintainer on #8: /backport 2.0','release-2.0: Waiting for the merge.','done',4294967380);
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('signin_001');
INSERT INTO "alembic_version" VALUES('release_002');
INSERT INTO "alembic_version" VALUES('pending_001');
INSERT INTO "alembic_version" VALUES('impact_001');
INSERT INTO "alembic_version" VALUES('dashboard_001');
INSERT INTO "alembic_version" VALUES('core_007');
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
INSERT INTO "application_versions" VALUES('c3d808c5-2375-416b-b944-ce4c147c421f','1',1798689098000,1798689098000,'backline');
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
INSERT INTO "backport_branches" VALUES(1,4294967298,'release-2.0','backport-2-to-release-2.0',0,'merged',3,'4449349a8dcac39026fa54a8e6cfc1a76aa06921','["4449349a8dcac39026fa54a8e6cfc1a76aa06921"]','[]',1,'{"commit": "4449349a8dcac39026fa54a8e6cfc1a76aa06921", "faults": [], "floors": [], "unchecked": [], "gap": null}');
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
INSERT INTO "backport_sources" VALUES(4294967298,2,'Launch the last, partial block','','http://127.0.0.1:35845/orbital/Orbit.jl/pull/2','maintainer','main','f86b075b8422bfc54615d4657ef8edfcc62881cb','merged','2026-12-31 03:51:53.000000','be6247b3ce44ca45a173ddb9455397026305990b','{}','{"labels": [], "reviewers": [], "assignees": [], "milestone": null, "commits": 1, "base_commit": "1815e25937698e76050b7d3539303af9482cc491"}','{}','[]');
INSERT INTO "backport_sources" VALUES(4294967298,8,'Mend the docs','','http://127.0.0.1:35845/orbital/Orbit.jl/pull/8','maintainer','main','e48b72ed679996a9ae050dbe97dd151e2f29da6c','open',NULL,NULL,'{}','{"labels": [], "reviewers": [], "assignees": [], "milestone": null, "commits": 1, "base_commit": "a718c18c78116410f61d595ee16b0688740f8e58"}','{}','[]');
CREATE TABLE backport_sweeps (
	repository_id BIGINT NOT NULL, 
	read_until DATETIME NOT NULL, 
	CONSTRAINT pk_backport_sweeps PRIMARY KEY (repository_id), 
	CONSTRAINT fk_backport_sweeps_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "backport_sweeps" VALUES(4294967298,'2026-12-31 03:51:42.712412');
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
INSERT INTO "backports" VALUES(4294967298,2,'release-2.0','merged','maintainer',4294967321,'[]','[]',0,'2026-12-31 03:51:59.263414','2026-12-31 03:52:02.988900','a8e9163675b91b8fed96d2d4ac0f7e22','{"outcome": "clean", "onto": "3f6e3e538bfbbf4b9be865bceaecebfcf50fa39a", "picks": [{"source": "be6247b3ce44ca45a173ddb9455397026305990b", "subject": "Launch the last, partial block (#2)", "outcome": "clean", "earlier": null, "is_moot": false}], "conflicts": [], "conflict_details": [], "offers": [], "prerequisites": [], "by_hand": [], "via": null, "places": [], "warnings": [], "repeats": [], "stale_manifests": [], "version_changes": [], "is_moot": false}',NULL,1,3,'b385d2017efdcd60cde66ef2a2cd8af2adb02b94','v2.0.4',0,0,0,'{"including": [], "draft": false, "resolutions": []}','e6d13f985ccb2617bcaf23d97cd06202');
INSERT INTO "backports" VALUES(4294967298,2,'release-1.4','conflict','maintainer',4294967321,'[]','[]',0,'2026-12-31 03:51:59.310754','2026-12-31 03:51:59.625748','6386496a58e6dce937d3ec8c7b758aa2','{"outcome": "conflict", "onto": "301401afbe554e3add9de45c2c8a8518ead20dd4", "picks": [{"source": "be6247b3ce44ca45a173ddb9455397026305990b", "subject": "Launch the last, partial block (#2)", "outcome": "conflict", "earlier": null, "is_moot": false}], "conflicts": ["src/launch.jl"], "conflict_details": [{"path": "src/launch.jl", "kind": "lines", "hunks": [{"line": 2, "target": "    blocks = threads >> 8\n", "base": "    blocks = div(threads, 256)\n", "source": "    blocks = cld(threads, 256)\n"}], "omitted": 0}], "offers": [], "prerequisites": [], "by_hand": ["git fetch origin +refs/heads/release-1.4:refs/remotes/origin/release-1.4 be6247b3ce44ca45a173ddb9455397026305990b", "git switch --no-track --create manual-2-to-release-1.4 origin/release-1.4", "git cherry-pick -x be6247b3ce44ca45a173ddb9455397026305990b", "# At each conflict, edit the files, then: git add --update && git cherry-pick --continue", "# If git finds a commit empty: git cherry-pick --skip", "# Then push the branch, and open a pull request against release-1.4."], "via": null, "places": [], "warnings": [], "repeats": [], "stale_manifests": [], "version_changes": [], "is_moot": false}',NULL,NULL,NULL,NULL,NULL,0,0,0,'{"including": [], "draft": false, "resolutions": []}','d2635b05f717700d293c37fe7993e889');
INSERT INTO "backports" VALUES(4294967298,8,'release-2.0','waiting','maintainer',4294967380,'[]','[]',0,'2026-12-31 04:23:34.486870','2026-12-31 04:23:34.638558','ce965ea1d2546ed8d9ffe2bb8966e7a5','{"outcome": "clean", "onto": "6f5842adfb31f464181fa290dc861e2d179bf781", "picks": [{"source": "e48b72ed679996a9ae050dbe97dd151e2f29da6c", "subject": "Mend the docs", "outcome": "clean", "earlier": null, "is_moot": false}], "conflicts": [], "conflict_details": [], "offers": [], "prerequisites": [], "by_hand": [], "via": null, "places": [], "warnings": [], "repeats": [], "stale_manifests": [], "version_changes": [], "is_moot": false}',NULL,NULL,NULL,NULL,NULL,0,0,0,'{"including": [], "draft": false, "resolutions": []}','e6d13f985ccb2617bcaf23d97cd06202');
CREATE TABLE bump_checks (
	repository_id BIGINT NOT NULL, 
	number BIGINT NOT NULL, 
	head_sha TEXT NOT NULL, 
	changes_bounds BOOLEAN NOT NULL, 
	CONSTRAINT pk_bump_checks PRIMARY KEY (repository_id, number), 
	CONSTRAINT fk_bump_checks_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "bump_checks" VALUES(4294967298,1,'c1c4f1c56e6f4487677c5de2202005886c5283d8',1);
INSERT INTO "bump_checks" VALUES(4294967298,3,'4449349a8dcac39026fa54a8e6cfc1a76aa06921',0);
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
INSERT INTO "candidate_notices" VALUES(4294967298,'release-2.0','86241794fe0c18ef451808ca32fb0ee5223491b0','b385d2017efdcd60cde66ef2a2cd8af2adb02b94','#6',3);
CREATE TABLE candidate_pulls (
	repository_id BIGINT NOT NULL, 
	number BIGINT NOT NULL, 
	merge_commit TEXT NOT NULL, 
	labels JSON NOT NULL, 
	CONSTRAINT pk_candidate_pulls PRIMARY KEY (repository_id, number), 
	CONSTRAINT fk_candidate_pulls_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "candidate_pulls" VALUES(4294967298,2,'be6247b3ce44ca45a173ddb9455397026305990b','[]');
INSERT INTO "candidate_pulls" VALUES(4294967298,7,'a718c18c78116410f61d595ee16b0688740f8e58','[]');
INSERT INTO "candidate_pulls" VALUES(4294967298,6,'86241794fe0c18ef451808ca32fb0ee5223491b0','[]');
INSERT INTO "candidate_pulls" VALUES(4294967298,5,'91a4358e084b7318d9fbd8b46812edfad35aa6f6','[]');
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
INSERT INTO "candidate_rankings" VALUES(4294967298,'release-1.4','17f4dcb0b300e81bfed6dcb2b086490c','227a9483414bb73f4d1e639e4a26d3aa','a718c18c78116410f61d595ee16b0688740f8e58',NULL,1,0,2,NULL,'{"tip": "301401afbe554e3add9de45c2c8a8518ead20dd4", "fork": "df5475bd1458192c2ec285fbd1b548b1a7d6fe90", "examinations": {"b29eff96194e25f5fd9cc1daec364e4e088c9bbe": {"outcome": "clean", "size": {"files": 1, "lines": 8}, "paths": {".github/backline.toml": "A"}, "code": {"old": 0, "backported": 0, "absent": 0}, "backport": null, "rewrites": {}, "reverses": null, "misses_a_file": false, "picked": null}, "1815e25937698e76050b7d3539303af9482cc491": {"outcome": "already", "size": {"files": 1, "lines": 4}, "paths": {"src/launch.jl": "A"}, "code": {"old": 0, "backported": 0, "absent": 0}, "backport": "301401afbe554e3add9de45c2c8a8518ead20dd4", "rewrites": {}, "reverses": null, "misses_a_file": false, "picked": null}, "be6247b3ce44ca45a173ddb9455397026305990b": {"outcome": "conflict", "size": {"files": 1, "lines": 2}, "paths": {"src/launch.jl": "M"}, "code": {"old": 0, "backported": 0, "absent": 1}, "backport": null, "rewrites": {}, "reverses": null, "misses_a_file": false, "picked": "conflict"}, "91a4358e084b7318d9fbd8b46812edfad35aa6f6": {"outcome": "clean", "size": {"files": 1, "lines": 1}, "paths": {"src/profile.jl": "A"}, "code": {"old": 0, "backported": 0, "absent": 0}, "backport": null, "rewrites": {}, "reverses": null, "misses_a_file": false, "picked": null}, "86241794fe0c18ef451808ca32fb0ee5223491b0": {"outcome": "conflict", "size": {"files": 1, "lines": 2}, "paths": {"src/launch.jl": "M"}, "code": {"old": 0, "backported": 0, "absent": 1}, "backport": null, "rewrites": {}, "reverses": null, "misses_a_file": false, "picked": "conflict"}, "a718c18c78116410f61d595ee16b0688740f8e58": {"outcome": "clean", "size": {"files": 1, "lines": 1}, "paths": {"src/streams.jl": "A"}, "code": {"old": 0, "backported": 0, "absent": 0}, "backport": null, "rewrites": {}, "reverses": null, "misses_a_file": false, "picked": null}}, "habits": {"lines": {"release-1.4": "301401afbe554e3add9de45c2c8a8518ead20dd4", "release-2.0": "6f5842adfb31f464181fa290dc861e2d179bf781", "release-3.0": "a66995a11777a0ef5c96894c77aca250faf070d3"}, "weights": {}, "backported": 2, "seen": 2, "taken_by": {"be6247b3ce44ca45a173ddb9455397026305990b": ["release-2.0"]}}, "rules": "0.1.0 2"}');
INSERT INTO "candidate_rankings" VALUES(4294967298,'release-2.0','17f4dcb0b300e81bfed6dcb2b086490c','227a9483414bb73f4d1e639e4a26d3aa','a718c18c78116410f61d595ee16b0688740f8e58','2026-12-31 04:23:30.952692',2,0,2,NULL,'{"tip": "6f5842adfb31f464181fa290dc861e2d179bf781", "fork": "df5475bd1458192c2ec285fbd1b548b1a7d6fe90", "examinations": {"b29eff96194e25f5fd9cc1daec364e4e088c9bbe": {"outcome": "clean", "size": {"files": 1, "lines": 8}, "paths": {".github/backline.toml": "A"}, "code": {"old": 0, "backported": 0, "absent": 0}, "backport": null, "rewrites": {}, "reverses": null, "misses_a_file": false, "picked": null}, "1815e25937698e76050b7d3539303af9482cc491": {"outcome": "already", "size": {"files": 1, "lines": 4}, "paths": {"src/launch.jl": "A"}, "code": {"old": 0, "backported": 0, "absent": 0}, "backport": "3f6e3e538bfbbf4b9be865bceaecebfcf50fa39a", "rewrites": {}, "reverses": null, "misses_a_file": false, "picked": null}, "be6247b3ce44ca45a173ddb9455397026305990b": {"outcome": "already", "size": {"files": 1, "lines": 2}, "paths": {"src/launch.jl": "M"}, "code": {"old": 0, "backported": 0, "absent": 1}, "backport": "b385d2017efdcd60cde66ef2a2cd8af2adb02b94", "rewrites": {}, "reverses": null, "misses_a_file": false, "picked": null}, "91a4358e084b7318d9fbd8b46812edfad35aa6f6": {"outcome": "clean", "size": {"files": 1, "lines": 1}, "paths": {"src/profile.jl": "A"}, "code": {"old": 0, "backported": 0, "absent": 0}, "backport": null, "rewrites": {}, "reverses": null, "misses_a_file": false, "picked": null}, "86241794fe0c18ef451808ca32fb0ee5223491b0": {"outcome": "clean", "size": {"files": 1, "lines": 2}, "paths": {"src/launch.jl": "M"}, "code": {"old": 0, "backported": 1, "absent": 0}, "backport": null, "rewrites": {"be6247b3ce44ca45a173ddb9455397026305990b": 1}, "reverses": null, "misses_a_file": false, "picked": null}, "a718c18c78116410f61d595ee16b0688740f8e58": {"outcome": "clean", "size": {"files": 1, "lines": 1}, "paths": {"src/streams.jl": "A"}, "code": {"old": 0, "backported": 0, "absent": 0}, "backport": null, "rewrites": {}, "reverses": null, "misses_a_file": false, "picked": null}}, "habits": {"lines": {"release-1.4": "301401afbe554e3add9de45c2c8a8518ead20dd4", "release-2.0": "6f5842adfb31f464181fa290dc861e2d179bf781", "release-3.0": "a66995a11777a0ef5c96894c77aca250faf070d3"}, "weights": {}, "backported": 2, "seen": 2, "taken_by": {"be6247b3ce44ca45a173ddb9455397026305990b": ["release-2.0"]}}, "rules": "0.1.0 2"}');
INSERT INTO "candidate_rankings" VALUES(4294967298,'release-3.0','17f4dcb0b300e81bfed6dcb2b086490c','227a9483414bb73f4d1e639e4a26d3aa','a718c18c78116410f61d595ee16b0688740f8e58',NULL,0,0,2,NULL,'{"tip": "a66995a11777a0ef5c96894c77aca250faf070d3", "fork": "df5475bd1458192c2ec285fbd1b548b1a7d6fe90", "examinations": {"b29eff96194e25f5fd9cc1daec364e4e088c9bbe": {"outcome": "clean", "size": {"files": 1, "lines": 8}, "paths": {".github/backline.toml": "A"}, "code": {"old": 0, "backported": 0, "absent": 0}, "backport": null, "rewrites": {}, "reverses": null, "misses_a_file": false, "picked": null}, "1815e25937698e76050b7d3539303af9482cc491": {"outcome": "clean", "size": {"files": 1, "lines": 4}, "paths": {"src/launch.jl": "A"}, "code": {"old": 0, "backported": 0, "absent": 0}, "backport": null, "rewrites": {}, "reverses": null, "misses_a_file": false, "picked": null}, "be6247b3ce44ca45a173ddb9455397026305990b": {"outcome": "conflict", "size": {"files": 1, "lines": 2}, "paths": {"src/launch.jl": "M"}, "code": {"old": 0, "backported": 0, "absent": 1}, "backport": null, "rewrites": {}, "reverses": null, "misses_a_file": true, "picked": "conflict"}, "91a4358e084b7318d9fbd8b46812edfad35aa6f6": {"outcome": "clean", "size": {"files": 1, "lines": 1}, "paths": {"src/profile.jl": "A"}, "code": {"old": 0, "backported": 0, "absent": 0}, "backport": null, "rewrites": {}, "reverses": null, "misses_a_file": false, "picked": null}, "86241794fe0c18ef451808ca32fb0ee5223491b0": {"outcome": "conflict", "size": {"files": 1, "lines": 2}, "paths": {"src/launch.jl": "M"}, "code": {"old": 0, "backported": 0, "absent": 1}, "backport": null, "rewrites": {}, "reverses": null, "misses_a_file": true, "picked": "conflict"}, "a718c18c78116410f61d595ee16b0688740f8e58": {"outcome": "clean", "size": {"files": 1, "lines": 1}, "paths": {"src/streams.jl": "A"}, "code": {"old": 0, "backported": 0, "absent": 0}, "backport": null, "rewrites": {}, "reverses": null, "misses_a_file": false, "picked": null}}, "habits": {"lines": {"release-1.4": "301401afbe554e3add9de45c2c8a8518ead20dd4", "release-2.0": "6f5842adfb31f464181fa290dc861e2d179bf781", "release-3.0": "a66995a11777a0ef5c96894c77aca250faf070d3"}, "weights": {}, "backported": 2, "seen": 2, "taken_by": {"be6247b3ce44ca45a173ddb9455397026305990b": ["release-2.0"]}}, "rules": "0.1.0 2"}');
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
INSERT INTO "candidates" VALUES(4294967298,'release-1.4','b29eff96194e25f5fd9cc1daec364e4e088c9bbe','b29eff961','Configure Backline',NULL,'clean',1,8,'["against it: it changes only CI settings"]','[]',NULL,NULL,0,4,-0.2,0,'2026-12-31 03:51:44.444285');
INSERT INTO "candidates" VALUES(4294967298,'release-2.0','b29eff96194e25f5fd9cc1daec364e4e088c9bbe','b29eff961','Configure Backline',NULL,'clean',1,8,'["against it: it changes only CI settings"]','[]',NULL,NULL,0,4,-0.2,0,'2026-12-31 03:51:44.987160');
INSERT INTO "candidates" VALUES(4294967298,'release-3.0','b29eff96194e25f5fd9cc1daec364e4e088c9bbe','b29eff961','Configure Backline',NULL,'clean',1,8,'["against it: it changes only CI settings"]','[]',NULL,NULL,0,4,-0.2,0,'2026-12-31 03:51:45.427198');
INSERT INTO "candidates" VALUES(4294967298,'release-1.4','be6247b3ce44ca45a173ddb9455397026305990b','#2','Launch the last, partial block',2,'conflict',1,2,'["it was backported to release-2.0", "but the code that it changes was not found on the line"]','[]',NULL,NULL,0,4,0.0,2,'2026-12-31 03:51:56.276021');
INSERT INTO "candidates" VALUES(4294967298,'release-3.0','1815e25937698e76050b7d3539303af9482cc491','1815e2593','Launch kernels in blocks',NULL,'clean',1,4,'["against it: it adds or deletes source files"]','[]',NULL,NULL,0,4,0.1,1,'2026-12-31 03:51:57.249844');
INSERT INTO "candidates" VALUES(4294967298,'release-3.0','be6247b3ce44ca45a173ddb9455397026305990b','#2','Launch the last, partial block',2,'conflict',1,2,'["it was backported to release-2.0", "but the code that it changes was not found on the line"]','[]',NULL,NULL,1,4,1.5,2,'2026-12-31 03:51:57.249844');
INSERT INTO "candidates" VALUES(4294967298,'release-2.0','86241794fe0c18ef451808ca32fb0ee5223491b0','#6','Fix a launch with no threads',6,'clean',1,2,'["it looks like a fix to 1 line of #2, which was backported as b385d2017", "its title suggests a fix (\u201cfix\u201d)", "it changes code that the line gained after the fork"]','[{"relation": "rewrites", "commit": "be6247b3ce44ca45a173ddb9455397026305990b", "pull": 2, "backport": "b385d2017efdcd60cde66ef2a2cd8af2adb02b94", "reason": "looks like a fix to 1 line of #2, which was backported as b385d2017"}]','rewrites','#6 looks like a fix to 1 line of #2, which was backported as b385d2017.',1,3,2.4,4,'2026-12-31 04:23:31.128952');
INSERT INTO "candidates" VALUES(4294967298,'release-2.0','a718c18c78116410f61d595ee16b0688740f8e58','#7','Fix a crash when a stream is closed twice',7,'clean',1,1,'["its title suggests a fix (\u201cfix\u201d)", "but it adds or deletes source files"]','[]',NULL,NULL,1,4,2.5,5,'2026-12-31 04:23:31.128952');
INSERT INTO "candidates" VALUES(4294967298,'release-2.0','91a4358e084b7318d9fbd8b46812edfad35aa6f6','#5','Add a profiler',5,'clean',1,1,'["against it: it adds or deletes source files", "and its title suggests something new (\u201cadd\u201d)"]','[]',NULL,NULL,0,4,-0.4,3,'2026-12-31 04:23:31.128952');
INSERT INTO "candidates" VALUES(4294967298,'release-1.4','a718c18c78116410f61d595ee16b0688740f8e58','#7','Fix a crash when a stream is closed twice',7,'clean',1,1,'["its title suggests a fix (\u201cfix\u201d)", "but it adds or deletes source files"]','[]',NULL,NULL,1,4,2.5,5,'2026-12-31 04:23:33.217146');
INSERT INTO "candidates" VALUES(4294967298,'release-1.4','86241794fe0c18ef451808ca32fb0ee5223491b0','#6','Fix a launch with no threads',6,'conflict',1,2,'["its title suggests a fix (\u201cfix\u201d)", "but the code that it changes was not found on the line"]','[]',NULL,NULL,0,4,-0.1,4,'2026-12-31 04:23:33.217146');
INSERT INTO "candidates" VALUES(4294967298,'release-1.4','91a4358e084b7318d9fbd8b46812edfad35aa6f6','#5','Add a profiler',5,'clean',1,1,'["against it: it adds or deletes source files", "and its title suggests something new (\u201cadd\u201d)"]','[]',NULL,NULL,0,4,-0.4,3,'2026-12-31 04:23:33.217146');
INSERT INTO "candidates" VALUES(4294967298,'release-3.0','a718c18c78116410f61d595ee16b0688740f8e58','#7','Fix a crash when a stream is closed twice',7,'clean',1,1,'["its title suggests a fix (\u201cfix\u201d)", "but it adds or deletes source files"]','[]',NULL,NULL,1,4,2.5,5,'2026-12-31 04:23:33.635755');
INSERT INTO "candidates" VALUES(4294967298,'release-3.0','86241794fe0c18ef451808ca32fb0ee5223491b0','#6','Fix a launch with no threads',6,'conflict',1,2,'["its title suggests a fix (\u201cfix\u201d)", "but the code that it changes was not found on the line"]','[]',NULL,NULL,0,4,-0.1,4,'2026-12-31 04:23:33.635755');
INSERT INTO "candidates" VALUES(4294967298,'release-3.0','91a4358e084b7318d9fbd8b46812edfad35aa6f6','#5','Add a profiler',5,'clean',1,1,'["against it: it adds or deletes source files", "and its title suggests something new (\u201cadd\u201d)"]','[]',NULL,NULL,0,4,-0.4,3,'2026-12-31 04:23:33.635755');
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
INSERT INTO "ci_attempts" VALUES(1,4294967298,'eeb7cf92230207ce5a9a7766ebd9451ae33e3bab','check 4294967309','check_run',4294967309,'Julia 1.10','github-actions','passed','success','2026-12-31 03:51:51.000000','http://127.0.0.1:35845/orbital/Orbit.jl/runs/4294967309',NULL,NULL,'null',0);
INSERT INTO "ci_attempts" VALUES(2,4294967298,'eeb7cf92230207ce5a9a7766ebd9451ae33e3bab','status 4294967311','status',4294967311,'buildkite/orbit','status','passed','success','2026-12-31 03:51:51.000000',NULL,NULL,NULL,'null',0);
INSERT INTO "ci_attempts" VALUES(3,4294967298,'6f5842adfb31f464181fa290dc861e2d179bf781','check 4294967336','check_run',4294967336,'Julia 1.10','github-actions','passed','success','2026-12-31 03:52:17.000000','http://127.0.0.1:35845/orbital/Orbit.jl/runs/4294967336',NULL,NULL,'null',0);
INSERT INTO "ci_attempts" VALUES(4,4294967298,'6f5842adfb31f464181fa290dc861e2d179bf781','status 4294967337','status',4294967337,'buildkite/orbit','status','passed','success','2026-12-31 03:52:17.000000',NULL,NULL,NULL,'null',0);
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
INSERT INTO "ci_checks" VALUES(1,4294967298,'eeb7cf92230207ce5a9a7766ebd9451ae33e3bab','check_run','Julia 1.10','passing','success','http://127.0.0.1:35845/orbital/Orbit.jl/runs/4294967309',NULL,'[]','[{"outcome": "passed", "reported": "success", "started_at": "2026-12-31T03:51:51+00:00", "url": "http://127.0.0.1:35845/orbital/Orbit.jl/runs/4294967309"}]');
INSERT INTO "ci_checks" VALUES(2,4294967298,'eeb7cf92230207ce5a9a7766ebd9451ae33e3bab','status','buildkite/orbit','passing','success',NULL,NULL,'[]','[{"outcome": "passed", "reported": "success", "started_at": "2026-12-31T03:51:51+00:00", "url": null}]');
INSERT INTO "ci_checks" VALUES(3,4294967298,'6f5842adfb31f464181fa290dc861e2d179bf781','check_run','Julia 1.10','passing','success','http://127.0.0.1:35845/orbital/Orbit.jl/runs/4294967336',NULL,'[]','[{"outcome": "passed", "reported": "success", "started_at": "2026-12-31T03:52:17+00:00", "url": "http://127.0.0.1:35845/orbital/Orbit.jl/runs/4294967336"}]');
INSERT INTO "ci_checks" VALUES(4,4294967298,'6f5842adfb31f464181fa290dc861e2d179bf781','status','buildkite/orbit','passing','success',NULL,NULL,'[]','[{"outcome": "passed", "reported": "success", "started_at": "2026-12-31T03:52:17+00:00", "url": null}]');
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
INSERT INTO "ci_heads" VALUES(4294967298,'0cc5c4ab1fef612b841ef46a0acfae8a9f85a908','release-1.4','2026-12-31 03:51:43.079907','2026-12-31 03:51:43.079907',NULL,NULL,NULL,'2026-12-31 04:23:26.907984','2026-12-31 03:51:36.000000',NULL,'none','No check has tested this commit','{"version": 2, "state": "incomplete", "sentence": "No check has tested this commit", "checks": [{"name": "", "cause": "never ran", "evidence": ["No check has tested this commit."], "url": null, "base": null, "failures": [], "changes": [], "registrations": [], "blockers": [], "blocks": true, "rerunning": false}], "passed": [], "notes": [], "wants_control": false, "reported": false}',0,0,NULL,'{"commit": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": {"committed_at": 1798689096, "markers": [], "draft_skips_jobs": true, "jobs": [], "bumps": {}}}, "required": {"inputs": "eaa14dd58eb72d7fcb72ef3bd9cc1b5d", "value": []}, "fingerprint": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": "e06719f630d00a5f66474e0a3f7c62ba"}}',NULL,0);
INSERT INTO "ci_heads" VALUES(4294967298,'37884f0060dbd5a552dcfb1f64017c61d37912cb','release-2.0','2026-12-31 03:51:43.135876','2026-12-31 03:51:43.135876',NULL,NULL,NULL,'2026-12-31 04:23:27.045371','2026-12-31 03:51:36.000000',NULL,'none','No check has tested this commit','{"version": 2, "state": "incomplete", "sentence": "No check has tested this commit", "checks": [{"name": "", "cause": "never ran", "evidence": ["No check has tested this commit."], "url": null, "base": null, "failures": [], "changes": [], "registrations": [], "blockers": [], "blocks": true, "rerunning": false}], "passed": [], "notes": [], "wants_control": false, "reported": false}',0,0,NULL,'{"commit": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": {"committed_at": 1798689096, "markers": [], "draft_skips_jobs": true, "jobs": [], "bumps": {}}}, "required": {"inputs": "c0a63133fcf6868d3be4dc9f1e022a28", "value": []}, "fingerprint": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": "e06719f630d00a5f66474e0a3f7c62ba"}}',NULL,0);
INSERT INTO "ci_heads" VALUES(4294967298,'a66995a11777a0ef5c96894c77aca250faf070d3','release-3.0','2026-12-31 03:51:43.190974','2026-12-31 03:51:43.190974',NULL,NULL,NULL,'2026-12-31 04:23:27.221920','2026-12-31 03:51:36.000000',NULL,'none','No check has tested this commit','{"version": 2, "state": "incomplete", "sentence": "No check has tested this commit", "checks": [{"name": "", "cause": "never ran", "evidence": ["No check has tested this commit."], "url": null, "base": null, "failures": [], "changes": [], "registrations": [], "blockers": [], "blocks": true, "rerunning": false}], "passed": [], "notes": [], "wants_control": false, "reported": false}',0,0,NULL,'{"commit": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": {"committed_at": 1798689096, "markers": [], "draft_skips_jobs": true, "jobs": [], "bumps": {}}}, "required": {"inputs": "7e83ab2355f268fe216c995d3b8aac82", "value": []}, "fingerprint": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": "e06719f630d00a5f66474e0a3f7c62ba"}}',NULL,0);
INSERT INTO "ci_heads" VALUES(4294967298,'eeb7cf92230207ce5a9a7766ebd9451ae33e3bab','release-2.0','2026-12-31 03:51:49.615344',NULL,NULL,NULL,'2026-12-31 03:51:51.342654','2026-12-31 03:51:51.853355','2026-12-31 03:51:51.000000',NULL,'passing','2 checks passed','{"version": 2, "state": "green", "sentence": "2 checks passed", "checks": [], "passed": ["Julia 1.10", "buildkite/orbit"], "notes": ["No log says which version of Codegen was tested.", "No log says which version of KernelCompiler was tested."], "wants_control": false, "reported": true}',0,0,'bd702d50c42d8fd866dca1d3408ded98','{"commit": {"inputs": "7de781eae18478aeda775f8266787693", "value": {"committed_at": 1798689109, "markers": [], "draft_skips_jobs": true, "jobs": [], "bumps": {"KernelCompiler": "1.7.1", "Codegen": "10.0.0"}}}, "required": {"inputs": "c0a63133fcf6868d3be4dc9f1e022a28", "value": []}, "fingerprint": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": "edc7a7e4333a951acf40ee78f6cb5051"}}','f78d5e93c052ce4e4c514a05cd2e8d44',0);
INSERT INTO "ci_heads" VALUES(4294967298,'dc72e33b8d842671ab9dd2fd899bc4c37326efb0','release-2.0','2026-12-31 03:51:54.663004',NULL,NULL,NULL,NULL,'2026-12-31 04:23:27.519981','2026-12-31 03:51:54.000000',NULL,'none','No check has tested this commit','{"version": 2, "state": "incomplete", "sentence": "No check has tested this commit", "checks": [{"name": "", "cause": "never ran", "evidence": ["No check has tested this commit."], "url": null, "base": null, "failures": [], "changes": [], "registrations": [], "blockers": [], "blocks": true, "rerunning": false}], "passed": [], "notes": [], "wants_control": false, "reported": false}',0,0,NULL,'{"commit": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": {"committed_at": 1798689114, "markers": [], "draft_skips_jobs": true, "jobs": [], "bumps": {}}}, "required": {"inputs": "c0a63133fcf6868d3be4dc9f1e022a28", "value": []}, "fingerprint": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": "e06719f630d00a5f66474e0a3f7c62ba"}}',NULL,0);
INSERT INTO "ci_heads" VALUES(4294967298,'301401afbe554e3add9de45c2c8a8518ead20dd4','release-1.4','2026-12-31 03:51:55.073617','2026-12-31 03:51:55.073617',NULL,NULL,NULL,'2026-12-31 04:23:27.666855','2026-12-31 03:51:52.000000',NULL,'none','No check has tested this commit','{"version": 2, "state": "incomplete", "sentence": "No check has tested this commit", "checks": [{"name": "", "cause": "never ran", "evidence": ["No check has tested this commit."], "url": null, "base": null, "failures": [], "changes": [], "registrations": [], "blockers": [], "blocks": true, "rerunning": false}], "passed": [], "notes": [], "wants_control": false, "reported": false}',0,0,NULL,'{"commit": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": {"committed_at": 1798689112, "markers": [], "draft_skips_jobs": true, "jobs": [], "bumps": {}}}, "required": {"inputs": "eaa14dd58eb72d7fcb72ef3bd9cc1b5d", "value": []}, "fingerprint": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": "e06719f630d00a5f66474e0a3f7c62ba"}}',NULL,0);
INSERT INTO "ci_heads" VALUES(4294967298,'3f6e3e538bfbbf4b9be865bceaecebfcf50fa39a','release-2.0','2026-12-31 03:51:55.122308','2026-12-31 03:51:55.122308',NULL,NULL,NULL,'2026-12-31 04:23:27.786347','2026-12-31 03:51:52.000000',NULL,'none','No check has tested this commit','{"version": 2, "state": "incomplete", "sentence": "No check has tested this commit", "checks": [{"name": "", "cause": "never ran", "evidence": ["No check has tested this commit."], "url": null, "base": null, "failures": [], "changes": [], "registrations": [], "blockers": [], "blocks": true, "rerunning": false}], "passed": [], "notes": [], "wants_control": false, "reported": false}',0,0,NULL,'{"commit": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": {"committed_at": 1798689112, "markers": [], "draft_skips_jobs": true, "jobs": [], "bumps": {}}}, "required": {"inputs": "c0a63133fcf6868d3be4dc9f1e022a28", "value": []}, "fingerprint": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": "e06719f630d00a5f66474e0a3f7c62ba"}}',NULL,0);
INSERT INTO "ci_heads" VALUES(4294967298,'4449349a8dcac39026fa54a8e6cfc1a76aa06921','release-2.0','2026-12-31 03:52:00.503172',NULL,NULL,NULL,NULL,'2026-12-31 04:23:26.497438','2026-12-31 03:52:00.503172',NULL,'none','No check has tested this commit','{"version": 2, "state": "incomplete", "sentence": "No check has tested this commit", "checks": [{"name": "", "cause": "never ran", "evidence": ["No check has tested this commit."], "url": null, "base": null, "failures": [], "changes": [], "registrations": [], "blockers": [], "blocks": true, "rerunning": false}], "passed": [], "notes": [], "wants_control": false, "reported": false}',0,0,NULL,'{"commit": {"inputs": "fc5c74074a2c59dc5f95dc30f8924f88", "value": {"committed_at": 1798689119, "markers": [], "draft_skips_jobs": true, "jobs": [], "bumps": {}}}, "required": {"inputs": "c0a63133fcf6868d3be4dc9f1e022a28", "value": []}, "fingerprint": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": "e06719f630d00a5f66474e0a3f7c62ba"}}',NULL,0);
INSERT INTO "ci_heads" VALUES(4294967298,'b385d2017efdcd60cde66ef2a2cd8af2adb02b94','release-2.0','2026-12-31 03:52:04.216116','2026-12-31 03:52:04.216116',NULL,NULL,NULL,'2026-12-31 04:23:26.673459','2026-12-31 03:52:02.000000',NULL,'none','No check has tested this commit','{"version": 2, "state": "incomplete", "sentence": "No check has tested this commit", "checks": [{"name": "", "cause": "never ran", "evidence": ["No check has tested this commit."], "url": null, "base": null, "failures": [], "changes": [], "registrations": [], "blockers": [], "blocks": true, "rerunning": false}], "passed": [], "notes": [], "wants_control": false, "reported": false}',0,0,NULL,'{"commit": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": {"committed_at": 1798689122, "markers": [], "draft_skips_jobs": true, "jobs": [], "bumps": {}}}, "required": {"inputs": "c0a63133fcf6868d3be4dc9f1e022a28", "value": []}, "fingerprint": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": "e06719f630d00a5f66474e0a3f7c62ba"}}',NULL,0);
INSERT INTO "ci_heads" VALUES(4294967298,'c1c4f1c56e6f4487677c5de2202005886c5283d8','release-2.0','2026-12-31 03:52:07.308846',NULL,NULL,NULL,NULL,'2026-12-31 04:23:27.873470','2026-12-31 03:52:07.308846',NULL,'none','No check has tested this commit','{"version": 2, "state": "incomplete", "sentence": "No check has tested this commit", "checks": [{"name": "", "cause": "never ran", "evidence": ["No check has tested this commit."], "url": null, "base": null, "failures": [], "changes": [], "registrations": [], "blockers": [], "blocks": true, "rerunning": false}], "passed": [], "notes": ["No log says which version of Codegen was tested.", "No log says which version of KernelCompiler was tested."], "wants_control": false, "reported": false}',0,0,NULL,'{"commit": {"inputs": "7de781eae18478aeda775f8266787693", "value": {"committed_at": 1798689126, "markers": [], "draft_skips_jobs": true, "jobs": [], "bumps": {"KernelCompiler": "1.7.1", "Codegen": "10.0.0"}}}, "required": {"inputs": "c0a63133fcf6868d3be4dc9f1e022a28", "value": []}, "fingerprint": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": "e06719f630d00a5f66474e0a3f7c62ba"}}',NULL,0);
INSERT INTO "ci_heads" VALUES(4294967298,'6f5842adfb31f464181fa290dc861e2d179bf781','release-2.0','2026-12-31 03:52:12.241381','2026-12-31 03:52:12.241381','2026-12-31 03:53:19.433003',NULL,'2026-12-31 03:52:17.763465','2026-12-31 03:52:18.014522','2026-12-31 03:52:17.000000',NULL,'passing','2 checks passed','{"version": 2, "state": "green", "sentence": "2 checks passed", "checks": [], "passed": ["Julia 1.10", "buildkite/orbit"], "notes": [], "wants_control": false, "reported": true}',0,0,'259c27661f5d32ed90f9a1d97c1dfa13','{"commit": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": {"committed_at": 1798689129, "markers": [], "draft_skips_jobs": true, "jobs": [], "bumps": {}}}, "required": {"inputs": "c0a63133fcf6868d3be4dc9f1e022a28", "value": []}, "fingerprint": {"inputs": "1d8fc6ceb1f94c6326d6d5483d258fcb", "value": "cbe944f31fc1086e1f16c4608bb966f2"}}',NULL,0);
CREATE TABLE ci_registered (
	name TEXT NOT NULL, 
	version TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	CONSTRAINT pk_ci_registered PRIMARY KEY (name, version)
);
INSERT INTO "ci_registered" VALUES('KernelCompiler','1.7.1','2026-12-31 03:51:47.380187');
INSERT INTO "ci_registered" VALUES('DeviceArrays','5.0.1','2026-12-31 03:51:48.458608');
INSERT INTO "ci_registered" VALUES('OrbitCore','2.0.4','2026-12-31 04:08:21.754769');
INSERT INTO "ci_registered" VALUES('Orbit','2.0.4','2026-12-31 04:23:25.958404');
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
INSERT INTO "ci_support" VALUES(4294967298,'release-1.4','301401afbe554e3add9de45c2c8a8518ead20dd4','{"branch": "release-1.4", "rows": [{"axis": "Julia", "label": "1.10", "standing": "should work, untested", "claimed": true, "resolves": true, "in_ci": [], "tested": null, "failing": []}, {"axis": "Julia", "label": "1.11", "standing": "should work, untested", "claimed": true, "resolves": true, "in_ci": [], "tested": null, "failing": []}, {"axis": "Julia", "label": "1.12", "standing": "should work, untested", "claimed": true, "resolves": true, "in_ci": [], "tested": null, "failing": []}, {"axis": "Julia", "label": "1.13", "standing": "should work, untested", "claimed": true, "resolves": true, "in_ci": [], "tested": null, "failing": []}], "notes": []}','### Support on release-1.4

| Julia | Status | Claimed | Resolves |
| --- | --- | --- | --- |
| 1.10 | should work, untested | yes | yes |
| 1.11 | should work, untested | yes | yes |
| 1.12 | should work, untested | yes | yes |
| 1.13 | should work, untested | yes | yes |
','[{"axis": "Julia", "svg": "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"186\" height=\"20\" role=\"img\" aria-label=\"release-1.4 Julia: untested\"><title>release-1.4 Julia: untested</title><rect width=\"122\" height=\"20\" fill=\"#333\"/><rect x=\"122\" width=\"64\" height=\"20\" fill=\"#555\"/><g fill=\"#fff\" font-family=\"Verdana,DejaVu Sans,sans-serif\" font-size=\"11\"><text x=\"6\" y=\"14\" textLength=\"110\">release-1.4 Julia</text><text x=\"128\" y=\"14\" textLength=\"52\">untested</text></g></svg>"}]','c1ef800522521b7013653f9e4d1ee8aa','2026-12-31 03:51:55.073617');
INSERT INTO "ci_support" VALUES(4294967298,'release-2.0','6f5842adfb31f464181fa290dc861e2d179bf781','{"branch": "release-2.0", "rows": [{"axis": "Julia", "label": "1.10", "standing": "tested", "claimed": true, "resolves": true, "in_ci": [], "tested": {"check": "Julia 1.10", "at": "2026-12-31T03:52:17+00:00", "url": "http://127.0.0.1:35845/orbital/Orbit.jl/runs/4294967336"}, "failing": []}, {"axis": "Julia", "label": "1.11", "standing": "should work, untested", "claimed": true, "resolves": true, "in_ci": [], "tested": null, "failing": []}, {"axis": "Julia", "label": "1.12", "standing": "should work, untested", "claimed": true, "resolves": true, "in_ci": [], "tested": null, "failing": []}, {"axis": "Julia", "label": "1.13", "standing": "should work, untested", "claimed": true, "resolves": true, "in_ci": [], "tested": null, "failing": []}], "notes": []}','### Support on release-2.0

| Julia | Status | Claimed | Resolves | Last passed |
| --- | --- | --- | --- | --- |
| 1.10 | tested | yes | yes | 2026-12-31 |
| 1.11 | should work, untested | yes | yes |  |
| 1.12 | should work, untested | yes | yes |  |
| 1.13 | should work, untested | yes | yes |  |
','[{"axis": "Julia", "svg": "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"206\" height=\"20\" role=\"img\" aria-label=\"release-2.0 Julia: tested 1.10\"><title>release-2.0 Julia: tested 1.10</title><rect width=\"122\" height=\"20\" fill=\"#333\"/><rect x=\"122\" width=\"84\" height=\"20\" fill=\"#9a6700\"/><g fill=\"#fff\" font-family=\"Verdana,DejaVu Sans,sans-serif\" font-size=\"11\"><text x=\"6\" y=\"14\" textLength=\"110\">release-2.0 Julia</text><text x=\"128\" y=\"14\" textLength=\"72\">tested 1.10</text></g></svg>"}]','7fa9d282c2be4be7ea368722498d0484','2026-12-31 03:52:18.229371');
INSERT INTO "ci_support" VALUES(4294967298,'release-3.0','a66995a11777a0ef5c96894c77aca250faf070d3','{"branch": "release-3.0", "rows": [{"axis": "Julia", "label": "1.10", "standing": "should work, untested", "claimed": true, "resolves": true, "in_ci": [], "tested": null, "failing": []}, {"axis": "Julia", "label": "1.11", "standing": "should work, untested", "claimed": true, "resolves": true, "in_ci": [], "tested": null, "failing": []}, {"axis": "Julia", "label": "1.12", "standing": "should work, untested", "claimed": true, "resolves": true, "in_ci": [], "tested": null, "failing": []}, {"axis": "Julia", "label": "1.13", "standing": "should work, untested", "claimed": true, "resolves": true, "in_ci": [], "tested": null, "failing": []}], "notes": []}','### Support on release-3.0

| Julia | Status | Claimed | Resolves |
| --- | --- | --- | --- |
| 1.10 | should work, untested | yes | yes |
| 1.11 | should work, untested | yes | yes |
| 1.12 | should work, untested | yes | yes |
| 1.13 | should work, untested | yes | yes |
','[{"axis": "Julia", "svg": "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"186\" height=\"20\" role=\"img\" aria-label=\"release-3.0 Julia: untested\"><title>release-3.0 Julia: untested</title><rect width=\"122\" height=\"20\" fill=\"#333\"/><rect x=\"122\" width=\"64\" height=\"20\" fill=\"#555\"/><g fill=\"#fff\" font-family=\"Verdana,DejaVu Sans,sans-serif\" font-size=\"11\"><text x=\"6\" y=\"14\" textLength=\"110\">release-3.0 Julia</text><text x=\"128\" y=\"14\" textLength=\"52\">untested</text></g></svg>"}]','84f9ea3dc06e19ee5b53a7a8eec42271','2026-12-31 03:51:43.190974');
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
INSERT INTO "commands" VALUES(4294967313,4294967298,1,1,'maintainer','[{"name": "backline", "words": ["status"], "is_alone": true, "obstacle": null}]',0,1,0,'2026-12-31 03:51:51.000000');
INSERT INTO "commands" VALUES(4294967321,4294967298,2,1,'maintainer','[{"name": "backport", "words": ["2.0", "1.4"], "is_alone": true, "obstacle": null, "at_first_attempt": "0a638a6c3fe8fc66c7bddeb5bb7e7143"}]',1,1,0,'2026-12-31 03:51:58.000000');
INSERT INTO "commands" VALUES(4294967332,4294967298,1,1,'maintainer','[{"name": "release", "words": ["release-2.0"], "is_alone": true, "obstacle": null}]',1,1,0,'2026-12-31 03:52:16.000000');
INSERT INTO "commands" VALUES(4294967375,4294967298,7,1,'maintainer','[{"name": "backline", "words": ["candidates", "2.0"], "is_alone": true, "obstacle": null}]',0,1,0,'2026-12-31 04:23:30.000000');
INSERT INTO "commands" VALUES(4294967380,4294967298,8,1,'maintainer','[{"name": "backport", "words": ["2.0"], "is_alone": true, "obstacle": null, "at_first_attempt": "0a638a6c3fe8fc66c7bddeb5bb7e7143"}]',1,1,0,'2026-12-31 04:23:33.000000');
CREATE TABLE comments (
	repository_id BIGINT NOT NULL, 
	number BIGINT NOT NULL, 
	"key" TEXT NOT NULL, 
	comment_id BIGINT, 
	digest TEXT, 
	CONSTRAINT pk_comments PRIMARY KEY (repository_id, number, "key"), 
	CONSTRAINT fk_comments_repository_id FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
INSERT INTO "comments" VALUES(4294967298,1,'reply 4294967313 0',4294967315,'75832955e727f5ac433fd53f00651599');
INSERT INTO "comments" VALUES(4294967298,2,'backport status',4294967324,'1298967737a1c30f69ee403c6f69bd50');
INSERT INTO "comments" VALUES(4294967298,1,'release after #1',4294967331,'7ad9e8a7feb0254be48943e9e1e7fd64');
INSERT INTO "comments" VALUES(4294967298,1,'reply 4294967332 0',4294967334,'33f27704fdbd79de60746ec9698391b1');
INSERT INTO "comments" VALUES(4294967298,1,'reply 4294967332 0 wave 1 6f5842adfb31f464181fa290dc861e2d179bf781 0',4294967338,'91dbf90feb58e4c3f9e307b9db1ec8ef');
INSERT INTO "comments" VALUES(4294967298,1,'reply 4294967332 0 wave 2 6f5842adfb31f464181fa290dc861e2d179bf781 0',4294967354,'885e8f47f1c223bb5262ffb8fd8de2f9');
INSERT INTO "comments" VALUES(4294967298,7,'reply 4294967375 0',4294967377,'b779017032671787875acddd89e86761');
INSERT INTO "comments" VALUES(4294967298,3,'follow-up 86241794fe0c18ef451808ca32fb0ee5223491b0',4294967378,'a8957e3ff0627675f815a4ebcb195e4e');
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
INSERT INTO "compat_proposals" VALUES(1,4294967298,'release-2.0','merged',1,'compathelper/backline/release-2.0','[]','[{"key": "stranded:KernelCompiler@1.7.1", "upstream": "KernelCompiler", "version": "1.7.1", "edits": [["OrbitCore/Project.toml", "Codegen", "9", "9, 10"]]}]','["eeb7cf92230207ce5a9a7766ebd9451ae33e3bab", "dc72e33b8d842671ab9dd2fd899bc4c37326efb0", "c1c4f1c56e6f4487677c5de2202005886c5283d8"]','6271e08c03a8f28eb2ad0ce51834a118 ef457a5a008ffc5ffd9f36536c73fe5d',1,0,0,NULL);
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
INSERT INTO "deliveries" VALUES('1690b3f2-4017-464f-a44e-a95fafec87c9','installation','created',NULL,'2026-12-31 03:51:40.962846');
INSERT INTO "deliveries" VALUES('c81692b2-56cb-484f-891c-0d0e63b53996','pull_request','opened',4294967298,'2026-12-31 03:51:49.635065');
INSERT INTO "deliveries" VALUES('689ed650-4e40-43e9-b8e5-dc35c9e6d79b','check_run','created',4294967298,'2026-12-31 03:51:51.187600');
INSERT INTO "deliveries" VALUES('36ead37a-8bba-485e-8e62-46b0039d2004','check_run','completed',4294967298,'2026-12-31 03:51:51.218906');
INSERT INTO "deliveries" VALUES('f9fc9696-929c-4f7f-b8b7-e72dd8845097','check_suite','completed',4294967298,'2026-12-31 03:51:51.287201');
INSERT INTO "deliveries" VALUES('a51d4d0d-070c-4a4b-b942-2f9cdb2076f1','status',NULL,4294967298,'2026-12-31 03:51:51.342654');
INSERT INTO "deliveries" VALUES('f125689b-7f51-4e7d-8942-67d71791d360','issue_comment','created',4294967298,'2026-12-31 03:51:52.011081');
INSERT INTO "deliveries" VALUES('60226686-d8a9-4aa8-94c4-7cccbf37847f','push',NULL,4294967298,'2026-12-31 03:51:52.596402');
INSERT INTO "deliveries" VALUES('c0c70b81-0f58-4dfa-b263-2e3b08a9b506','push',NULL,4294967298,'2026-12-31 03:51:52.727231');
INSERT INTO "deliveries" VALUES('3354135d-a696-45b1-8809-c4dde66fd9d1','push',NULL,4294967298,'2026-12-31 03:51:52.871653');
INSERT INTO "deliveries" VALUES('ffe6ecc8-93fd-498c-aec2-658b0f69ce10','pull_request','opened',4294967298,'2026-12-31 03:51:53.071309');
INSERT INTO "deliveries" VALUES('2c3f5060-1d62-47f0-b177-f3adc2eee56a','push',NULL,4294967298,'2026-12-31 03:51:53.288739');
INSERT INTO "deliveries" VALUES('060a4f3a-7107-403b-8b80-50d6eca1fc84','pull_request','synchronize',4294967298,'2026-12-31 03:51:54.480483');
INSERT INTO "deliveries" VALUES('59503fb5-978f-4334-99b5-39557755f9d5','issue_comment','created',4294967298,'2026-12-31 03:51:58.792316');
INSERT INTO "deliveries" VALUES('f56abf98-3754-4935-b59e-34d4e4c959f7','pull_request','opened',4294967298,'2026-12-31 03:52:00.516708');
INSERT INTO "deliveries" VALUES('d980d267-3196-41ed-b578-e88285e93ef0','push',NULL,4294967298,'2026-12-31 03:52:02.594984');
INSERT INTO "deliveries" VALUES('89cbb9f1-bff7-4535-987f-f6b1b1227bad','pull_request','closed',4294967298,'2026-12-31 03:52:02.647610');
INSERT INTO "deliveries" VALUES('ac128ceb-b9c2-4cff-a8bd-669b81acfef4','pull_request','synchronize',4294967298,'2026-12-31 03:52:07.192687');
INSERT INTO "deliveries" VALUES('a35e0920-7679-4165-8c09-95e231835dd0','push',NULL,4294967298,'2026-12-31 03:52:10.043930');
INSERT INTO "deliveries" VALUES('89f86045-c3e9-4e21-b27a-6b9ca352745f','pull_request','closed',4294967298,'2026-12-31 03:52:10.098783');
INSERT INTO "deliveries" VALUES('7456fd5a-2330-4186-89cf-026b3f6ee003','issue_comment','created',4294967298,'2026-12-31 03:52:16.156403');
INSERT INTO "deliveries" VALUES('1d145ef3-15d0-42d8-8722-b09b802cac20','check_run','created',4294967298,'2026-12-31 03:52:17.563013');
INSERT INTO "deliveries" VALUES('b50c8312-a28a-4b4d-bce7-7358c64d6bd8','check_run','completed',4294967298,'2026-12-31 03:52:17.600009');
INSERT INTO "deliveries" VALUES('5a6ee574-80f2-4389-bf1e-0a29d5347a21','check_suite','completed',4294967298,'2026-12-31 03:52:17.690778');
INSERT INTO "deliveries" VALUES('3aab9050-5866-4588-b02c-c15538f7cf77','status',NULL,4294967298,'2026-12-31 03:52:17.763465');
INSERT INTO "deliveries" VALUES('b102a110-c769-430c-b903-38214adb2d4f','commit_comment','created',4294967298,'2026-12-31 03:53:20.073199');
INSERT INTO "deliveries" VALUES('31f43e19-d61a-4231-ba91-fc6cdc260467','commit_comment','created',4294967298,'2026-12-31 03:53:20.411052');
INSERT INTO "deliveries" VALUES('6b2a2976-6f28-4c99-a515-f80d462a8837','commit_comment','created',4294967298,'2026-12-31 04:08:23.273350');
INSERT INTO "deliveries" VALUES('32693777-8784-4dde-a114-8778cfa3e58c','commit_comment','created',4294967298,'2026-12-31 04:08:23.546951');
INSERT INTO "deliveries" VALUES('0096baac-f79a-47f2-b24b-4c143b6a244e','push',NULL,4294967298,'2026-12-31 04:08:24.455180');
INSERT INTO "deliveries" VALUES('e8be945b-25f1-45cd-8484-87af6cfd8fb3','pull_request','opened',4294967298,'2026-12-31 04:23:28.999162');
INSERT INTO "deliveries" VALUES('180e8126-3bdb-4512-92f9-4a00475dcb26','push',NULL,4294967298,'2026-12-31 04:23:29.244989');
INSERT INTO "deliveries" VALUES('3636d24e-9b6c-4435-a250-e488034ef4ab','pull_request','opened',4294967298,'2026-12-31 04:23:29.631156');
INSERT INTO "deliveries" VALUES('793db9d7-aab7-4d7b-8436-10a9320d90fb','push',NULL,4294967298,'2026-12-31 04:23:29.697781');
INSERT INTO "deliveries" VALUES('ca4ce310-93bf-4ed0-8531-a9bb6169c0e0','pull_request','opened',4294967298,'2026-12-31 04:23:29.937551');
INSERT INTO "deliveries" VALUES('2989f533-388b-4732-b4e3-a9c41af84401','push',NULL,4294967298,'2026-12-31 04:23:30.043059');
INSERT INTO "deliveries" VALUES('ae98ef87-4c31-4326-ae92-ddfdae5fd17c','issue_comment','created',4294967298,'2026-12-31 04:23:30.310738');
INSERT INTO "deliveries" VALUES('be018248-f66d-4ca8-b55c-6cd3ea495685','pull_request','opened',4294967298,'2026-12-31 04:23:33.859170');
INSERT INTO "deliveries" VALUES('e7815773-1905-4848-aca4-276dec6c2056','issue_comment','created',4294967298,'2026-12-31 04:23:33.912396');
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
INSERT INTO "findings" VALUES(1,1,'behind:Codegen@10.0.0','behind','optional','Codegen','10.0.0','{"kind": "behind", "state": "optional", "package": "Orbit", "also": [], "upstream": "Codegen", "version": "10.0.0", "blockers": ["KernelCompiler"], "holdups": [{"name": "KernelCompiler", "version": "2.0.0", "dependency": "Codegen", "allowed": "9.x", "needed": "10.0.0"}], "edits": [], "julia": ["1.10", "1.11", "1.12", "1.13"], "summary": "Orbit does not admit Codegen 10.0.0.", "impact": ["Pkg silently keeps the users of Orbit 3.0 on Codegen 9.6.0."], "explanation": ["OrbitCore/Project.toml has Codegen = \"9\", which admits 9.6.0.", "That rules out Codegen 10.0.0.", "KernelCompiler 2.0.0 admits only Codegen 9.x, not 10.0.0.", "No edit of ours can help until KernelCompiler makes a release."], "proof": {"steps": [{"subject": "", "versions": "", "dependency": "Codegen", "allowed": "10.0.0", "ours": true, "sentence": ""}, {"subject": "OrbitCore/Project.toml", "versions": "", "dependency": "Codegen", "allowed": "9.x", "ours": true, "sentence": "OrbitCore/Project.toml has Codegen = \"9\", which admits 9.6.0."}], "conclusion": "That rules out Codegen 10.0.0.", "clash": "Codegen"}, "installs": {}, "port": null, "waiting": [], "priority": null, "follow_ups": [], "pending": []}','2026-12-31 03:51:42.415818',0,NULL);
INSERT INTO "findings" VALUES(3,2,'behind:KernelCompiler@2.0.0','behind','optional','KernelCompiler','2.0.0','{"kind": "behind", "state": "optional", "package": "Orbit", "also": [], "upstream": "KernelCompiler", "version": "2.0.0", "blockers": [], "holdups": [], "edits": [{"file": "OrbitCore/Project.toml", "name": "KernelCompiler", "old": "1", "new": "1, 2"}], "julia": ["1.10", "1.11", "1.12", "1.13"], "summary": "Orbit does not admit KernelCompiler 2.0.0.", "impact": ["Pkg silently keeps the users of Orbit 2.0 on KernelCompiler 1.7.1."], "explanation": ["OrbitCore/Project.toml has KernelCompiler = \"1\", which admits 1.7.0 to 1.7.1.", "That rules out KernelCompiler 2.0.0.", "Backline makes this edit only when asked, because the line does not hold the newest release, and is not in lines.maintain."], "proof": {"steps": [{"subject": "", "versions": "", "dependency": "KernelCompiler", "allowed": "2.0.0", "ours": true, "sentence": ""}, {"subject": "OrbitCore/Project.toml", "versions": "", "dependency": "KernelCompiler", "allowed": "1.x", "ours": true, "sentence": "OrbitCore/Project.toml has KernelCompiler = \"1\", which admits 1.7.0 to 1.7.1."}], "conclusion": "That rules out KernelCompiler 2.0.0.", "clash": "KernelCompiler"}, "installs": {"KernelCompiler": "2.0.0"}, "port": null, "waiting": [], "priority": {"score": 0.2, "reason": "The default branch took it with bounds only.", "command": "/compat release-2.0 KernelCompiler@2.0.0"}, "follow_ups": [], "pending": []}','2026-12-31 03:51:42.415818',0,0.2);
INSERT INTO "findings" VALUES(4,3,'behind:Codegen@10.0.0','behind','optional','Codegen','10.0.0','{"kind": "behind", "state": "optional", "package": "Orbit", "also": [], "upstream": "Codegen", "version": "10.0.0", "blockers": [], "holdups": [], "edits": [{"file": "OrbitCore/Project.toml", "name": "Codegen", "old": "9", "new": "9, 10"}, {"file": "OrbitCore/Project.toml", "name": "KernelCompiler", "old": "0.9", "new": "0.9, 1"}], "julia": ["1.10", "1.11", "1.12", "1.13"], "summary": "Orbit does not admit Codegen 10.0.0.", "impact": ["Pkg silently keeps the users of Orbit 1.4 on Codegen 9.6.0."], "explanation": ["OrbitCore/Project.toml has Codegen = \"9\", which admits 9.6.0.", "That rules out Codegen 10.0.0.", "Backline makes this edit only when asked, because the line does not hold the newest release, and is not in lines.maintain."], "proof": {"steps": [{"subject": "", "versions": "", "dependency": "Codegen", "allowed": "10.0.0", "ours": true, "sentence": ""}, {"subject": "OrbitCore/Project.toml", "versions": "", "dependency": "Codegen", "allowed": "9.x", "ours": true, "sentence": "OrbitCore/Project.toml has Codegen = \"9\", which admits 9.6.0."}], "conclusion": "That rules out Codegen 10.0.0.", "clash": "Codegen"}, "installs": {"Codegen": "10.0.0", "KernelCompiler": "1.7.1"}, "port": null, "waiting": [], "priority": null, "follow_ups": [], "pending": []}','2026-12-31 03:51:42.415818',0,NULL);
INSERT INTO "findings" VALUES(5,3,'behind:KernelCompiler@2.0.0','behind','optional','KernelCompiler','2.0.0','{"kind": "behind", "state": "optional", "package": "Orbit", "also": [], "upstream": "KernelCompiler", "version": "2.0.0", "blockers": [], "holdups": [], "edits": [{"file": "OrbitCore/Project.toml", "name": "KernelCompiler", "old": "0.9", "new": "0.9, 2"}], "julia": ["1.10", "1.11", "1.12", "1.13"], "summary": "Orbit does not admit KernelCompiler 2.0.0.", "impact": ["Pkg silently keeps the users of Orbit 1.4 on KernelCompiler 0.9.0."], "explanation": ["OrbitCore/Project.toml has KernelCompiler = \"0.9\", which admits 0.9.0.", "That rules out KernelCompiler 2.0.0.", "Backline makes this edit only when asked, because the line does not hold the newest release, and is not in lines.maintain."], "proof": {"steps": [{"subject": "", "versions": "", "dependency": "KernelCompiler", "allowed": "2.0.0", "ours": true, "sentence": ""}, {"subject": "OrbitCore/Project.toml", "versions": "", "dependency": "KernelCompiler", "allowed": "0.9.x", "ours": true, "sentence": "OrbitCore/Project.toml has KernelCompiler = \"0.9\", which admits 0.9.0."}], "conclusion": "That rules out KernelCompiler 2.0.0.", "clash": "KernelCompiler"}, "installs": {"KernelCompiler": "2.0.0"}, "port": null, "waiting": [], "priority": {"score": 0.2, "reason": "The default branch took it with bounds only.", "command": "/compat release-1.4 KernelCompiler@2.0.0"}, "follow_ups": [], "pending": []}','2026-12-31 03:51:42.415818',0,0.2);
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
INSERT INTO "jobs" VALUES('0663e5f0c843ad-71f819fc','housekeeping','housekeeping',NULL,'{}',NULL,NULL,'506c73a3e1b48358083f2f1a6d9ed6ae',NULL,'done',1,0,'337ddc7a2c833271',NULL,'2026-12-31 03:51:38.580913',NULL,'2026-12-31 03:51:39.886787',0,'0663e5f0c843ad-71f819fc','2026-12-31 03:51:38.580913',0);
INSERT INTO "jobs" VALUES('0663e5f0c84382-eefb71f4','sweep','sweep',NULL,'{}',NULL,NULL,'54adae1fb045e3753a920f0c21b2fa89',NULL,'done',1,0,'51925e8d2f320bb9',NULL,'2026-12-31 03:51:38.580871',NULL,'2026-12-31 03:51:39.858476',0,'0663e5f0c84382-eefb71f4','2026-12-31 03:51:38.580871',0);
INSERT INTO "jobs" VALUES('0663e5f0c8439a-7dd6579a','deliveries.recover','deliveries',NULL,'{}',NULL,NULL,'643b80603cfa20beb780f0212e3fc486',NULL,'done',1,0,'b1cf73dbdbc5a2f4',NULL,'2026-12-31 03:51:38.580894',NULL,'2026-12-31 03:51:40.227657',0,'0663e5f0c8439a-7dd6579a','2026-12-31 03:51:38.580894',0);
INSERT INTO "jobs" VALUES('0663e5f0c843bf-77ba2d99','pending.poll','registries',NULL,'{}',NULL,NULL,'7abb25d4d962a9884dacfb66a39b5b7f',NULL,'done',1,0,'a37414eb2d6794d9',NULL,'2026-12-31 03:51:38.580929',NULL,'2026-12-31 03:51:40.091449',0,'0663e5f0c843bf-77ba2d99','2026-12-31 03:51:38.580929',0);
INSERT INTO "jobs" VALUES('0663e5f0c843ed-8e5592f8','setup.apply_allow_list','installations',NULL,'{}',NULL,NULL,'aecbf9ba5a5369f6dca14e21417b5a6d',NULL,'done',1,0,'4bc3a003d8a6398b',NULL,'2026-12-31 03:51:38.580979',NULL,'2026-12-31 03:51:39.861794',0,'0663e5f0c843ed-8e5592f8','2026-12-31 03:51:38.580979',0);
INSERT INTO "jobs" VALUES('0663e5f0c84344-caf357ac','registries.poll','registries',NULL,'{}',NULL,NULL,'fa24dddd91cc85592847994d5555ef92',NULL,'done',1,0,'1a431391dc200952',NULL,'2026-12-31 03:51:38.580829',NULL,'2026-12-31 03:51:39.695999',0,'0663e5f0c84344-caf357ac','2026-12-31 03:51:38.580829',0);
INSERT INTO "jobs" VALUES('0663e5f0d9d53e-48cb1b9f','deliveries.recover','deliveries',NULL,'{}',NULL,NULL,'643b80603cfa20beb780f0212e3fc486',NULL,'done',1,0,'e2cc1a1fd0df6914',NULL,'2026-12-31 03:51:39.732307',NULL,'2026-12-31 03:51:40.894464',0,'0663e5f0d9d53e-48cb1b9f','2026-12-31 03:51:39.732307',0);
INSERT INTO "jobs" VALUES('0663e5f0d9d579-7544cd7f','installations.list','installations',NULL,'{}',NULL,NULL,'a340e5398778147525b7721acdfbf782',NULL,'done',1,0,'8e8067c162cd1432',NULL,'2026-12-31 03:51:39.732350',NULL,'2026-12-31 03:51:40.225129',0,'0663e5f0d9d579-7544cd7f','2026-12-31 03:51:39.732350',0);
INSERT INTO "jobs" VALUES('0663e5f0ec9cc6-27ebe890','installations.sync','installations',NULL,'{"installation_id": 4294967303}',NULL,'1690b3f2-4017-464f-a44e-a95fafec87c9','a4fc8ce9a6b3a1dda01a87b8169c1017',NULL,'done',1,0,'90abdfcb499b1e97',NULL,'2026-12-31 03:51:40.963031',NULL,'2026-12-31 03:51:41.187459',0,'0663e5f0ec9cc6-27ebe890','2026-12-31 03:51:40.963031',0);
INSERT INTO "jobs" VALUES('0663e5f0ef3056-6e9934ca','release.sweep','main',4294967298,'{}',NULL,'1690b3f2-4017-464f-a44e-a95fafec87c9','17896818b19f4e73ecf5d51888c7582d',NULL,'done',1,0,'aab650d99ccd9866',NULL,'2026-12-31 03:51:41.131866',NULL,'2026-12-31 03:51:43.546928',0,'0663e5f0ef3056-6e9934ca','2026-12-31 03:51:41.131866',0);
INSERT INTO "jobs" VALUES('0663e5f42218e4-f264dcf7','repository.read','main',4294967298,'{}',NULL,NULL,'43c680ded28d1f0c72641ebf76946680','43c680ded28d1f0c72641ebf76946680 after 3600','waiting',1,0,NULL,NULL,'2026-12-31 05:23:34.799861',NULL,NULL,0,'0663e5f42218e4-f264dcf7','2026-12-31 04:23:34.799861',0);
CREATE TABLE line_closures (
	line_id INTEGER NOT NULL, 
	uuid TEXT NOT NULL, 
	CONSTRAINT pk_line_closures PRIMARY KEY (line_id, uuid), 
	CONSTRAINT fk_line_closures_line_id FOREIGN KEY(line_id) REFERENCES lines (id) ON DELETE CASCADE
);
INSERT INTO "line_closures" VALUES(1,'b92e9169-28aa-5e6f-aa1c-739fa157e4bb');
INSERT INTO "line_closures" VALUES(1,'808eed8e-a478-543c-9f2d-5eaa2a02c27f');
INSERT INTO "line_closures" VALUES(1,'e86c3d98-b384-5342-a479-ef464cfed6a3');
INSERT INTO "line_closures" VALUES(1,'8681d434-a60e-5ebb-a1a5-501714cb15ed');
INSERT INTO "line_closures" VALUES(1,'570033e6-c949-5a54-9bb4-7f6945907c55');
INSERT INTO "line_closures" VALUES(2,'b92e9169-28aa-5e6f-aa1c-739fa157e4bb');
INSERT INTO "line_closures" VALUES(2,'808eed8e-a478-543c-9f2d-5eaa2a02c27f');
INSERT INTO "line_closures" VALUES(2,'e86c3d98-b384-5342-a479-ef464cfed6a3');
INSERT INTO "line_closures" VALUES(2,'8681d434-a60e-5ebb-a1a5-501714cb15ed');
INSERT INTO "line_closures" VALUES(2,'570033e6-c949-5a54-9bb4-7f6945907c55');
INSERT INTO "line_closures" VALUES(3,'b92e9169-28aa-5e6f-aa1c-739fa157e4bb');
INSERT INTO "line_closures" VALUES(3,'808eed8e-a478-543c-9f2d-5eaa2a02c27f');
INSERT INTO "line_closures" VALUES(3,'e86c3d98-b384-5342-a479-ef464cfed6a3');
INSERT INTO "line_closures" VALUES(3,'8681d434-a60e-5ebb-a1a5-501714cb15ed');
INSERT INTO "line_closures" VALUES(3,'570033e6-c949-5a54-9bb4-7f6945907c55');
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
INSERT INTO "lines" VALUES(1,4294967298,'release-3.0',0,'a66995a11777a0ef5c96894c77aca250faf070d3','Orbit','3.0.0',1,NULL,'{"branch": "release-3.0", "tag": null, "version": "3.0.0", "active": true, "dormant": false, "maintained": false, "dependents": 0, "commit": "a66995a11777a0ef5c96894c77aca250faf070d3", "package": "Orbit", "activity": "holds the newest release", "upstreams": ["Codegen", "DeviceArrays", "KernelCompiler"], "resolves": {"1.10": true, "1.11": true, "1.12": true, "1.13": true}, "packages": {"Orbit": {"1.10": true, "1.11": true, "1.12": true, "1.13": true}, "OrbitCore": {"1.10": true, "1.11": true, "1.12": true, "1.13": true}}, "notes": [], "error": null}',0,NULL,0);
INSERT INTO "lines" VALUES(2,4294967298,'release-2.0',1,'6f5842adfb31f464181fa290dc861e2d179bf781','Orbit','2.0.4',1,NULL,'{"branch": "release-2.0", "tag": null, "version": "2.0.4", "active": true, "dormant": false, "maintained": false, "dependents": 0, "commit": "6f5842adfb31f464181fa290dc861e2d179bf781", "package": "Orbit", "activity": "was superseded within 180 days", "upstreams": ["Codegen", "DeviceArrays", "KernelCompiler"], "resolves": {"1.10": true, "1.11": true, "1.12": true, "1.13": true}, "packages": {"Orbit": {"1.10": true, "1.11": true, "1.12": true, "1.13": true}, "OrbitCore": {"1.10": true, "1.11": true, "1.12": true, "1.13": true}}, "notes": [], "error": null}',0,NULL,0);
INSERT INTO "lines" VALUES(3,4294967298,'release-1.4',2,'301401afbe554e3add9de45c2c8a8518ead20dd4','Orbit','1.4.2',1,NULL,'{"branch": "release-1.4", "tag": null, "version": "1.4.2", "active": true, "dormant": false, "maintained": false, "dependents": 0, "commit": "301401afbe554e3add9de45c2c8a8518ead20dd4", "package": "Orbit", "activity": "was superseded within 180 days", "upstreams": ["Codegen", "DeviceArrays", "KernelCompiler"], "resolves": {"1.10": true, "1.11": true, "1.12": true, "1.13": true}, "packages": {"Orbit": {"1.10": true, "1.11": true, "1.12": true, "1.13": true}, "OrbitCore": {"1.10": true, "1.11": true, "1.12": true, "1.13": true}}, "notes": [], "error": null}',0,NULL,0);
CREATE TABLE marks (
	name TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	CONSTRAINT pk_marks PRIMARY KEY (name)
);
INSERT INTO "marks" VALUES('deliveries','2026-12-31 03:51:39.752490');
INSERT INTO "marks" VALUES('comments 4294967298','2026-12-31 03:51:41.121557');
INSERT INTO "marks" VALUES('merged pulls 4294967298','2026-12-31 04:23:33.421358');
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
INSERT INTO "pending_pages" VALUES('http://127.0.0.1:35845/example/Registry.git',1,'W/"fc4e80ad5a72df0516eb5bdfcd5c0822e13fddc6f2a169d6a97c85f702c9c9de"',0,'[]');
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
INSERT INTO "plans" VALUES(4294967298,'2026-12-31 03:51:41.898423','2026-12-31 04:23:31.927942','4:c20e36fe7fc2a863c4d282b770c0ca5a',NULL);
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
INSERT INTO "pull_requests" VALUES(4294967298,1,'compat','[release-2.0] Allow Codegen 10, for KernelCompiler 1.7.1','http://127.0.0.1:35845/orbital/Orbit.jl/pull/1','backline[bot]','release-2.0','compathelper/backline/release-2.0','c1c4f1c56e6f4487677c5de2202005886c5283d8','merged',0,'2026-12-31 03:51:49.000000','2026-12-31 03:52:10.000000','maintainer','6f5842adfb31f464181fa290dc861e2d179bf781','v2.0.4','098ec72a248f35785418fd3e2807b071');
INSERT INTO "pull_requests" VALUES(4294967298,3,'backport','[release-2.0] Launch the last, partial block (#2)','http://127.0.0.1:35845/orbital/Orbit.jl/pull/3','backline[bot]','release-2.0','backport-2-to-release-2.0','4449349a8dcac39026fa54a8e6cfc1a76aa06921','merged',0,'2026-12-31 03:52:00.000000','2026-12-31 03:52:02.000000','maintainer','b385d2017efdcd60cde66ef2a2cd8af2adb02b94','v2.0.4','098ec72a248f35785418fd3e2807b071');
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
INSERT INTO "queues" VALUES('40E5358F5CB36308C3EB3CB499A0E1B8','commands',NULL,4,NULL,NULL,1,1,77.0,1798689098000,1798689098402,'backline',1,NULL,NULL,NULL);
INSERT INTO "queues" VALUES('98700CFDB4B24E452575CAAE63980CE3','background',NULL,4,NULL,NULL,1,1,77.0,1798689098000,1798689098458,'backline',1,NULL,NULL,NULL);
CREATE TABLE registries (
	url TEXT NOT NULL, 
	state TEXT, 
	read_at DATETIME, 
	error TEXT, moved_at DATETIME, 
	CONSTRAINT pk_registries PRIMARY KEY (url)
);
INSERT INTO "registries" VALUES('http://127.0.0.1:35845/example/Registry.git','8a06673d41abecbb93d2c58d0db2c62d44b581a9','2026-12-31 04:23:25.958404',NULL,'2026-12-31 04:23:25.958404');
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
INSERT INTO "releases" VALUES(1,4294967298,'release-2.0','done','2.0.4',NULL,'maintainer','2026-12-31 03:52:16.818099','2026-12-31 04:23:26.146583','reply 4294967332 0',1,NULL,NULL,'6f5842adfb31f464181fa290dc861e2d179bf781','6f5842adfb31f464181fa290dc861e2d179bf781','2026-12-31 03:52:16.818099','[{"key": "sequential", "title": "No version is skipped", "state": "passed", "evidence": [], "caveats": []}, {"key": "bounded", "title": "Julia and every dependency have an upper bound", "state": "passed", "evidence": [], "caveats": []}, {"key": "licence", "title": "Each package''s folder has a licence", "state": "passed", "evidence": [], "caveats": []}, {"key": "contents", "title": "AutoMerge accepts each package''s files", "state": "passed", "evidence": [], "caveats": []}, {"key": "registrator", "title": "Registrator can take each package", "state": "passed", "evidence": [], "caveats": ["The registry has no address to compare the repository''s with."]}, {"key": "julia", "title": "No Julia version loses support", "state": "passed", "evidence": [], "caveats": []}, {"key": "history", "title": "The line''s newest release is in this branch''s history", "state": "passed", "evidence": ["OrbitCore 2.0.3 (tree 10377accf) is.", "Orbit 2.0.3 (tree df4465439) is."], "caveats": []}, {"key": "resolves:1", "title": "Wave 1 resolves against the registry as it will then be", "state": "passed", "evidence": ["OrbitCore 2.0.4 resolves on Julia 1.13."], "caveats": []}, {"key": "resolves:2", "title": "Wave 2 resolves against the registry as it will then be", "state": "passed", "evidence": ["Orbit 2.0.4 resolves on Julia 1.13."], "caveats": []}, {"key": "installs", "title": "Each package resolves on the lowest and the highest Julia that it claims", "state": "passed", "evidence": ["OrbitCore 2.0.4 resolves on Julia 1.10 and 1.12.", "Orbit 2.0.4 resolves on Julia 1.10 and 1.12."], "caveats": []}, {"key": "follow-ups", "title": "No backport has since been reverted or fixed", "state": "passed", "evidence": ["Compared with be6247b3c."], "caveats": []}, {"key": "ci", "title": "CI has no new or unknown failure", "state": "passed", "evidence": ["2 checks passed"], "caveats": []}]','{}','[{"wave": 1, "name": "OrbitCore", "version": "2.0.4", "stage": "registered", "url": "http://127.0.0.1:35845/example/Registry/pull/1"}, {"wave": 2, "name": "Orbit", "version": "2.0.4", "stage": "registered", "url": "http://127.0.0.1:35845/example/Registry/pull/2"}]','{"v2.0.4": "present"}','[]',NULL,NULL,'by-hand','{"commit": "6f5842adfb31f464181fa290dc861e2d179bf781", "waves": [[{"name": "OrbitCore", "uuid": "570033e6-c949-5a54-9bb4-7f6945907c55", "version": "2.0.4", "folder": "OrbitCore", "tree": "52c8eb85d2378271a7216eb9db92314cb9b3e3f4", "notes": "## Compatibility\n\n- Allow Codegen 10, for KernelCompiler 1.7.1 (#1, by backline\\[bot\\])\n- Codegen is now `9, 10` (was `9`) in OrbitCore/Project.toml", "expects_tag": false}], [{"name": "Orbit", "uuid": "8681d434-a60e-5ebb-a1a5-501714cb15ed", "version": "2.0.4", "folder": ".", "tree": "4e0f2854738b0a3d038fbc8774998a5dde433b14", "notes": "## Changes\n\n- Launch kernels in blocks (3f6e3e538, by maintainer)\n- Launch the last, partial block (#2, by maintainer)\n\n## Compatibility\n\n- Allow Codegen 10, for KernelCompiler 1.7.1 (#1, by backline\\[bot\\])\n- Codegen is now `9, 10` (was `9`) in OrbitCore/Project.toml", "expects_tag": true}]]}','{"started_at": "2026-12-31T03:53:19.449781Z", "last_comment": 0, "asked": {"OrbitCore": "2026-12-31T03:53:19.718616Z", "Orbit": "2026-12-31T04:08:21.889838Z"}, "stop": null, "cancelled": false, "registered_at": "2026-12-31T04:23:25.699956Z", "key": "6f5842adfb31f464181fa290dc861e2d179bf781"}','[{"number": 1, "title": "New version: OrbitCore v2.0.4", "branch": "registrator-orbitcore-570033e6-v2.0.4-207a3a226d", "body": "- Registering package: OrbitCore\n- Repository: http://127.0.0.1:35845/orbital/Orbit.jl\n- Subdirectory: OrbitCore\n- Created by: @maintainer\n- Version: v2.0.4\n- Commit: 6f5842adfb31f464181fa290dc861e2d179bf781\n", "url": "http://127.0.0.1:35845/example/Registry/pull/1", "created_at": "2026-12-31T03:53:20Z", "closed_at": "2026-12-31T04:08:21Z", "merged": true, "statuses": [], "comments": [], "labels": []}, {"number": 2, "title": "New version: Orbit v2.0.4", "branch": "registrator-orbit-8681d434-v2.0.4-207a3a226d", "body": "- Registering package: Orbit\n- Repository: http://127.0.0.1:35845/orbital/Orbit.jl\n- Created by: @maintainer\n- Version: v2.0.4\n- Commit: 6f5842adfb31f464181fa290dc861e2d179bf781\n", "url": "http://127.0.0.1:35845/example/Registry/pull/2", "created_at": "2026-12-31T04:08:23Z", "closed_at": "2026-12-31T04:23:24Z", "merged": true, "statuses": [], "comments": [], "labels": []}]',NULL);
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
INSERT INTO "repositories" VALUES(4294967298,'orbital/Orbit.jl',4294967303,NULL,0,'main','active','2026-12-31 03:51:41.121557',NULL,'{"lines": {"retire": ["release-0.*"]}, "compat": {"labels": ["compat"], "upstreams": {"Codegen": {"breaking": ["Regenerate the wrappers"]}}}}',NULL,NULL,NULL);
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
INSERT INTO "unreleased" VALUES(4294967298,'release-3.0','a66995a11777a0ef5c96894c77aca250faf070d3','8681d434-a60e-5ebb-a1a5-501714cb15ed','7f276dd8179abc58f7d1abaf3dd7de39',NULL,NULL,0,'[]',NULL);
INSERT INTO "unreleased" VALUES(4294967298,'release-2.0','6f5842adfb31f464181fa290dc861e2d179bf781','8681d434-a60e-5ebb-a1a5-501714cb15ed','8404af0d139bbd86ecce49582c993bce',NULL,NULL,0,'[]',NULL);
INSERT INTO "unreleased" VALUES(4294967298,'release-1.4','301401afbe554e3add9de45c2c8a8518ead20dd4','8681d434-a60e-5ebb-a1a5-501714cb15ed','a9f116b401d0b833142299e9de90aa11','1.4.2','1.4.3',1,'[{"commit": "301401afbe554e3add9de45c2c8a8518ead20dd4", "title": "Launch kernels in blocks", "author": "maintainer", "pull": null}]',NULL);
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
INSERT INTO "workflow_input" VALUES('0663e5f1380829-62709613','{"namedArgs":{},"positionalArgs":["0663e5f1380829-62709613"]}',1798689105000);
INSERT INTO "workflow_input" VALUES('0663e5f13e4227-9eab852c','{"namedArgs":{},"positionalArgs":["0663e5f13e4227-9eab852c"]}',1798689106000);
INSERT INTO "workflow_input" VALUES('0663e5f1447679-77831bd5','{"namedArgs":{},"positionalArgs":["0663e5f1447679-77831bd5"]}',1798689106000);
INSERT INTO "workflow_input" VALUES('0663e5f1843212-9ffa3ca2','{"namedArgs":{},"positionalArgs":["0663e5f1843212-9ffa3ca2"]}',1798689110000);
INSERT INTO "workflow_input" VALUES('0663e5f1ef80e1-af2ab3b9','{"namedArgs":{},"positionalArgs":["0663e5f1ef80e1-af2ab3b9"]}',1798689117000);
INSERT INTO "workflow_input" VALUES('0663e5f1f661e8-8d6fdbb4','{"namedArgs":{},"positionalArgs":["0663e5f1f661e8-8d6fdbb4"]}',1798689118000);
INSERT INTO "workflow_input" VALUES('0663e5f1fbcda1-c11122bf','{"namedArgs":{},"positionalArgs":["0663e5f1fbcda1-c11122bf"]}',1798689118000);
INSERT INTO "workflow_input" VALUES('0663e5f2302159-1b15c1df','{"namedArgs":{},"positionalArgs":["0663e5f2302159-1b15c1df"]}',1798689122000);
INSERT INTO "workflow_input" VALUES('0663e5f26d11c7-ef7eb9a0','{"namedArgs":{},"positionalArgs":["0663e5f26d11c7-ef7eb9a0"]}',1798689126000);
INSERT INTO "workflow_input" VALUES('0663e5f2a48360-6d884c73','{"namedArgs":{},"positionalArgs":["0663e5f2a48360-6d884c73"]}',1798689129000);
INSERT INTO "workflow_input" VALUES('0663e5f2dc0dc4-707060b4','{"namedArgs":{},"positionalArgs":["0663e5f2dc0dc4-707060b4"]}',1798689133000);
INSERT INTO "workflow_input" VALUES('0663e5f31733ba-c0e19fa4','{"namedArgs":{},"positionalArgs":["0663e5f31733ba-c0e19fa4"]}',1798689137000);
INSERT INTO "workflow_input" VALUES('0663e5f33c445c-9a4ba913','{"namedArgs":{},"positionalArgs":["0663e5f33c445c-9a4ba913"]}',1798689139000);
INSERT INTO "workflow_input" VALUES('0663e5f34ae411-1e166078','{"namedArgs":{},"positionalArgs":["0663e5f34ae411-1e166078"]}',1798689140000);
INSERT INTO "workflow_input" VALUES('0663e5f35d834b-0a46086e','{"namedArgs":{},"positionalArgs":["0663e5f35d834b-0a46086e"]}',1798689141000);
INSERT INTO "workflow_input" VALUES('0663e5f37b2198-2cfc9439','{"namedArgs":{},"positionalArgs":["0663e5f37b2198-2cfc9439"]}',1798689143000);
INSERT INTO "workflow_input" VALUES('0663e5f42218e4-f264dcf7','{"namedArgs":{},"positionalArgs":["0663e5f42218e4-f264dcf7"]}',1798689154000);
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
INSERT INTO "workflow_schedules" VALUES('ecdf6cee-95ea-4ede-ade1-3e9f218ad526','registries.poll','tick',NULL,'0 0 0 * * *','ACTIVE','{"name":"registries.poll","revision":"2026-12-31T04:23:28.597721+00:00"}',NULL,0,NULL,NULL,'backline');
INSERT INTO "workflow_schedules" VALUES('359aa54d-6276-4792-a94d-ffc3c5c71c1a','sweep','tick',NULL,'0 0 0 * * *','ACTIVE','{"name":"sweep","revision":"2026-12-31T04:23:28.597721+00:00"}',NULL,0,NULL,NULL,'backline');
INSERT INTO "workflow_schedules" VALUES('761c8235-9a45-447f-9822-521d4acc46d7','deliveries.recover','tick',NULL,'0 0 0 * * *','ACTIVE','{"name":"deliveries.recover","revision":"2026-12-31T04:23:28.597721+00:00"}',NULL,0,NULL,NULL,'backline');
INSERT INTO "workflow_schedules" VALUES('1b4f2072-e2a2-4b48-96e1-a8965d317c31','housekeeping','tick',NULL,'0 0 */1 * * *','ACTIVE','{"name":"housekeeping","revision":"2026-12-31T04:23:28.597721+00:00"}',NULL,0,NULL,NULL,'backline');
INSERT INTO "workflow_schedules" VALUES('a9383d56-80fd-4b17-a1d4-853fdec7eac4','pending.poll','tick',NULL,'0 */2 * * * *','ACTIVE','{"name":"pending.poll","revision":"2026-12-31T04:23:28.597721+00:00"}','2026-12-31T03:52:00+00:00',0,NULL,NULL,'backline');
INSERT INTO "workflow_schedules" VALUES('f4428a09-5cca-4ddb-95ce-d20dd40e7fa3','setup.apply_allow_list','tick',NULL,'0 0 0 * * *','ACTIVE','{"name":"setup.apply_allow_list","revision":"2026-12-31T04:23:28.597721+00:00"}',NULL,0,NULL,NULL,'backline');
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
INSERT INTO "workflow_status" VALUES('0663e5f1380829-62709613','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798689105000,1798689105000,'1',NULL,NULL,NULL,0,'background',NULL,NULL,NULL,NULL,NULL,2,'4294967298 main',NULL,NULL,NULL,'portable_json',1798690904082,0,0,NULL,'null',NULL,NULL,0,'backline','1cf16048-9267-4ec7-bef7-66cbe8e242c4');
INSERT INTO "workflow_status" VALUES('0663e5f13e4227-9eab852c','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798689106000,1798689106000,'1',NULL,NULL,NULL,0,'background',NULL,NULL,NULL,NULL,NULL,2,'4294967298 main',NULL,NULL,NULL,'portable_json',1798690904148,0,0,NULL,'null',NULL,NULL,0,'backline','8b8df7f1-4d93-4c73-b4d6-2ab4e73f437a');
INSERT INTO "workflow_status" VALUES('0663e5f1447679-77831bd5','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798689106000,1798689106000,'1',NULL,NULL,NULL,0,'background',NULL,NULL,NULL,NULL,NULL,2,'4294967298 main',NULL,NULL,NULL,'portable_json',1798690904202,0,0,NULL,'null',NULL,NULL,0,'backline','bbd05d42-dce2-439e-a7a7-89fd7700fcf5');
INSERT INTO "workflow_status" VALUES('0663e5f1843212-9ffa3ca2','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798689110000,1798689110000,'1',NULL,NULL,NULL,0,'background',NULL,NULL,NULL,NULL,NULL,2,'4294967298 main',NULL,NULL,NULL,'portable_json',1798690910616,0,0,NULL,'null',NULL,NULL,0,'backline','0993a391-1814-4896-a65b-c3184fab5eed');
INSERT INTO "workflow_status" VALUES('0663e5f1ef80e1-af2ab3b9','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798689117000,1798689117000,'1',NULL,NULL,NULL,0,'background',NULL,NULL,NULL,NULL,NULL,2,'4294967298 main',NULL,NULL,NULL,'portable_json',1798690915664,0,0,NULL,'null',NULL,NULL,0,'backline','8300d98d-b1c4-40d8-bdc9-f3a3c4c5c3b7');
INSERT INTO "workflow_status" VALUES('0663e5f1f661e8-8d6fdbb4','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798689118000,1798689118000,'1',NULL,NULL,NULL,0,'background',NULL,NULL,NULL,NULL,NULL,2,'4294967298 main',NULL,NULL,NULL,'portable_json',1798690916075,0,0,NULL,'null',NULL,NULL,0,'backline','b52e9fba-9a35-4e1a-9f12-fc94575da9d4');
INSERT INTO "workflow_status" VALUES('0663e5f1fbcda1-c11122bf','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798689118000,1798689118000,'1',NULL,NULL,NULL,0,'background',NULL,NULL,NULL,NULL,NULL,2,'4294967298 main',NULL,NULL,NULL,'portable_json',1798690916124,0,0,NULL,'null',NULL,NULL,0,'backline','9c9f4a63-ada6-42b1-833e-709b05fabbb3');
INSERT INTO "workflow_status" VALUES('0663e5f2302159-1b15c1df','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798689122000,1798689122000,'1',NULL,NULL,NULL,0,'commands',NULL,NULL,NULL,NULL,NULL,2,'4294967298 main',NULL,NULL,NULL,'portable_json',1798690921504,0,0,NULL,'null',NULL,NULL,0,'backline','8fb7bfe3-551c-4c2c-818a-6d992d31f5e4');
INSERT INTO "workflow_status" VALUES('0663e5f26d11c7-ef7eb9a0','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798689126000,1798689126000,'1',NULL,NULL,NULL,0,'commands',NULL,NULL,NULL,NULL,NULL,2,'4294967298 main',NULL,NULL,NULL,'portable_json',1798690925235,0,0,NULL,'null',NULL,NULL,0,'backline','d7b37a51-18b8-4837-bf49-9762f787dce0');
INSERT INTO "workflow_status" VALUES('0663e5f2a48360-6d884c73','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798689129000,1798689129000,'1',NULL,NULL,NULL,0,'background',NULL,NULL,NULL,NULL,NULL,2,'4294967298 main',NULL,NULL,NULL,'portable_json',1798690928320,0,0,NULL,'null',NULL,NULL,0,'backline','06274511-7b0b-404d-a5a8-034d681c5548');
INSERT INTO "workflow_status" VALUES('0663e5f2dc0dc4-707060b4','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798689133000,1798689133000,'1',NULL,NULL,NULL,0,'commands',NULL,NULL,NULL,NULL,NULL,2,'4294967298 main',NULL,NULL,NULL,'portable_json',1798690933256,0,0,NULL,'null',NULL,NULL,0,'backline','19cf9954-40bc-4359-af75-b3958e684a06');
INSERT INTO "workflow_status" VALUES('0663e5f31733ba-c0e19fa4','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798689137000,1798689137000,'1',NULL,NULL,NULL,0,'commands',NULL,NULL,NULL,NULL,NULL,2,'4294967298 main',NULL,NULL,NULL,'portable_json',1798689197308,0,0,NULL,'null',NULL,NULL,0,'backline','b9329846-bfea-4bba-96e5-0dbd4cd20247');
INSERT INTO "workflow_status" VALUES('0663e5f33c445c-9a4ba913','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798689139000,1798689139000,'1',NULL,NULL,NULL,0,'commands',NULL,NULL,NULL,NULL,NULL,2,'4294967298 main',NULL,NULL,NULL,'portable_json',1798689439737,0,0,NULL,'null',NULL,NULL,0,'backline','312d416a-991a-4978-81bd-b6822da5c66a');
INSERT INTO "workflow_status" VALUES('0663e5f34ae411-1e166078','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798689140000,1798689140000,'1',NULL,NULL,NULL,0,'background',NULL,NULL,NULL,NULL,NULL,2,'4294967298 main',NULL,NULL,NULL,'portable_json',1798689200696,0,0,NULL,'null',NULL,NULL,0,'backline','c163615d-cec1-447a-9495-b3b63b125e0e');
INSERT INTO "workflow_status" VALUES('0663e5f35d834b-0a46086e','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798689141000,1798689141000,'1',NULL,NULL,NULL,0,'commands',NULL,NULL,NULL,NULL,NULL,2,'4294967298 main',NULL,NULL,NULL,'portable_json',1798689441916,0,0,NULL,'null',NULL,NULL,0,'backline','551c9eee-5ea7-4619-ab8c-97d3b1098ad0');
INSERT INTO "workflow_status" VALUES('0663e5f37b2198-2cfc9439','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798689143000,1798689143000,'1',NULL,NULL,NULL,0,'background',NULL,NULL,NULL,NULL,NULL,2,'4294967298 main',NULL,NULL,NULL,'portable_json',1798689203859,0,0,NULL,'null',NULL,NULL,0,'backline','486bf605-3c4a-4d5f-85b1-03c74ed8e218');
INSERT INTO "workflow_status" VALUES('0663e5f42218e4-f264dcf7','DELAYED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798689154000,1798689154000,'1',NULL,NULL,NULL,0,'background',NULL,NULL,NULL,NULL,NULL,2,'4294967298 main',NULL,NULL,NULL,'portable_json',1798692754799,0,0,NULL,'null',NULL,NULL,0,'backline','1947afac-ab74-4b39-900b-3565ae15ee96');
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
