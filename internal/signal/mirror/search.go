package mirror

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/db/sqlite"
	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	maxQueryLength = 1000
	// maxQueryGrams narrow a search enough; more would only cost look-ups.
	maxQueryGrams = 16
)

// termsOf splits a query into folded words and phrases, longest first.
// A quotation mark without a partner is text.
func termsOf(query string) ([]string, error) {
	if utf8.RuneCountInString(query) > maxQueryLength {
		return nil, fault.Invalid("The query is over %d characters. Search for a few of its words.", maxQueryLength)
	}
	var terms []string
	for rest := oneLine(text.FoldSearch(query)); rest != ""; {
		var words, phrase string
		words, phrase, rest = cutPhrase(rest)
		if terms = append(terms, strings.Fields(words)...); oneLine(phrase) != "" {
			terms = append(terms, oneLine(phrase))
		}
	}
	if len(terms) == 0 {
		return nil, fault.Invalid("The query is blank. Give a word or a \"phrase\" to search for.")
	}
	slices.SortStableFunc(terms, func(a, b string) int { return len(b) - len(a) })
	return terms, nil
}

// cutPhrase cuts text around its first quoted stretch.
func cutPhrase(text string) (before, phrase, after string) {
	cut := func(text string) (before, after string, found bool) {
		at := strings.IndexAny(text, `"“”„`)
		if at < 0 {
			return text, "", false
		}
		_, size := utf8.DecodeRuneInString(text[at:])
		return text[:at], text[at+size:], true
	}
	before, rest, _ := cut(text)
	if phrase, after, closed := cut(rest); closed {
		return before, phrase, after
	}
	return text, "", ""
}

// matchOf returns the index query that finds every candidate, or "" if the index cannot help.
func (r Reader) matchOf(q SearchQuery, terms []string) string {
	var needed []string
	for _, gram := range coveringGrams(strings.Join(terms, "\n")) {
		if quoted := `"` + gram + `"`; len(needed) < maxQueryGrams && !slices.Contains(needed, quoted) {
			needed = append(needed, quoted)
		}
	}
	if q.From != "" {
		needed = append(needed, authorTag(q.From))
	}
	if q.Chat != "" {
		return strings.Join(append(needed, chatTag(q.Chat)), " AND ")
	}
	if len(r.filter.Only) > 0 {
		needed = append(needed, anyChat(r.filter.Only))
	}
	if len(needed) > 0 && len(r.filter.Exclude) > 0 {
		return "(" + strings.Join(needed, " AND ") + ") NOT " + anyChat(r.filter.Exclude)
	}
	return strings.Join(needed, " AND ")
}

func anyChat(chats []string) string {
	tags := make([]string, len(chats))
	for i, chat := range chats {
		tags[i] = chatTag(chat)
	}
	return "(" + strings.Join(tags, " OR ") + ")"
}

// The longest term is tested apart, because that spares most rows the cost of json_each.
const (
	searchRules = ` instr(m.folded, $4) AND $5 IN ('', m.chat) AND $6 IN ('', m.author) AND (m.gone_at IS NULL OR m.gone_at > $7)
		AND NOT EXISTS (SELECT 1 FROM json_each($8) WHERE NOT instr(m.folded, value))`
	searchIndexed = `SELECT ` + rowColumns + `FROM search CROSS JOIN messages m ON m.id = search.rowid
		WHERE search MATCH $3 AND search.rowid >= $1 AND search.rowid < $2 AND` + searchRules + ` ORDER BY search.rowid DESC`
	searchScan = `SELECT ` + rowColumns + `FROM messages m WHERE m.id >= $1 AND m.id < $2 AND $3 = '' AND` + searchRules + ` ORDER BY m.id DESC`
)

// Search returns matching messages, newest first.
func (r Reader) Search(ctx context.Context, q SearchQuery) (messages []Message, more bool, err error) {
	terms, err := termsOf(q.Text)
	if err != nil {
		return nil, false, err
	}
	if q.Chat != "" {
		if _, err := r.Chat(ctx, q.Chat); err != nil {
			return nil, false, err
		}
	}
	match, query := r.matchOf(q, terms), searchIndexed
	if match == "" {
		query = searchScan
	}
	now, end, limit := r.m.now(), q.end(), max(q.Limit, 1)
	var rows []row
	err = each(sqlite.MayBeSlow(ctx), r.m.db, (*row).fields, func(w row) bool {
		if !r.filter.Hides(w.Chat) && w.Position().compare(end) < 0 {
			rows = append(rows, w)
		}
		// Row ids do not order the messages of one millisecond, so the page's last is read whole.
		return len(rows) <= limit || rows[len(rows)-1].ID.Sent == rows[limit-1].ID.Sent
	}, query, (min(max(q.After, 0), maxTime)+1)<<slotBits, (max(end.Sent, 0)+1)<<slotBits, match,
		terms[0], q.Chat, q.From, r.m.textGoneBy(now), jsonList(terms[1:]))
	if err != nil {
		return nil, false, err
	}
	slices.SortFunc(rows, func(a, b row) int { return b.Position().compare(a.Position()) })
	rows, more = page(rows, limit)
	messages, err = r.assemble(ctx, rows, now)
	return messages, more, err
}
