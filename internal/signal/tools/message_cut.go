package tools

import (
	"sort"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/page"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// minTextLength is how many characters each text keeps before a message's lists are dropped.
const minTextLength = 200

const cutNote = "This message is too long to show here. To read all of it, call signal_chat_read with method message, its chat and its id."

// cutTo returns m within room bytes of JSON. It shortens the texts, and drops
// lists, the least useful first, only if that is not enough.
func (m message) cutTo(room int) message {
	m.CutNote = strings.TrimSpace(cutNote + " " + m.CutNote)
	for _, list := range []struct {
		name    string
		present bool
		drop    func()
	}{
		{"earlier_versions", len(m.EarlierVersions) > 0, func() { m.EarlierVersions = nil }},
		{"reactions", len(m.Reactions) > 0, func() { m.Reactions = nil }},
		{"files", len(m.Files) > 0, func() { m.FilesOmitted, m.Files = len(m.Files), nil }},
		{"previews", len(m.Previews) > 0, func() { m.Previews = nil }},
		{"contact_cards", len(m.ContactCards) > 0, func() { m.ContactCards = nil }},
		{"poll", m.Poll != nil, func() { m.Poll = nil }},
	} {
		if list.present && page.Size(m.withTextsCut(minTextLength)) > room {
			list.drop()
			m.Omitted = append(m.Omitted, list.name)
		}
	}
	longestThatFits := sort.Search(room, func(limit int) bool { return page.Size(m.withTextsCut(limit+1)) > room })
	return m.withTextsCut(longestThatFits)
}

// withTextsCut returns a copy of m in which no text has more than limit characters.
func (m message) withTextsCut(limit int) message {
	anyCut := false
	short := func(whole string) string {
		kept := text.Cut(whole, limit)
		anyCut = anyCut || kept != whole
		return kept
	}
	m.Text = short(m.Text)
	if m.ReplyTo != nil && m.ReplyTo.Text != nil {
		m.ReplyTo = &quote{m.ReplyTo.ID, new(short(*m.ReplyTo.Text))}
	}
	m.EarlierVersions = each(m.EarlierVersions, func(v version) version { return version{v.Time, short(v.Text), v.TextCut} })
	m.Previews = each(m.Previews, func(p preview) preview { return preview{short(p.URL), short(p.Title), short(p.Description)} })
	m.Files = each(m.Files, func(f file) file { return file{short(f.Name), short(f.Type), f.Size, short(f.Caption), f.VoiceNote} })
	m.TextCut = m.TextCut || anyCut
	return m
}
