package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

var (
	// toLineStart finds the cursor's moves to the first column or to another line, and alongLine its other moves to the right.
	toLineStart = LazyRegexp(`\x1b\[(?:[01]?G|[\d;]*[HfEB])`)
	alongLine   = LazyRegexp(`\x1b\[\d*[CG]`)
	// eraseLine clears the line, or the rest of it.
	eraseLine = LazyRegexp(`\x1b\[[02]?K`)
	// progress finds a percentage, or a count such as 3/10.
	progress = LazyRegexp(`\d ?%|\d/\d`)
)

// FromTerminal returns the words of a program's output, without escape sequences, and with only
// the last state of a progress bar. Bytes that are not UTF-8 come back unchanged.
//
// It drops text, so never use it on what the owner is asked to decide on. That is for [Reveal].
func FromTerminal(output string) string {
	if !utf8.ValidString(output) {
		return output
	}
	output = toLineStart().ReplaceAllString(output, "\r")
	output = alongLine().ReplaceAllString(output, " ")
	lines := strings.Split(output, "\n")
	for i, line := range lines {
		// Line by line, a sequence that was cut off cannot swallow the rest of the output.
		lines[i] = withoutRedrawnStates(line)
	}
	return strings.Join(lines, "\n")
}

// withoutRedrawnStates drops what stands before a carriage return only if it was plainly drawn over.
// Any other carriage return breaks the line, since it may be left over from an HTTP header or a Windows file.
func withoutRedrawnStates(line string) string {
	if !strings.Contains(line, "\r") {
		return applyBackspaces(stripEscapes(line))
	}
	var kept []string
	erased := false
	for raw := range strings.SplitSeq(line, "\r") {
		erased = erased || eraseLine().MatchString(raw)
		state := applyBackspaces(stripEscapes(raw))
		if strings.TrimSpace(state) == "" {
			continue
		}
		if last := len(kept) - 1; last >= 0 && (erased || isNextState(kept[last], state)) {
			kept = kept[:last]
		}
		kept = append(kept, state)
		erased = strings.HasSuffix(raw, "\x1b[2K")
	}
	return strings.Join(kept, "\n")
}

// isNextState reports whether later repeats all the words of a progress bar or a spinner.
func isNextState(earlier, later string) bool {
	hasOtherNumber := strings.ContainsFunc(earlier, unicode.IsDigit) && !progress().MatchString(earlier)
	return !hasOtherNumber && strings.HasPrefix(lettersOf(later), lettersOf(earlier))
}

func lettersOf(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }), "")
}

// stripEscapes hides the byte 0x9c from the library, which ends a title or a link at it, even
// in the midst of a character such as "✓" or "本". UTF-8 never has the byte that stands in for it.
func stripEscapes(line string) string {
	const terminator, standIn = "\x9c", "\xff"
	stripped := ansi.Strip(strings.ReplaceAll(line, terminator, standIn))
	return strings.ReplaceAll(stripped, standIn, terminator)
}

// applyBackspaces returns what a spinner's backspaces leave of a text.
func applyBackspaces(text string) string {
	var drawn []rune
	for _, r := range text {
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
