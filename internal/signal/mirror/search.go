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
//
// The calls of instr are [search.Query.Matches] in SQL. The longest term is
// tested apart, because that spares most rows the cost of json_each.
const (
	searchConditions = ` instr(m.folded, $4) AND $5 IN ('', m.chat) AND $6 IN ('', m.author) AND (m.gone_at IS NULL OR m.gone_at > $7)
		AND NOT EXISTS (SELECT 1 FROM json_each($8) WHERE NOT instr(m.folded, value))`
	searchByIndex = `SELECT ` + rowColumns + `FROM search CROSS JOIN messages m ON m.id = search.rowid
		WHERE search MATCH $3 AND search.rowid >= $1 AND search.rowid < $2 AND` + searchConditions + ` ORDER BY search.rowid DESC`
	searchByScan = `SELECT ` + rowColumns + `FROM messages m
		WHERE m.id >= $1 AND m.id < $2 AND $3 = '' AND` + searchConditions + ` ORDER BY m.id DESC`
)

// matchingRows reads matches from the newest on, until it has more than a page of them.
func (r Reader) matchingRows(ctx context.Context, q SearchQuery, query search.Query, now int64) ([]messageRow, error) {
	expression := r.indexExpression(q, query)
	statement := searchByIndex
	if expression == "" {
		statement = searchByScan
	}
	end := q.end()
	fromID := firstRowID(min(max(q.After, 0), maxTime) + 1)
	belowID := firstRowID(max(end.Sent, 0) + 1)
	terms := query.Terms()

	var rows []messageRow
	collect := func(row messageRow) (wantMore bool) {
		if !r.filter.Hides(row.Chat) && row.Position().compare(end) < 0 {
			rows = append(rows, row)
		}
		if len(rows) <= q.Limit {
			return true
		}
		// Row ids do not order the messages of one millisecond, so all of the page's last millisecond is read.
		return rows[len(rows)-1].ID.Sent == rows[q.Limit-1].ID.Sent
	}
	err := each(sqlite.MayBeSlow(ctx), r.mirror.db, (*messageRow).fields, collect, statement,
		fromID, belowID, expression, terms[0], q.Chat, q.From, r.mirror.textGoneBy(now), jsonList(terms[1:]))
	return rows, err
}

// maxQueryGrams narrow a search enough. More would only cost look-ups.
const maxQueryGrams = 16

// indexExpression returns an FTS5 expression that finds every candidate, or "" if the index cannot help.
func (r Reader) indexExpression(q SearchQuery, query search.Query) string {
	var required []string
	for _, gram := range query.Grams() {
		quoted := `"` + gram + `"`
		if len(required) < maxQueryGrams && !slices.Contains(required, quoted) {
			required = append(required, quoted)
		}
	}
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
