package reader

import (
	"strings"
	"unicode"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	signatureMark = "-- "
	// maxSignatureLines is the most that is taken for a signature. More is kept.
	maxSignatureLines = 10
)

var (
	forwardSubject = text.LazyRegexp(`(?i)^(fwd?|wg|tr|rv|enc|転送|转发) ?[:：]`)
	forwardMark    = text.LazyRegexp(`(?i)^(-+ ?(forwarded message|weitergeleitete nachricht|message transféré|mensaje reenviado) ?-+|begin forwarded message:)$`)
	clientTagline  = text.LazyRegexp(`(?i)^(sent from my (iphone|ipad|android|galaxy)|(get|sent from) outlook for (ios|android|mac)( ?[<(]https://\S+)?|von meinem (iphone|ipad) gesendet|envoyé de mon (iphone|ipad)|enviado desde mi (iphone|ipad)|(iphone|ipad)から送信|发自我的 ?(iphone|ipad))$`)
)

// newText cuts quoted history and signatures. Agents write Markdown, so ">"
// alone proves nothing: quoted lines are history only below an attribution.
func newText(text, subject string) string {
	lines := strings.Split(text, "\n")
	if forwardSubject().MatchString(subject) {
		return join(lines) // what is forwarded is the message
	}
	var c cutter
	fences := fenceEnds(lines)
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		switch {
		case fences[i] > 0:
			c.keep(lines[i : fences[i]+1])
			i = fences[i]
		case isBlank(line):
			c.passage = append(c.passage, line)
		case isQuoted(line):
			end := i + 1
			for end < len(lines) && isQuoted(lines[end]) {
				end++
			}
			c.quote(lines[i:end])
			i = end - 1
		case isShort(line) && forwardMark().MatchString(strings.TrimSpace(line)):
			c.keep(lines[i:])
			return c.finish()
		case startsHeaderBlock(lines[i:], subject):
			return c.finishAbove(lines[i:])
		default:
			c.passage = append(c.passage, line)
		}
	}
	return c.finish()
}

// A cutter takes a text from the top, one passage between quotes at a time.
type cutter struct {
	kept       []string
	passage    []string // may yet end in an attribution or a signature
	attributed bool
}

// keep takes lines that are the sender's beyond doubt, and so is all above them.
func (c *cutter) keep(lines []string) {
	c.kept = append(append(c.kept, c.passage...), lines...)
	c.passage = nil
}

func (c *cutter) quote(lines []string) {
	above := trimEnd(c.passage)
	if n := attributionLines(above); n > 0 {
		c.passage, c.attributed = above[:len(above)-n], true
	}
	if !c.attributed && !opensWithAttribution(lines) {
		c.keep(lines)
		return
	}
	c.attributed = true
	c.endPassage()
}

func (c *cutter) endPassage() {
	passage := trimEnd(c.passage)
	if c.kept == nil || isBlank(c.kept[len(c.kept)-1]) {
		passage = trimStart(passage)
	}
	if unsigned := withoutSignature(passage); len(unsigned) > 0 || len(c.kept) > 0 {
		passage = unsigned
	}
	c.kept = append(c.kept, passage...)
	if len(c.kept) > 0 && !isBlank(c.kept[len(c.kept)-1]) {
		c.kept = append(c.kept, "")
	}
	c.passage = nil
}

func (c *cutter) finish() string {
	c.endPassage()
	return join(c.kept)
}

// finishAbove cuts history that has no quote marks, as Outlook's has none.
// Answers typed into it cannot be told from it, so any hint of them keeps it.
func (c *cutter) finishAbove(history []string) string {
	c.passage = trimEnd(c.passage)
	if last := len(c.passage) - 1; last >= 0 && isSeparator(c.passage[last]) {
		c.passage = c.passage[:last]
	}
	text := c.finish()
	if text == "" || clientTagline().MatchString(text) || pointsBelow().MatchString(text) {
		return join(append(c.kept, history...))
	}
	return text
}

func withoutSignature(lines []string) []string {
	for i := len(lines) - 1; i >= max(0, len(lines)-1-maxSignatureLines); i-- {
		if lines[i] == signatureMark {
			lines = trimEnd(lines[:i])
			break
		}
	}
	if last := len(lines) - 1; last >= 0 && isShort(lines[last]) && clientTagline().MatchString(strings.TrimSpace(lines[last])) {
		return trimEnd(lines[:last])
	}
	return lines
}

// fenceEnds maps the first line of each closed Markdown code block to its last.
func fenceEnds(lines []string) map[int]int {
	ends := map[int]int{}
	start, fence := 0, ""
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
			continue
		}
		rest := strings.TrimLeft(line, line[:1])
		switch {
		case fence == "" && !strings.Contains(rest, "`"):
			start, fence = i, line[:len(line)-len(rest)]
		case fence != "" && rest == "" && strings.HasPrefix(line, fence):
			ends[start], fence = i, ""
		}
	}
	return ends
}

func isQuoted(line string) bool { return strings.HasPrefix(line, ">") }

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

func join(lines []string) string {
	return strings.TrimRightFunc(strings.Join(trimStart(lines), "\n"), unicode.IsSpace)
}
