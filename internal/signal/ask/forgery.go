package ask

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// Letters of other scripts, and the Latin ones that they pass for.
var (
	lookalikes = []rune("АВСЕНІЈКМОРЅТХԚԜΑΒΕΖΗΙΚΜΝΟΡΤΧаеіорсѕԝοɡ")
	passFor    = []rune("ABCEHIJKMOPSTXQWABEZHIKMNOPTXaeiopcswog")
)

// skeleton is what text looks like at a glance.
func skeleton(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r', r == '\v', r == '\f', r == '\u0085', unicode.In(r, unicode.Zl, unicode.Zp):
			return '\n'
		case r < unicode.MaxASCII:
			return r
		case unicode.In(r, unicode.Cf, unicode.Mn, unicode.Other_Default_Ignorable_Code_Point):
			return -1
		}
		if at := slices.Index(lookalikes, r); at >= 0 {
			return passFor[at]
		}
		return r
	}, norm.NFKD.String(text))
}

// imitation finds a line that starts as a header or as one of our own lines does, even behind a tag or a number.
var imitation = text.LazyRegexp(`(?m)^(?:[^\pL\n]|\[[^\]\n]*\])*(?:(?:PERM[Il1]SS[Il1][O0]N|QUEST[Il1][O0]N)\s*\[|` +
	`(?i:(?:permission|question)\s*\[[^\]\n]*\]\W*` + codePattern + `|wigwag\s*[▸▶►▹‣›»]|to approve,? tap\s*👍))`)

var (
	errImitation = fault.Invalid("Nothing was sent, because a line starts as wigwag's own requests do, and the owner could mistake it for one. " +
		"Reword that line. To ask for permission, use signal_send_permission_request.")
	errVerdict = fault.Invalid("Nothing was sent, because the text could pass for the owner's word to wigwag: " +
		"it holds an open request's code, or is /away or /back. Leave that out.")
)

// CheckText refuses an agent's text, caption or file name that could pass for wigwag's or for
// the owner's verdict. Every write to a direct chat needs it, since another label may ask there.
func (d *Desk) CheckText(ctx context.Context, chat string, texts ...string) error {
	if strings.HasPrefix(chat, mirror.GroupPrefix) {
		return nil
	}
	var codes []string
	for _, text := range texts {
		looks := skeleton(text)
		if imitation().MatchString(looks) {
			return errImitation
		}
		if _, ok := request.ParsePresence(text); ok {
			return errVerdict
		}
		// Another label's codes are unknown here, so a yes with any code is refused.
		if own := codesIn(text); len(own) == 1 && request.IsYes(withoutCode(text, own[0])) {
			return errVerdict
		}
		codes = append(codes, codesIn(looks)...)
	}
	if len(codes) == 0 {
		return nil
	}
	live, err := value[bool](ctx, d.mirror, `SELECT 1 FROM ask_requests WHERE code IN (SELECT value FROM json_each($1))
		AND (status = 'pending' OR status = 'approved' AND NOT taken)`, jsonOf(codes))
	if live {
		return errVerdict
	}
	return err
}

// Guards reports whether a message is a request or a line of any wigwag's.
// Agents must not edit, delete, quote or react to such a message.
func (d *Desk) Guards(ctx context.Context, m mirror.Message) (bool, error) {
	if isOurs(m.Text) {
		return true, nil
	}
	return value[bool](ctx, d.mirror, `SELECT 1 FROM ask_posts WHERE chat = $1 AND ts = $2 AND (request <> '' OR session = '')`, m.Chat, m.ID.Sent)
}
