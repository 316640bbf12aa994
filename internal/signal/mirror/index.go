package mirror

// This file keeps the search index up to date. The index is an FTS5 table with
// a row for each message, which holds the n-grams of all its versions and a tag each
// for its chat, its author and whoever it mentions. It keeps no text, so taking a message
// out means naming every token again. Tokens are stored: changing them needs a migration.

import (
	"hash/fnv"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/search"
)

// searchedParts lists the texts of a message that a search looks at.
func (c Content) searchedParts() []string {
	parts := []string{c.Text}
	for _, file := range c.Files {
		parts = append(parts, file.Name, file.Caption)
	}
	if c.Poll != nil {
		parts = append(parts, c.Poll.Question)
		parts = append(parts, c.Poll.Options...)
	}
	for _, preview := range c.Previews {
		parts = append(parts, preview.URL, preview.Title, preview.Description)
	}
	for _, card := range c.Cards {
		parts = append(parts, card.Name, card.Organization)
		parts = append(parts, card.Phones...)
		parts = append(parts, card.Emails...)
	}
	return parts
}

// folded is the form of the content that queries are matched against.
func (c Content) folded() string { return search.Fold(c.searchedParts()...) }

// tokens returns the content's grams and the tags of whoever it mentions. Some may be there more than once.
func (c Content) tokens() []string { return append(search.Grams(c.folded()), c.mentionTags()...) }

// tokenSet returns the tokens of some content, without repeats.
func tokenSet(c Content) map[string]bool {
	set := map[string]bool{}
	for _, token := range c.tokens() {
		set[token] = true
	}
	return set
}

// chatTag and authorTag let the index filter by chat and author. They are longer than any gram, so no text can pass for one.
func chatTag(chat string) string     { return tag("inchat", chat) }
func authorTag(author string) string { return tag("author", author) }

func (r messageRef) tags() []string { return []string{chatTag(r.chat), authorTag(r.author)} }

func tag(prefix, id string) string {
	hash := fnv.New64a()
	hash.Write([]byte(id))
	return prefix + strconv.FormatUint(hash.Sum64(), 36)
}

// indexEntry is what a batch has yet to add to the index for one message.
type indexEntry struct {
	// folded is the text of a new message, which is cut into grams when the entry is saved.
	folded string
	// tokens are tags, and the grams that edits have added.
	tokens []string
}

// indexOriginal queues a message that is not in the index. folded is that of its original.
func (b *batch) indexOriginal(message messageRef, original Content, folded string) error {
	b.unindexed[message.id] = indexEntry{folded: folded, tokens: append(message.tags(), original.mentionTags()...)}
	return b.recordMentioned(original)
}

// queueTokens has tokens added to a message's row of the index when the batch ends.
func (b *batch) queueTokens(messageID int64, tokens ...string) {
	entry := b.unindexed[messageID]
	entry.tokens = append(entry.tokens, tokens...)
	b.unindexed[messageID] = entry
}

// saveIndex writes the queued entries. They go in the order of their ids, with
// no other statement between them, or FTS5 would write a segment for each.
func (b *batch) saveIndex() error {
	entries := b.unindexed
	if len(entries) == 0 {
		return nil
	}
	b.unindexed = map[int64]indexEntry{}
	ids := slices.Sorted(maps.Keys(entries))

	// Another core cuts the texts while this one indexes them.
	rows := make(chan string, len(ids))
	go func() {
		for _, id := range ids {
			entry := entries[id]
			rows <- strings.Join(append(search.Grams(entry.folded), entry.tokens...), " ")
		}
	}()
	for _, id := range ids {
		if err := b.exec(`INSERT INTO search (rowid, grams) VALUES (?, ?)`, id, <-rows); err != nil {
			return err
		}
	}
	return nil
}

// indexEdits adds the grams of edits that the message does not have yet. A gram
// that was indexed twice would still be there after the message is deleted.
// The grams of earlier versions stay, since taking a token out of the index is slow.
func (b *batch) indexEdits(message messageRef, original Content, edits []version) error {
	seen := tokenSet(original)
	var grams []string
	for _, edit := range edits {
		if err := b.recordMentioned(edit.Content); err != nil {
			return err
		}
		for _, gram := range edit.tokens() {
			if !seen[gram] {
				seen[gram] = true
				grams = append(grams, gram)
			}
		}
	}
	// The table edit_grams leaves out those that earlier edits have added.
	added, err := all(b.ctx, b.tx, column[string],
		`INSERT OR IGNORE INTO edit_grams SELECT $1, value FROM json_each($2) RETURNING gram`, message.id, jsonList(grams))
	if err != nil {
		return err
	}
	if len(added) > 0 {
		b.queueTokens(message.id, added...)
	}
	return nil
}

// unindex takes a message out of the index.
func (b *batch) unindex(message messageRef) error {
	if message.scrubbed == scrubbedText {
		return nil // It was taken out with its text.
	}
	// What is still queued for the message has to be in the index, to be deleted with the rest.
	if err := b.saveIndex(); err != nil {
		return err
	}
	versions, err := b.versionsOf(message)
	if err != nil {
		return err
	}
	tokens, err := all(b.ctx, b.tx, column[string], `DELETE FROM edit_grams WHERE message = $1 RETURNING gram`, message.id)
	if err != nil {
		return err
	}
	tokens = append(tokens, message.tags()...)
	tokens = slices.AppendSeq(tokens, maps.Keys(tokenSet(versions[0].Content)))
	// FTS5 counts the tokens that it is given, and fails if more leave than have come.
	slices.Sort(tokens)
	tokens = slices.Compact(tokens)
	if err := b.exec(`INSERT INTO search (search, rowid, grams) VALUES ('delete', $1, $2)`, message.id, strings.Join(tokens, " ")); err != nil {
		return err
	}
	return b.forgetMentioned(versions)
}

// indexAnew puts a message back after [batch.unindex], with all its versions as they are stored now.
func (b *batch) indexAnew(message messageRef) error {
	versions, err := b.versionsOf(message)
	if err != nil {
		return err
	}
	original, edits := versions[0].Content, versions[1:]
	if err := b.indexOriginal(message, original, original.folded()); err != nil {
		return err
	}
	if err := b.indexEdits(message, original, edits); err != nil {
		return err
	}
	return b.saveFolded(message, versions)
}

// saveFolded stores the text that searches match, which is that of the last of a message's versions.
func (b *batch) saveFolded(message messageRef, versions []version) error {
	current := versions[0].Content
	if len(versions) > 1 {
		current = afterEdit(current, versions[len(versions)-1].Content)
	}
	return b.exec(`UPDATE messages SET folded = $2 WHERE id = $1`, message.id, current.folded())
}
