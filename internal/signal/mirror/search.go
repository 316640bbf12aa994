package mirror

import (
	"context"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
	"github.com/wigwag-mcp/wigwag/internal/search"
)

// SearchQuery selects messages by what they say.
type SearchQuery struct {
	// Text is a query in the language of package search.
	Text string
	// Chat and From, a [Person.ID], are optional.
	Chat, From string
	// ConcealsPhone, unless nil, says which numbers of contact cards the caller does not show. A search must not give those away.
	ConcealsPhone func(number string) bool
	Span
}

// Search returns a page of matching messages, newest first, and whether there are more.
func (r Reader) Search(ctx context.Context, q SearchQuery) (messages []Message, more bool, err error) {
	query, err := search.Parse(q.Text)
	if err != nil {
		return nil, false, err
	}
	if q.Chat != "" {
		if _, err := r.Chat(ctx, q.Chat); err != nil {
			return nil, false, err
		}
	}
	now := r.mirror.now()
	q.Limit = max(q.Limit, 1)
	rows, err := r.matchingRows(ctx, q, query, now)
	if err != nil {
		return nil, false, err
	}
	slices.SortFunc(rows, func(a, b messageRow) int { return b.Position().compare(a.Position()) })
	rows, more = page(rows, q.Limit)
	messages, err = r.assemble(ctx, rows, now)
	return messages, more, err
}

// The two statements of a search take the same arguments:
//
//	$1, $2  the range of row ids
//	$3      the expression for the index, or '' in a scan
//	$4, $8  the longest term, and a JSON list of the others
//	$5, $6  the chat and the author, or '' for any
//	$7      the time up to which text is gone
//	$9      whether a term may overlap a mention, which makes a candidate of any text with its placeholder
//
// The calls of instr are [search.Query.Matches] in SQL. The longest term is
// tested apart, because that spares most rows the cost of json_each. The index is given
// no bare parameter, for each value of which SQLite would plan the statement anew.
const (
	searchConditions = ` (instr(m.folded, $4) AND NOT EXISTS (SELECT 1 FROM json_each($8) WHERE NOT instr(m.folded, value))
			OR $9 AND instr(m.folded, '` + string(mentionPlaceholder) + `'))
		AND $5 IN ('', m.chat) AND $6 IN ('', m.author) AND (m.gone_at IS NULL OR m.gone_at > $7)`
	selectCandidates = `SELECT ` + rowColumns + `, iif(m.edited, (SELECT content FROM edits WHERE ts = m.edited AND message = m.id), '') `
	searchByIndex    = selectCandidates + `FROM search CROSS JOIN messages m ON m.id = search.rowid
		WHERE search MATCH $3 || '' AND search.rowid >= $1 + 0 AND search.rowid < $2 + 0 AND` + searchConditions + ` ORDER BY search.rowid DESC`
	searchByScan = selectCandidates + `FROM messages m
		WHERE m.id >= $1 AND m.id < $2 AND $3 = '' AND` + searchConditions + ` ORDER BY m.id DESC`
)

// candidate is a row that the statement of a search has found.
type candidate struct {
	messageRow
	latestEdit storedContent
}

func (c *candidate) fields() []any { return append(c.messageRow.fields(), &c.latestEdit) }

func (c *candidate) current() Content {
	if !c.hasEdits {
		return c.original.Content
	}
	return afterEdit(c.original.Content, c.latestEdit.Content)
}

// matchingRows reads matches from the newest on, until it has more than a page of them.
func (r Reader) matchingRows(ctx context.Context, q SearchQuery, query search.Query, now int64) ([]messageRow, error) {
	people, err := r.mentionedPeople(ctx)
	if err != nil {
		return nil, err
	}
	terms := query.Terms()
	required, mayOverlapMention := requiredByTerms(terms, people)
	expression := r.indexExpression(q, required)
	statement := searchByIndex
	if expression == "" {
		statement = searchByScan
	}
	end := q.end()
	fromID := firstRowID(min(max(q.After, 0), maxTime) + 1)
	belowID := firstRowID(max(end.Sent, 0) + 1)

	var rows []messageRow
	collect := func(found candidate) (wantMore bool) {
		isInReach := !r.filter.Hides(found.Chat) && found.Position().compare(end) < 0
		if isInReach && q.matchesAsShown(query, found.current(), people.directory) {
			rows = append(rows, found.messageRow)
		}
		if len(rows) <= q.Limit {
			return true
		}
		// Row ids do not order the messages of one millisecond, so all of the page's last millisecond is read.
		return rows[len(rows)-1].ID.Sent == rows[q.Limit-1].ID.Sent
	}
	err = each(sqlite.MayBeSlow(ctx), r.mirror.db, (*candidate).fields, collect, statement,
		fromID, belowID, expression, terms[0], q.Chat, q.From, r.mirror.textGoneBy(now), jsonList(terms[1:]), mayOverlapMention)
	return rows, err
}

// matchesAsShown has the last word on a candidate that is shown otherwise than it is stored.
func (q SearchQuery) matchesAsShown(query search.Query, c Content, people directory) bool {
	if len(c.Cards) == 0 && !c.hasPlaceholder() {
		return true // The statement has matched it.
	}
	c.Text = people.show(c)
	if q.ConcealsPhone != nil {
		c.Cards = slices.Clone(c.Cards) // The row's own must stay as they are.
		for i, card := range c.Cards {
			c.Cards[i].Phones = slices.DeleteFunc(slices.Clone(card.Phones), q.ConcealsPhone)
		}
	}
	return query.Matches(c.folded())
}

// maxQueryGrams narrow a search enough. More would only cost look-ups.
const maxQueryGrams = 16

// maxMentionTerms is the same for the terms that may overlap a mention.
const maxMentionTerms = 4

// requiredByTerms returns FTS5 expressions that each hold for every match.
func requiredByTerms(terms []string, people mentionedPeople) (required []string, mayOverlapMention bool) {
	var plainTerms []string
	for _, term := range terms {
		ways := people.waysToMatch(term)
		if len(ways) == 0 {
			plainTerms = append(plainTerms, term)
			continue
		}
		mayOverlapMention = true
		if asText := allOf(search.GramsOfTerms(term)); asText != "" && len(required) < maxMentionTerms {
			required = append(required, "("+asText+" OR "+strings.Join(ways, " OR ")+")")
		}
	}
	if plain := allOf(search.GramsOfTerms(plainTerms...)); plain != "" {
		required = append(required, plain)
	}
	return required, mayOverlapMention
}

// allOf is the FTS5 expression for the messages that have the first few of these grams. It is "" if there are none.
func allOf(grams []string) string {
	var quoted []string
	for _, gram := range grams {
		next := `"` + gram + `"`
		if len(quoted) < maxQueryGrams && !slices.Contains(quoted, next) {
			quoted = append(quoted, next)
		}
	}
	if len(quoted) == 0 {
		return ""
	}
	return "(" + strings.Join(quoted, " AND ") + ")"
}

// indexExpression adds the chats and the author to what the terms require. It is "" if the index cannot help.
func (r Reader) indexExpression(q SearchQuery, required []string) string {
	if q.From != "" {
		required = append(required, authorTag(q.From))
	}
	if q.Chat != "" {
		// The caller has checked that the filter lets this chat through.
		return strings.Join(append(required, chatTag(q.Chat)), " AND ")
	}
	if len(r.filter.Only) > 0 {
		required = append(required, inAnyChat(r.filter.Only))
	}
	expression := strings.Join(required, " AND ")
	if expression == "" || len(r.filter.Exclude) == 0 {
		return expression
	}
	return "(" + expression + ") NOT " + inAnyChat(r.filter.Exclude)
}

// inAnyChat is the FTS5 expression for the messages of these chats.
func inAnyChat(chats []string) string {
	tags := make([]string, len(chats))
	for i, chat := range chats {
		tags[i] = chatTag(chat)
	}
	return "(" + strings.Join(tags, " OR ") + ")"
}
