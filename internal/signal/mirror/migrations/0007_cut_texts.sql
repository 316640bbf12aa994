-- +goose Up

-- Few messages have a long text, and these find them without a scan.
CREATE INDEX messages_with_long_text ON messages (id) WHERE instr(content, 'text/x-signal-plain');
CREATE INDEX edits_with_long_text ON edits (ts) WHERE instr(content, 'text/x-signal-plain');

-- The originals and edits that may have a long text. Content.IsTextCut says which of them are cut.
CREATE VIEW long_text_versions AS
SELECT id AS message, chat, author, ts, content FROM messages INDEXED BY messages_with_long_text WHERE instr(content, 'text/x-signal-plain')
UNION ALL
SELECT message, chat, author, ts, content FROM edits INDEXED BY edits_with_long_text WHERE instr(content, 'text/x-signal-plain');

-- This serves only to mark the replies that are stored already, and is dropped after that.
CREATE VIEW cut_versions AS
SELECT * FROM long_text_versions v WHERE EXISTS (
    SELECT 1 FROM json_each(v.content, '$.files') f WHERE f.value ->> 'type' = 'text/x-signal-plain'
    AND length(CAST(coalesce(v.content ->> 'text', '') AS BLOB)) < iif(f.value ->> 'size' > 0, f.value ->> 'size', 2049)
);

-- The body lacks its end, or all of itself.
ALTER TABLE ask_replies ADD COLUMN cut INTEGER NOT NULL DEFAULT 0;
UPDATE ask_replies SET cut = 1 WHERE (chat, ts) IN (SELECT chat, ts FROM cut_versions WHERE author = chat);
UPDATE ask_words SET words = json_set(words, '$.text_cut', json('true')) WHERE (chat, ts) IN (SELECT chat, ts FROM cut_versions WHERE author = chat);
DROP VIEW cut_versions;

-- What the reply came with that is neither text nor a file, such as a contact card, as JSON.
ALTER TABLE ask_replies ADD COLUMN extra TEXT NOT NULL DEFAULT '{}';
