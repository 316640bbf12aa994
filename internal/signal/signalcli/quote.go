package signalcli

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// addQuote adds the parameters of a quote to those of a send.
func (p Params) addQuote(whole Quote) {
	quote := whole.cut()
	p["quoteTimestamp"] = quote.ID
	p["quoteMessage"] = quote.Text
	p["quoteAuthor"] = cmp.Or(quote.AuthorUUID, quote.AuthorNumber, quote.Author)
	p["quoteMention"] = mentionArgs(quote.Mentions)
	p["quoteTextStyle"] = styleArgs(quote.TextStyles)
	p["quoteAttachment"] = quotedFileArgs(quote.Attachments)
}

// cut shortens a quote to what fits in a message. signal-cli uploads a long
// text, but sends a quote as it is, and Signal's apps refuse a message that is too large.
func (q Quote) cut() Quote {
	if len(q.Text) <= maxTextWithoutUpload {
		return q
	}
	q.Text = text.CutBytes(q.Text, maxTextWithoutUpload)
	end := len(utf16.Encode([]rune(q.Text))) // Ranges count UTF-16 units.
	q.Mentions = slices.DeleteFunc(slices.Clone(q.Mentions), func(m Mention) bool { return m.Start+m.Length > end })
	q.TextStyles = slices.DeleteFunc(slices.Clone(q.TextStyles), func(s TextStyle) bool { return s.Start+s.Length > end })
	return q
}

// quotedFileArgs writes "type[:name]". signal-cli reads what follows a further colon as
// the path of a preview to upload, so a sender's own colons must never reach it.
func quotedFileArgs(files []QuotedAttachment) (args []string) {
	withoutColons := strings.NewReplacer(":", "_").Replace
	for _, f := range files {
		arg := withoutColons(cmp.Or(f.ContentType, "application/octet-stream"))
		if f.Filename != "" {
			arg += ":" + withoutColons(f.Filename)
		}
		args = append(args, arg)
	}
	return args
}
