package markdown

import "strings"

// This file estimates what a message would cost to parse. Some Markdown takes
// time that grows with the square of its length, and such a message is shown as plain lines.

// MaxDepth is how deeply nodes may nest.
const MaxDepth = 24

const (
	// maxWork bounds the sum, over all paragraphs, of the square of their marks.
	// At worst the parser tries each mark of a paragraph against every other.
	maxWork = 1_500 * 1_500
	// maxEscapes bounds the backslashes before a mark, each of which is judged by the words around it.
	maxEscapes = 1_000
	// maxCells bounds the cells of all tables. A short row is filled up to its table's width.
	maxCells = 20_000
	// maxOpeners bounds the quote and list marks at the start of one line.
	maxOpeners = 4 * MaxDepth
)

// affordable reports whether source is within all the limits. It counts
// characters without parsing, and so may overestimate the cost.
func affordable(source string) bool {
	if countEscapes(source) > maxEscapes {
		return false
	}
	var work, cells int
	// These two describe the paragraph so far, which here is any run of lines that are not blank.
	var marks, columns int
	for line := range strings.Lines(source) {
		if strings.Trim(line, " \t\r\n") == "" {
			marks, columns = 0, 0
			continue
		}
		marksBefore := marks
		marks += countAny(line, "*_~[<`")
		work += marks*marks - marksBefore*marksBefore
		columns = max(columns, strings.Count(line, "|"))
		cells += columns
		if work > maxWork || cells > maxCells || countOpeners(line) > maxOpeners {
			return false
		}
	}
	return true
}

func countEscapes(source string) int {
	escapes := 0
	for _, mark := range "*_~`" {
		escapes += strings.Count(source, `\`+string(mark))
	}
	return escapes
}

// countOpeners is at least the number of quotes and lists that a line opens.
// Each quote has a ">", and each list's marker has a space or tab after it.
func countOpeners(line string) int {
	content := strings.TrimLeft(line, " \t>-+*.)0123456789")
	prefix := strings.TrimSuffix(line, content)
	if strings.TrimSpace(prefix) == "" {
		return 0 // Indentation alone opens nothing.
	}
	return countAny(prefix, "> \t")
}

// countAny counts how often any of the characters occurs in line.
func countAny(line, characters string) int {
	total := 0
	for _, character := range characters {
		total += strings.Count(line, string(character))
	}
	return total
}
