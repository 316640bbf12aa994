-- A made-up history in the documented format of signal-tools. …0100 is the account, and …0101 is Alice.
PRAGMA journal_mode = WAL;
PRAGMA user_version = 2;
CREATE TABLE chats (id TEXT PRIMARY KEY, kind, name, number, members, member, expires_in, last_ts, updated);
CREATE TABLE messages (chat, author TEXT, ts INTEGER, from_me, author_name, kind, body, attachments, quote, sticker, other,
  expires_in, expire_start, read_at, view_once, edited, received, mentions, PRIMARY KEY (author, ts));
CREATE INDEX by_time ON messages (ts, author);
CREATE TABLE edits (author TEXT, ts INTEGER, rev_ts INTEGER, body, attachments, mentions, PRIMARY KEY (author, ts, rev_ts));
CREATE TABLE reactions (author TEXT, ts INTEGER, reactor TEXT, emoji, at, PRIMARY KEY (author, ts, reactor));
CREATE TABLE deleted (author TEXT, ts INTEGER, at, PRIMARY KEY (author, ts));
CREATE TABLE contacts (uuid TEXT PRIMARY KEY, number, name, profile_name, username, blocked, updated);
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT);

INSERT INTO meta VALUES ('account_uuid', '00000000-0000-4000-8000-000000000100');
INSERT INTO contacts (uuid, number, name) VALUES ('00000000-0000-4000-8000-000000000101', '+15555550101', 'Alice Marsh');
INSERT INTO chats (id, kind, name, members, member) VALUES
  ('00000000-0000-4000-8000-000000000101', 'person', NULL, NULL, NULL),
  ('group:Ab+/Ab+/Ab+/Ab+/Ab+/Ab+/Ab+/Ab+/Ab+/Ab+/Ab0=', 'group', 'Trail Crew', '["00000000-0000-4000-8000-000000000101"]', 0);

INSERT INTO messages (chat, author, ts, kind, body, edited, read_at) VALUES
  ('00000000-0000-4000-8000-000000000101', '00000000-0000-4000-8000-000000000101', 1784016000010, 'message', '4 sandwiches', 1784016000012, 1784016000015),
  ('00000000-0000-4000-8000-000000000101', '00000000-0000-4000-8000-000000000101', 1784016000070, 'message', 'edit of a lost one', 1784016000071, NULL);
INSERT INTO edits (author, ts, rev_ts, body) VALUES
  ('00000000-0000-4000-8000-000000000101', 1784016000010, 1784016000010, '2 sandwiches'),
  ('00000000-0000-4000-8000-000000000101', 1784016000010, 1784016000011, '3 sandwiches');
INSERT INTO reactions VALUES ('00000000-0000-4000-8000-000000000101', 1784016000010, '00000000-0000-4000-8000-000000000100', '😋', 1784016000016);
INSERT INTO messages (chat, author, ts, from_me, kind, body, quote) VALUES
  ('00000000-0000-4000-8000-000000000101', '00000000-0000-4000-8000-000000000100', 1784016000020, 1, 'message', 'Thanks',
   '{"id":1784016000010,"author":"00000000-0000-4000-8000-000000000101","text":"4 sandwiches"}');
INSERT INTO messages (chat, author, ts, kind, body, mentions, attachments) VALUES
  ('group:Ab+/Ab+/Ab+/Ab+/Ab+/Ab+/Ab+/Ab+/Ab+/Ab+/Ab0=', '00000000-0000-4000-8000-000000000101', 1784016000030, 'message', '🎉 ' || char(65532) || ' has the 预算',
   '[{"start":3,"uuid":"00000000-0000-4000-8000-000000000100"}]', '[{"id":"f1.m4a","type":"audio/mp4","name":"plan.m4a","size":9,"voice":true}]');
INSERT INTO messages (chat, author, ts, kind, body, expires_in, expire_start) VALUES
  ('00000000-0000-4000-8000-000000000101', '00000000-0000-4000-8000-000000000101', 1784016000040, 'timer', NULL, 60, NULL),
  ('00000000-0000-4000-8000-000000000101', '00000000-0000-4000-8000-000000000101', 1784016000050, 'message', 'under the blue pot', 60, 1784016000055);
INSERT INTO messages (chat, author, ts, kind, view_once, attachments, sticker, other) VALUES
  ('00000000-0000-4000-8000-000000000101', '00000000-0000-4000-8000-000000000101', 1784016000060, 'message', 1, '[{"id":"f2.jpg"}]', 0, NULL),
  ('00000000-0000-4000-8000-000000000101', '00000000-0000-4000-8000-000000000101', 1784016000080, 'message', 0, 'damaged', 1, NULL),
  ('00000000-0000-4000-8000-000000000101', '00000000-0000-4000-8000-000000000101', 1784016000081, 'message', 0, NULL, 0, 'pollCreate');
INSERT INTO deleted VALUES ('00000000-0000-4000-8000-000000000101', 1784016000090, 1784016000091);
