package reader

import (
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	// maxMarkBytes is the longest line that could be a client's own. It keeps
	// patterns off long lines.
	maxMarkBytes        = 500
	maxAttributionLines = 3
	// minWrapBytes is the narrowest width at which clients wrap.
	minWrapBytes   = 60
	maxHeaderLines = 12
)

var (
	date            = text.LazyRegexp(`(^|\D)(19|20)\d\d(\D|$)|\d[./-]\d\d?[./-]\d\d`)
	clockTime       = text.LazyRegexp(`\d[:.h]\d\d(\D|$)`)
	bracketedSender = text.LazyRegexp(`[<(] ?[^\s<>@]+@[^\s<>@]+( ?<mailto:[^\s<>]+>)? ?[>)]`)
	dateOpener      = text.LazyRegexp(`^(\d|(On|Am|Le|El|Il|Em|Op|Den|W dniu|在) )`)
	wrote           = text.LazyRegexp(`(?i)wrote|writes|schrieb|écrit|escribió|escreveu|scritto|schreef|geschreven|skrev|kirjoitti|napisał|napsal|yazdı|написал|пишет|写道|寫道|のメール|書きました|작성`)
	separator       = text.LazyRegexp(`(?i)^([_-]{3,}|-{2,} ?(original message|ursprüngliche nachricht|message d'origine|mensaje original|元のメッセージ|原始邮件) ?-{2,})$`)
	pointsBelow     = text.LazyRegexp(`(?i)\b(in-?line|below|in (red|blue|green|bold)|unten|ci-dessous|abajo)\b|インライン|下記`)
)

func isShort(line string) bool { return len(line) <= maxMarkBytes }

func isSeparator(line string) bool { return separator().MatchString(strings.TrimSpace(line)) }

// isAttribution knows "On DATE, NAME <ADDRESS> wrote:" by its ingredients,
// whose order differs by language. "The script wrote:" has too few.
func isAttribution(text string) bool {
	text = strings.TrimSpace(text)
	if !isShort(text) || !strings.HasSuffix(text, ":") && !strings.HasSuffix(text, "：") {
		return false
	}
	sender, verb := bracketedSender().MatchString(text), wrote().MatchString(text)
	switch {
	case sender && verb:
		return true
	case sender:
		return strings.HasSuffix(text, ">:") && hasTimestamp(text)
	default:
		return verb && dateOpener().MatchString(text) && hasTimestamp(text)
	}
}

func hasTimestamp(text string) bool { return hasDate(text) && clockTime().MatchString(text) }

// hasDate looks past addresses, whose tokens may hold any digits.
func hasDate(text string) bool { return date().MatchString(bareAddress().ReplaceAllString(text, "")) }

// attributionLines counts the lines at the end that make up an attribution.
func attributionLines(lines []string) int {
	count, text := 0, ""
	for n := 1; n <= min(len(lines), maxAttributionLines); n++ {
		line := strings.TrimSpace(lines[len(lines)-n])
		if n > 1 && !wrapsInto(line, text) {
			break
		}
		text = line + " " + text
		if !isAttribution(text) {
			continue
		}
		// The date comes first, so only a date draws in a line that is not needed.
		if hasTimestamp(text) {
			return n
		}
		if count == 0 {
			count = n
		}
	}
	return count
}

// wrapsInto reports whether line was broken for want of room for the next word.
func wrapsInto(line, next string) bool {
	word, _, _ := strings.Cut(next, " ")
	if strings.HasPrefix(next, "<") {
		word, _, _ = strings.Cut(next, ">")
	}
	return line != "" && !strings.ContainsAny(line[len(line)-1:], ".!?") && len(line)+len(word) >= minWrapBytes
}

// opensWithAttribution is for Apple Mail, which quotes its own attribution.
func opensWithAttribution(quoted []string) bool {
	var lines []string
	for _, line := range quoted {
		if line = strings.TrimLeft(line, "> "); lines == nil && isBlank(line) {
			continue
		}
		if lines = append(lines, line); attributionLines(lines) == len(lines) {
			return true
		}
		if len(lines) == maxAttributionLines {
			break
		}
	}
	return false
}

var (
	fromLabels    = []string{"from", "von", "de", "da", "van", "från", "fra", "od", "от", "差出人", "发件人", "寄件者", "보낸 사람"}
	subjectLabels = []string{"subject", "betreff", "objet", "asunto", "assunto", "oggetto", "onderwerp", "ämne", "emne", "temat", "тема", "件名", "主题", "主旨", "제목"}
)

// startsHeaderBlock reports whether lines begin with Outlook's "From: … Sent:
// … Subject: …" for the mail being answered. The headers of some other mail,
// pasted in, have another subject.
func startsHeaderBlock(lines []string, subject string) bool {
	if label, _ := field(lines[0]); !slices.Contains(fromLabels, label) {
		return false
	}
	dated := false
	for _, line := range lines[1:min(len(lines), maxHeaderLines)] {
		label, value := field(line)
		switch {
		case slices.Contains(fromLabels, label):
			return false
		case slices.Contains(subjectLabels, label):
			return dated && value != "" && isShort(subject) && strings.Contains(subject, withoutReplyPrefix(oneLine(value)))
		}
		dated = dated || hasDate(value)
	}
	return false
}

// withoutReplyPrefix drops "Re:" and its kin, which each client spells its own way.
func withoutReplyPrefix(subject string) string {
	if prefix, rest, ok := strings.Cut(subject, ": "); ok && len(prefix) <= len("Antw") {
		return rest
	}
	return subject
}

// field splits "Label: value", also with the label between asterisks for bold.
func field(line string) (label, value string) {
	if !isShort(line) {
		return "", ""
	}
	label, value, ok := strings.Cut(strings.Replace(line, "：", ":", 1), ":")
	if !ok {
		return "", ""
	}
	return strings.ToLower(strings.Trim(label, "* \u00a0")), strings.Trim(value, "* \u00a0")
}
