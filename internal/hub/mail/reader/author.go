package reader

// This file reads From. The hub compares the result with an agent's address, so whatever is in doubt gives none.

import (
	"strings"

	"github.com/emersion/go-message"
	"github.com/emersion/go-message/mail"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

var (
	// lastComment is a comment at the end of a field, with no address in it.
	lastComment   = text.LazyRegexp(`\([^()<>@"\\]*\)$`)
	paddedBracket = text.LazyRegexp(`(<)\s+|\s+(>)`)
	// addressInName is an @ that is more than a word of a name. It joins a word to a domain with
	// a dot, or comes before square brackets, after an angle bracket, or in an item of a list.
	addressInName = text.LazyRegexp(`(\S@|@\S).*\.\pL|@.*\.\pL.*[,;]|@\s*\[|<[^>]*@|\S@\S+\s*[,;]`)
)

// author returns the one address in From, or "".
func author(h message.Header) string {
	values := h.Values("From")
	if len(values) != 1 {
		return ""
	}
	list, err := mail.ParseAddressList(values[0])
	if err != nil {
		list, err = mail.ParseAddressList(withoutName(values[0]))
	}
	if err != nil {
		return ""
	}
	if len(list) != 1 {
		return ""
	}
	address := list[0].Address
	if address != oneLine(address) {
		return "" // It hides control characters or odd spaces inside quotes.
	}
	return strings.ToLower(address)
}

// withoutName drops a name that breaks the rules, as in "Scout [bot] <a@example.net>".
// It returns "" if the name may hold another address, or may go on over this one.
func withoutName(field string) string {
	field = lastComment().ReplaceAllString(strings.TrimRight(field, " \t;,"), "")
	start := strings.LastIndex(field, "<")
	if start < 0 {
		return field
	}
	name, bracketed := field[:start], strings.TrimSpace(field[start:])
	bracketed = paddedBracket().ReplaceAllString(bracketed, "$1$2")
	// Scripts often repeat the address as the name.
	name = bareAddress().ReplaceAllStringFunc(name, func(address string) string {
		if strings.EqualFold("<"+strings.Trim(address, "'")+">", bracketed) {
			return ""
		}
		return address
	})
	if addressInName().MatchString(name) || endsOpen(name) {
		return ""
	}
	return bracketed
}

// endsOpen reports whether name ends inside quotes or a comment, or in a backslash.
func endsOpen(name string) bool {
	var inQuotes, escaped bool
	commentDepth := 0
	for _, r := range name {
		switch {
		case escaped:
			escaped = false
		case r == '\\':
			escaped = true
		case r == '"' && commentDepth == 0:
			inQuotes = !inQuotes
		case r == '(' && !inQuotes:
			commentDepth++
		case r == ')' && commentDepth > 0:
			commentDepth--
		}
	}
	return inQuotes || escaped || commentDepth > 0
}
