package reader

// This file cuts a reply down to what its sender newly wrote. history.go has the
// marks by which mail programs introduce what they quote.

import (
	"slices"
	"strings"
	"unicode"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	// signatureMark is the line above a signature (RFC 3676, section 4.3).
	signatureMark = "-- "
	// maxSignatureLines is the most that is taken for a signature. More is kept.
	maxSignatureLines = 10
)

var (
	// forwardMark is the line above a forwarded mail.
	forwardMark = text.LazyRegexp(`(?i)^(-+ ?(forwarded message|weitergeleitete nachricht|message transféré|mensaje reenviado) ?-+|begin forwarded message:)$`)
	// clientTagline is a line such as "Sent from my iPhone".
	clientTagline = text.LazyRegexp(`(?i)^(sent from my (iphone|ipad|android|galaxy)|(get|sent from) outlook for (ios|android|mac)( ?[<(]https://\S+)?|von meinem (iphone|ipad) gesendet|envoyé de mon (iphone|ipad)|enviado desde mi (iphone|ipad)|(iphone|ipad)から送信|发自我的 ?(iphone|ipad))$`)
)

// newText cuts quoted history and signatures. Agents write Markdown, so ">" alone
// proves nothing: quoted lines are history only below an attribution, which is a
// line such as "On Monday, Ann <ann@example.org> wrote:", or beside a [copyMark].
func newText(text, subject string) string {
	lines := strings.Split(text, "\n")
	if forwardSubject().MatchString(subject) {
		return join(lines) // What is forwarded is the message.
	}
	var c cutter
	codeBlockEnds := fenceEnds(lines)
	for start := 0; start < len(lines); {
		line, end := lines[start], start+1
		lastOfCode, startsCode := codeBlockEnds[start]
		switch {
		case startsCode:
			end = lastOfCode + 1
			c.keep(lines[start:end])
		case line == copyMark:
			c.endPassage()
		case line == outlookMark:
			c.endPassage()
			// Only the first is judged, so that the text above is searched once.
			if !c.hasAnswersBelow && !mayAnswerBelow(join(c.kept)) {
				return c.finish()
			}
			c.hasAnswersBelow = true
		case isBlank(line):
			c.passage = append(c.passage, line)
		case isQuoted(line):
			for end < len(lines) && isQuoted(lines[end]) {
				end++
			}
			c.quote(lines[start:end])
		case isForwardMark(line):
			c.keep(lines[start:])
			return c.finish()
		case startsHeaderBlock(lines[start:], subject):
			return c.finishAbove(lines[start:])
		default:
			c.passage = append(c.passage, line)
		}
		start = end
	}
	return c.finish()
}

// A cutter takes a text from the top, one passage between quotes at a time.
type cutter struct {
	// kept is the result so far.
	kept []string
	// passage is the unquoted lines since then. They may yet end in an attribution or a signature.
	passage []string
	// inHistory says that an attribution has been seen, so all quotes from here on are history.
	inHistory bool
	// hasAnswersBelow says that the sender may have typed into Outlook's history.
	hasAnswersBelow bool
}

// keep takes lines that are the sender's beyond doubt, and with them the passage above.
func (c *cutter) keep(lines []string) {
	c.kept = append(c.kept, c.passage...)
	c.kept = append(c.kept, lines...)
	c.passage = nil
}

// quote takes a run of quoted lines. History is dropped with its attribution; the sender's own quote is kept.
func (c *cutter) quote(lines []string) {
	above := trimEnd(c.passage)
	if count := attributionLines(above, isAttribution); count > 0 {
		c.passage = above[:len(above)-count]
		c.inHistory = true
	}
	isHistory := c.inHistory || opensWithAttribution(lines)
	c.inHistory = isHistory
	for _, line := range lines {
		if isCopy(line) {
			// Once the hub's mail is quoted to its end, or with no attribution, later quotes are the sender's.
			isHistory, c.inHistory = true, line == unfinishedMark
		}
	}
	if !isHistory {
		c.keep(lines)
		return
	}
	c.endPassage()
}

// endPassage keeps the passage without its signature, with one blank line after it.
func (c *cutter) endPassage() {
	passage := trimEnd(c.passage)
	if c.atParagraphStart() {
		passage = trimStart(passage)
	}
	unsigned := withoutSignature(passage)
	// What looks like a signature is the message if there is nothing else.
	if len(unsigned) > 0 || len(c.kept) > 0 {
		passage = unsigned
	}
	c.kept = append(c.kept, passage...)
	if !c.atParagraphStart() {
		c.kept = append(c.kept, "")
	}
	c.passage = nil
}

func (c *cutter) atParagraphStart() bool {
	return len(c.kept) == 0 || isBlank(c.kept[len(c.kept)-1])
}

// finish returns the text that was kept.
func (c *cutter) finish() string {
	c.endPassage()
	return join(c.kept)
}

// finishAbove ends the text above history that has no quote marks, as Outlook's has none.
// Answers typed into such history cannot be told from it, so it is kept if there may be any.
func (c *cutter) finishAbove(history []string) string {
	c.passage = trimEnd(c.passage)
	if last := len(c.passage) - 1; last >= 0 && isSeparator(c.passage[last]) {
		c.passage = c.passage[:last]
	}
	text := c.finish()
	if c.hasAnswersBelow || mayAnswerBelow(text) {
		return join(append(c.kept, history...))
	}
	return text
}

// mayAnswerBelow reports whether the text above Outlook's history says nothing, or points to answers in it.
func mayAnswerBelow(above string) bool {
	return above == "" || clientTagline().MatchString(above) || pointsBelow().MatchString(above)
}

// withoutSignature cuts a marked signature from the end of lines, and then a client's tagline.
func withoutSignature(lines []string) []string {
	earliestMark := max(0, len(lines)-1-maxSignatureLines)
	for i := len(lines) - 1; i >= earliestMark; i-- {
		if lines[i] == signatureMark {
			lines = trimEnd(lines[:i])
			break
		}
	}
	if last := len(lines) - 1; last >= 0 && isClientTagline(lines[last]) {
		return trimEnd(lines[:last])
	}
	return lines
}

// isOnlySignature is also true of a blank text.
func isOnlySignature(text string) bool {
	return len(withoutSignature(trimEnd(strings.Split(text, "\n")))) == 0
}

// fenceEnds maps the first line of each closed Markdown code block to its last.
func fenceEnds(lines []string) map[int]int {
	ends := map[int]int{}
	// openFence is the run of backticks or tildes that opened the current block, at the line start.
	start, openFence := 0, ""
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
			continue
		}
		afterFence := strings.TrimLeft(line, line[:1])
		fence := strings.TrimSuffix(line, afterFence)
		if openFence == "" {
			// With another backtick on the line, it is inline code.
			if !strings.Contains(afterFence, "`") {
				start, openFence = i, fence
			}
		} else if afterFence == "" && strings.HasPrefix(fence, openFence) {
			ends[start] = i
			openFence = ""
		}
	}
	return ends
}

func isForwardMark(line string) bool {
	return isShort(line) && forwardMark().MatchString(strings.TrimSpace(line))
}

func isClientTagline(line string) bool {
	return isShort(line) && clientTagline().MatchString(strings.TrimSpace(line))
}

func isQuoted(line string) bool { return strings.HasPrefix(line, ">") }

// trimStart drops the blank lines at the start, and trimEnd those at the end.
func trimStart(lines []string) []string {
	for len(lines) > 0 && isBlank(lines[0]) {
		lines = lines[1:]
	}
	return lines
}

func trimEnd(lines []string) []string {
	for len(lines) > 0 && isBlank(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// join also drops the marks of copied lines, which a forward still has, and shows unsure lines as quotes.
func join(lines []string) string {
	lines = slices.DeleteFunc(slices.Clone(lines), isCopy)
	joined := strings.ReplaceAll(strings.Join(trimStart(lines), "\n"), unsureMark, "> ")
	return strings.TrimRightFunc(joined, unicode.IsSpace)
}
