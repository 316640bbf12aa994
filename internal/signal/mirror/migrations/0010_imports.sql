-- +goose Up

-- The name that a chat export has for a person. Any name that came live is newer, and outranks it.
ALTER TABLE people ADD COLUMN export_name TEXT NOT NULL DEFAULT '';

DROP VIEW known_people;
CREATE VIEW known_people AS
SELECT *, coalesce(nullif(name, ''), nullif(profile_name, ''),
    CASE WHEN export_name <> '' THEN coalesce(nullif(sender_name, ''), export_name) END,
    nullif(username, ''), nullif(number, ''), sender_name) AS best_name
FROM (SELECT *, coalesce((SELECT alias FROM aliases WHERE person = people.id AND alias LIKE '+%' ORDER BY at DESC LIMIT 1), '') AS number FROM people);

-- The message came from a chat export.
ALTER TABLE messages ADD COLUMN imported INTEGER NOT NULL DEFAULT 0;

-- The newest message sets its chat's timer. An imported one does not, since an export leaves out those that disappear.
DROP TRIGGER message_added;
-- +goose StatementBegin
CREATE TRIGGER message_added AFTER INSERT ON messages BEGIN
    INSERT INTO chats (id, timer, last_ts, unread) VALUES (new.chat, iif(new.imported, 0, new.timer), new.ts, new.unread)
    ON CONFLICT DO UPDATE SET unread = unread + new.unread, last_ts = max(last_ts, new.ts),
        timer = CASE WHEN new.imported THEN timer WHEN new.ts > last_ts THEN new.timer WHEN new.ts = last_ts THEN max(timer, new.timer) ELSE timer END;
END;
-- +goose StatementEnd
