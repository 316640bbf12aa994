package markdown

import "strings"

// MaxDepth is how deeply nodes may nest.
const MaxDepth = 24

const (
	// maxWork bounds the sum, over the runs of lines, of marks times marks:
	// at worst the parser tries each mark of a paragraph against every other.
	maxWork = 1_500 * 1_500
	// maxEscapes bounds the backslashes before a mark, each of which is judged by the words around it.
	maxEscapes = 1_000
	// maxCells bounds the cells of all tables, whose short rows are filled up.
	maxCells = 20_000
	// maxOpeners bounds the quote and list marks at the start of one line.
	maxOpeners = 4 * MaxDepth
)

// affordable judges by spelling alone, and so errs on the costly side.
func affordable(source string) bool {
	escapes := 0
	for _, mark := range "*_~`" {
		escapes += strings.Count(source, `\`+string(mark))
	}
	if escapes > maxEscapes {
		return false
	}
	var work, cells, marks, columns int
	for line := range strings.Lines(source) {
		if strings.Trim(line, " \t\r\n") == "" {
			marks, columns = 0, 0
			continue
		}
		before := marks
		marks += count(line, "*_~[<`")
		work += marks*marks - before*before
		columns = max(columns, count(line, "|"))
		cells += columns
		lead := line[:len(line)-len(strings.TrimLeft(line, " \t>-+*.)0123456789"))]
		openers := count(lead, ">") + strings.Count(lead, " ") + strings.Count(lead, "\t")
		if work > maxWork || cells > maxCells || openers > maxOpeners && strings.TrimSpace(lead) != "" {
			return false
		}
	}
	return true
}

func count(line, marks string) (n int) {
	for _, mark := range marks {
		n += strings.Count(line, string(mark))
	}
	return n
}
