package reader

// This file recognizes an attribution ("On Monday, Ann wrote:"), which most mail programs
// put above the quoted lines of the mail that is being answered. Outlook's way is in header_block.go.

import (
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	// maxMarkBytes is the longest line that could be a client's own. It keeps
	// patterns off long lines.
	maxMarkBytes = 500
	// maxAttributionLines is how many lines a wrapped attribution can take.
	maxAttributionLines = 3
	// minWrapBytes is the narrowest width at which clients wrap.
	minWrapBytes = 60
)

var (
	// date is a year, or a date in digits such as 3/14/26.
	date = text.LazyRegexp(`(^|\D)(19|20)\d\d(\D|$)|\d[./-]\d\d?[./-]\d\d`)
	// clockTime is 9:41, 9.41 or 9h41.
	clockTime = text.LazyRegexp(`\d[:.h]\d\d(\D|$)`)
	// bracketedSender is an address in angle brackets or parentheses.
	bracketedSender = text.LazyRegexp(`[<(] ?[^\s<>@]+@[^\s<>@]+( ?<mailto:[^\s<>]+>)? ?[>)]`)
	// dateOpener is how an attribution starts: with a digit, or "On" in one of several languages.
	dateOpener = text.LazyRegexp(`^(\d|(On|Am|Le|El|Il|Em|Op|Den|W dniu|在) )`)
	// wrote is that verb in the languages of common mail programs.
	wrote = text.LazyRegexp(`(?i)wrote|writes|schrieb|écrit|escribió|escreveu|scritto|schreef|geschreven|skrev|kirjoitti|napisał|napsal|yazdı|viết|написал|пишет|写道|寫道|のメール|書きました|작성`)
	// separator is a rule, or "-----Original Message-----".
	separator = text.LazyRegexp(`(?i)^([_-]{3,}|-{2,} ?(original message|ursprüngliche nachricht|message d'origine|mensaje original|元のメッセージ|原始邮件) ?-{2,})$`)
	// pointsBelow is a hint such as "see my answers inline".
	pointsBelow = text.LazyRegexp(`(?i)\b(in-?line|below|in (red|blue|green|bold)|unten|ci-dessous|abajo)\b|インライン|下記`)
)

func isShort(line string) bool { return len(line) <= maxMarkBytes }

func isSeparator(line string) bool { return separator().MatchString(strings.TrimSpace(line)) }

// isAttribution recognizes "On DATE, NAME <ADDRESS> wrote:" by its parts, since
// their order differs by language. "The script wrote:" has too few of them.
func isAttribution(text string) bool {
	text = strings.TrimSpace(text)
	if !isShort(text) || !endsInColon(text) {
		return false
	}
	hasSender := bracketedSender().MatchString(text)
	hasVerb := wrote().MatchString(text)
	switch {
	case hasSender && hasVerb:
		return true
	case hasSender:
		return strings.HasSuffix(text, ">:") && hasTimestamp(text)
	default:
		return hasVerb && dateOpener().MatchString(text) && hasTimestamp(text)
	}
}

func endsInColon(text string) bool {
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}

func hasTimestamp(text string) bool { return hasDate(text) && clockTime().MatchString(text) }

// hasDate ignores addresses, whose tokens may hold any digits.
func hasDate(text string) bool { return date().MatchString(bareAddress().ReplaceAllString(text, "")) }

// attributionLines counts the lines at the end that make up an attribution, and is 0 if there is none.
//
// The tail of a wrapped attribution can pass for a whole one. An attribution starts
// with its date, so more lines are taken than are needed only if that adds the date.
func attributionLines(lines []string, isWhole func(string) bool) int {
	fewestNeeded, joined := 0, ""
	for count := 1; count <= min(len(lines), maxAttributionLines); count++ {
		line := strings.TrimSpace(lines[len(lines)-count])
		if count > 1 && !wrapsInto(line, joined) {
			break
		}
		joined = line + " " + joined
		if !isWhole(strings.TrimSpace(joined)) {
			continue
		}
		if hasTimestamp(joined) {
			return count
		}
		if fewestNeeded == 0 {
			fewestNeeded = count
		}
	}
	return fewestNeeded
}

// wrapsInto reports whether line was broken for want of room for the first word of next.
func wrapsInto(line, next string) bool {
	if line == "" {
		return false
	}
	if endsSentence := strings.ContainsAny(line[len(line)-1:], ".!?"); endsSentence {
		return false
	}
	word, _, _ := strings.Cut(next, " ")
	if strings.HasPrefix(next, "<") {
		word, _, _ = strings.Cut(next, ">") // An address in brackets is not broken, even if it holds spaces.
	}
	return len(line)+len(word) >= minWrapBytes
}

// opensWithAttribution reports whether a quote starts with its own attribution, as Apple Mail's do.
func opensWithAttribution(quoted []string) bool {
	var opening []string
	for _, line := range quoted {
		line = strings.TrimLeft(line, "> ")
		if len(opening) == 0 && isBlank(line) {
			continue
		}
		opening = append(opening, line)
		if attributionLines(opening, isAttribution) == len(opening) {
			return true
		}
		if len(opening) == maxAttributionLines {
			break
		}
	}
	return false
}
