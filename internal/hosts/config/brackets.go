package config

import "strings"

// brackets locates a comma-separated sequence in a text: a JSON object, or an array
// of JSON or TOML. Its methods add and remove an item in the layout that the others have.
type brackets struct {
	// inside is all that stands between the two brackets.
	inside span
	items  []span
}

// A renderFunc writes a new item. indent is that of the item's first line, and step
// is what each deeper level adds. Both are empty if the item must stay on one line.
type renderFunc func(indent, step string) string

// add returns text with one more item at the end. step is the file's indentation for one level.
func (b brackets) add(text, step string, render renderFunc) string {
	if len(b.items) == 0 {
		return b.addFirst(text, step, render)
	}
	last := b.items[len(b.items)-1]
	added := " " + render("", "")
	if strings.Contains(text[b.inside.start:b.inside.end], "\n") {
		indent := indentAt(text, last.start)
		added = "\n" + indent + render(indent, step)
	}

	end := b.contentEnd(text)
	if hasTrailingComma := b.commaAfter(text, len(b.items)-1) >= 0; hasTrailingComma {
		return splice(text, span{end, end}, added+",")
	}
	// The new item follows any comment, but its comma comes before that. The later offset is spliced first.
	text = splice(text, span{end, end}, added)
	return splice(text, span{last.end, last.end}, ",")
}

func (b brackets) addFirst(text, step string, render renderFunc) string {
	end := b.contentEnd(text)
	// A file of one line stays so. The exception is a file that is just {}.
	isOneLineFile := !strings.Contains(strings.Trim(text, whitespace), "\n")
	isWholeFile := end <= 1
	if isOneLineFile && !isWholeFile {
		return splice(text, span{end, end}, render("", ""))
	}

	outer := indentAt(text, b.inside.start)
	added := "\n" + outer + step + render(outer+step, step)
	if closesOnSameLine := !strings.Contains(text[end:b.inside.end], "\n"); closesOnSameLine {
		added += "\n" + outer
	}
	return splice(text, span{end, end}, added)
}

// contentEnd is the offset after the last item, comma or comment between the brackets.
func (b brackets) contentEnd(text string) int {
	return b.inside.start + len(strings.TrimRight(text[b.inside.start:b.inside.end], whitespace))
}

// commaAfter returns the offset of the comma that follows an item, past any comments, or -1.
func (b brackets) commaAfter(text string, index int) int {
	for at := b.items[index].end; at < b.inside.end; {
		switch rest := text[at:]; {
		case rest[0] == ',':
			return at
		case strings.HasPrefix(rest, "/*"):
			at += len("/*") + strings.Index(rest[len("/*"):], "*/") + len("*/")
		case rest[0] == '/', rest[0] == '#':
			at = nextLine(text, at)
		default:
			at++
		}
	}
	return -1
}

// cut returns text without one item and one comma. Comments stay.
func (b brackets) cut(text string, index int) string {
	item, closing := b.items[index], b.inside.end
	comma := b.commaAfter(text, index)
	if comma < 0 && index > 0 {
		comma = b.commaAfter(text, index-1) // The last item takes the comma before it.
	}
	if comma >= 0 {
		// Every offset after the comma moves back by one.
		text = text[:comma] + text[comma+1:]
		closing--
		if comma < item.start {
			item = span{item.start - 1, item.end - 1}
		}
	}

	before := strings.TrimRight(text[:item.start], whitespace)
	leavesNothing := len(before) == b.inside.start && isBlank(text[item.end:closing])
	if leavesNothing {
		return before + text[closing:]
	}
	startsLine := strings.Contains(text[len(before):item.start], "\n")
	endsLine := strings.HasPrefix(strings.TrimLeft(text[item.end:], " \t\r"), "\n")
	if startsLine && !endsLine {
		// What follows on the item's line must not move up, where a comment could swallow it.
		return text[:item.start] + text[item.end:]
	}
	return before + text[item.end:]
}
