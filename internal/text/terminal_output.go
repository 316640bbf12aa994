package text

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// toLineStart spells the cursor's moves to the first column as carriage returns.
var toLineStart = strings.NewReplacer("\x1b[G", "\r", "\x1b[0G", "\r", "\x1b[1G", "\r")

// FromTerminal returns the words of a program's output, without escape sequences, and with only
// the last state of a line that was drawn over. Bytes that are not UTF-8 come back unchanged.
//
// It drops text, so never use it on what the owner is asked to decide on. That is for [Reveal].
func FromTerminal(output string) string {
	if !utf8.ValidString(output) {
		return output
	}
	lines := strings.Split(toLineStart.Replace(output), "\n")
	for i, line := range lines {
		// Line by line, a sequence that was cut off cannot swallow the rest of the output.
		lines[i] = lastDrawn(stripEscapes(line))
	}
	return strings.Join(lines, "\n")
}

// stripEscapes hides the byte 0x9c from the library, which ends a title or a link at it, even
// in the midst of a character such as "✓" or "本". UTF-8 never has the byte that stands in for it.
func stripEscapes(line string) string {
	const terminator, standIn = "\x9c", "\xff"
	stripped := ansi.Strip(strings.ReplaceAll(line, terminator, standIn))
	return strings.ReplaceAll(stripped, standIn, terminator)
}

// lastDrawn is what is left of a line by a progress bar's carriage returns and a spinner's backspaces.
func lastDrawn(line string) string {
	var last string
	for state := range strings.SplitSeq(line, "\r") {
		if last == "" || strings.TrimSpace(state) != "" {
			last = state
		}
	}
	var drawn []rune
	for _, r := range last {
		switch r {
		case '\b':
			drawn = drawn[:max(len(drawn)-1, 0)]
		case ansi.BEL, ansi.SO, ansi.SI: // They draw nothing. Some terminals end each colour with a shift.
		default:
			drawn = append(drawn, r)
		}
	}
	return string(drawn)
}
