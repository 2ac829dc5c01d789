-- A database as schema 0001 wrote it. Never edit this; add a file for each new schema.
BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE button_payloads (
	token TEXT NOT NULL,
	user_id BIGINT NOT NULL,
	at BIGINT NOT NULL,
	payload TEXT NOT NULL,
	PRIMARY KEY (token)
);
INSERT INTO "button_payloads" VALUES('long',30,1000,'4d6kh3');
CREATE TABLE macros (
	owner_id BIGINT NOT NULL,
	is_server BOOLEAN NOT NULL,
	name TEXT NOT NULL,
	roll TEXT NOT NULL,
	PRIMARY KEY (owner_id, is_server, name)
);
INSERT INTO "macros" VALUES(30,0,'sword','1d8+3');
INSERT INTO "macros" VALUES(10,1,'fireball','8d6');
CREATE TABLE rolls (
	id INTEGER NOT NULL,
	place_id BIGINT NOT NULL,
	channel_id BIGINT NOT NULL,
	user_id BIGINT NOT NULL,
	at BIGINT NOT NULL,
	typed TEXT NOT NULL,
	entries TEXT NOT NULL,
	faces TEXT NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "rolls" VALUES(1,10,20,30,1000,'4d6kh3 # épée','[["4d6kh3","épée",13,null,"4d6kh3 (3, 6, ~1~, 4)"]]','6:1,3,4,6');
CREATE TABLE secret_rolls (
	token TEXT NOT NULL,
	place_id BIGINT NOT NULL,
	channel_id BIGINT NOT NULL,
	user_id BIGINT NOT NULL,
	viewer_id BIGINT NOT NULL,
	at BIGINT NOT NULL,
	typed TEXT NOT NULL,
	entries TEXT NOT NULL,
	content TEXT NOT NULL,
	revealed BOOLEAN NOT NULL,
	PRIMARY KEY (token)
);
INSERT INTO "secret_rolls" VALUES('secret',10,20,30,40,1000,'4d6kh3 # épée','[["4d6kh3","épée",13,null,"4d6kh3 (3, 6, ~1~, 4)"]]','**13**',0);
CREATE TABLE stat_arrays (
	user_id BIGINT NOT NULL,
	place_id BIGINT NOT NULL,
	at BIGINT NOT NULL,
	attempt INTEGER NOT NULL,
	method TEXT NOT NULL,
	scores TEXT NOT NULL,
	PRIMARY KEY (user_id, place_id, attempt)
);
INSERT INTO "stat_arrays" VALUES(30,10,1000,1,'3d6','[3, 4, 5, 6, 7, 8]');
CREATE INDEX rolls_by_user ON rolls (user_id, place_id, at, id);
CREATE INDEX rolls_by_channel ON rolls (channel_id, place_id, at, id);
CREATE INDEX secret_rolls_by_viewer ON secret_rolls (viewer_id);
CREATE INDEX secret_rolls_by_user ON secret_rolls (user_id);
CREATE INDEX button_payloads_by_user ON button_payloads (user_id);
CREATE INDEX rolls_by_age ON rolls (at);
CREATE INDEX secret_rolls_by_age ON secret_rolls (at);
CREATE INDEX button_payloads_by_age ON button_payloads (at);
COMMIT;
