package ask

// This file keeps a session id fit to stand between the brackets of "[session] text".

import (
	"strings"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/request/match"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// MaxSession is the most characters in a session id.
const MaxSession = match.MaxName

var errBadSession = fault.Invalid("session_id must be 1 to %d visible characters on one line, without square brackets. Choose another.", MaxSession)

// cleanSession trims the session id that an agent gave, and refuses one that is unfit.
func cleanSession(session string) (string, error) {
	session = strings.TrimSpace(session)
	if session == "" || utf8.RuneCountInString(session) > MaxSession {
		return "", errBadSession
	}
	hasBrackets := strings.ContainsAny(match.Skeleton(session), "[]")
	hasInvisible := text.RevealLine(session) != session
	if hasBrackets || hasInvisible {
		return "", errBadSession
	}
	return session, nil
}
