package markdown

import (
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// maxFence bounds the line that opens a code block, as it is repeated in a later part.
const maxFence = 100

// Parts cuts an answer into messages of at most limit characters. It cuts
// between lines where it can, and a code block that is cut goes on as one.
func Parts(answer string, limit int) []string {
	// Each part has room to reopen a block and to close it.
	room := limit - 2*(maxFence+1)
	var parts []string
	openFence := ""
	for answer != "" {
		piece := firstPiece(answer, room)
		answer = answer[len(piece):]
		if openFence != "" {
			piece = openFence + "\n" + piece
		}
		openFence = fenceLeftOpen(piece)
		if openFence != "" && answer != "" {
			piece = strings.TrimSuffix(piece, "\n") + "\n" + fenceMarks(openFence)
		}
		if strings.TrimSpace(piece) != "" {
			parts = append(parts, piece)
		}
	}
	return parts
}

// firstPiece ends after a line or a word, unless that would leave it under half as long.
func firstPiece(answer string, limit int) string {
	piece := text.Cut(answer, limit)
	if len(piece) == len(answer) {
		return piece
	}
	for _, boundary := range []string{"\n", " "} {
		if at := strings.LastIndex(piece, boundary); at > len(piece)/2 {
			return piece[:at+1]
		}
	}
	return piece
}

// fenceLeftOpen returns the line that opened the code block in which piece ends, or "".
func fenceLeftOpen(piece string) string {
	open := ""
	for line := range strings.Lines(piece) {
		line = strings.TrimSpace(line)
		marks := fenceMarks(line)
		switch {
		case marks == "" || len(line) > maxFence:
			continue
		case open == "" && !strings.Contains(line[len(marks):], "`"):
			open = line
		case open != "" && line == marks && strings.HasPrefix(marks, fenceMarks(open)):
			open = ""
		}
	}
	return open
}

// fenceMarks returns the three or more backticks or tildes that a line starts with, or "".
func fenceMarks(line string) string {
	for _, mark := range []string{"`", "~"} {
		if count := len(line) - len(strings.TrimLeft(line, mark)); count >= 3 {
			return line[:count]
		}
	}
	return ""
}
