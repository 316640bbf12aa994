-- +goose Up

-- Whom the indexed messages mention, by the id or alias that they give. The index has a tag for each.
CREATE TABLE mentioned (id TEXT PRIMARY KEY) WITHOUT ROWID;

-- The messages whose mentions, previews and contact cards the index lacks. SQL cannot cut grams, so opening the mirror empties this.
CREATE TABLE partly_indexed (message INTEGER PRIMARY KEY);
INSERT INTO partly_indexed
SELECT id FROM messages WHERE instr(content, '"mentions":') OR instr(content, '"previews":') OR instr(content, '"cards":')
UNION
SELECT message FROM edits WHERE message <> 0 AND (instr(content, '"mentions":') OR instr(content, '"previews":') OR instr(content, '"cards":'));
