package ask

// This file keeps an agent from writing what could pass for wigwag's own messages, or for the owner's verdict.

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/match"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

var (
	errImitation = fault.Invalid("Nothing was sent, because a line starts as wigwag's own requests do, and the owner could mistake it for one. " +
		"Reword that line. To ask for permission, use signal_send_permission_request.")
	errVerdict = fault.Invalid("Nothing was sent, because the text could pass for the owner's word to wigwag: " +
		"it holds an open request's code, or is /away or /back. Leave that out.")
)

// CheckText refuses an agent's text, caption or file name that could pass for wigwag's or for
// the owner's verdict. Every write to a direct chat needs it, since another label may ask there.
func (s *Service) CheckText(ctx context.Context, chat string, texts ...string) error {
	if strings.HasPrefix(chat, mirror.GroupPrefix) {
		return nil
	}
	var codes []string
	for _, written := range texts {
		looks := skeleton(written)
		if imitation().MatchString(looks) {
			return errImitation
		}
		if readsAsVerdict(written) {
			return errVerdict
		}
		codes = append(codes, match.Codes(looks)...)
	}
	if len(codes) == 0 {
		return nil
	}
	namesOpenRequest, err := s.committed(ctx).HasOpenCode(codes)
	if err != nil {
		return err
	}
	if namesOpenRequest {
		return errVerdict
	}
	return nil
}

// readsAsVerdict reports whether a text is /away or /back, or a yes with a code.
// Any code counts, since those of another label are unknown here.
func readsAsVerdict(written string) bool {
	if _, isPresence := request.ParsePresence(written); isPresence {
		return true
	}
	codes := match.Codes(written)
	return len(codes) == 1 && request.IsYes(match.WithoutCode(written, codes[0]))
}

// IsProtected reports whether a message is a request or a notice of any wigwag's.
// Agents must not edit, delete, quote or react to such a message.
func (s *Service) IsProtected(ctx context.Context, message mirror.Message) (bool, error) {
	if match.IsFromWigwag(message.Text) {
		return true, nil
	}
	return s.committed(ctx).IsRequestOrNotice(message.Chat, message.ID.Sent)
}

// The parts of [imitation].
const (
	// lineStart skips what the eye skips: punctuation, numbers and tags.
	lineStart = `(?m)^(?:[^\pL\n]|\[[^\]\n]*\])*`
	// capitalHeader needs no code, and allows for letters and digits that look alike.
	capitalHeader = `(?:PERM[Il1]SS[Il1][O0]N|QUEST[Il1][O0]N)\s*\[`
	codedHeader   = `(?:permission|question)\s*\[[^\]\n]*\]\W*` + match.CodePattern
	noticeStart   = `wigwag\s*[▸▶►▹‣›»]`
	howToApprove  = `to approve(?: this once)?,? tap\s*👍`
)

// imitation finds, in a [skeleton], a line that starts as a request's header or as one of wigwag's own lines does.
var imitation = text.LazyRegexp(lineStart + `(?:` + capitalHeader + `|(?i:` + codedHeader + `|` + noticeStart + `|` + howToApprove + `))`)

// choiceLabel finds, in a [skeleton], what [compose] puts before a choice, or before a line of wigwag's own.
var choiceLabel = text.LazyRegexp(`(?i)ch[o0][il1]ce\s*\pN+\s*:|` + noticeStart)

// checkChoices refuses a request with choices whose texts hold such a label anywhere. A
// phone wraps long lines, so even in the middle of one it could pass for another choice.
func checkChoices(draft Draft) error {
	if len(draft.Choices) == 0 {
		return nil
	}
	for _, written := range draft.Texts() {
		if choiceLabel().MatchString(skeleton(written)) {
			return errImitation
		}
	}
	return nil
}

// Letters of other scripts, and the Latin ones that they pass for.
var (
	lookalikes = []rune("АВСЕНІЈКМОРЅТХԚԜΑΒΕΖΗΙΚΜΝΟΡΤΧаеіорсѕԝοɡ")
	passFor    = []rune("ABCEHIJKMOPSTXQWABEZHIKMNOPTXaeiopcswog")
)

// skeleton is what a text looks like at a glance: it has one kind of line
// break, no accents or invisible characters, and Latin letters for their lookalikes.
func skeleton(written string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r', r == '\v', r == '\f', r == '\u0085', unicode.In(r, unicode.Zl, unicode.Zp):
			return '\n'
		case r < unicode.MaxASCII:
			return r
		case unicode.In(r, unicode.Cf, unicode.Mn, unicode.Other_Default_Ignorable_Code_Point):
			return -1
		}
		if index := slices.Index(lookalikes, r); index >= 0 {
			return passFor[index]
		}
		return r
	}, norm.NFKD.String(written))
}
