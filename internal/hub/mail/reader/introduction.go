package reader

// This file finds the lines with which a mail program introduces a copy of an earlier mail.
// In a language that history.go does not know, they are told by the hub's name and address.

import (
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	// maxGapLines is how many empty lines are looked past.
	maxGapLines = 4
	// maxLabelWords is the most words in a header field's label, or beside the hub's name in "wigwag a écrit :".
	maxLabelWords = 3
)

// titledRule is "-----Original Message-----" in any language.
var titledRule = text.LazyRegexp(`^-{4,}[^-]+-{4,}$`)

// introductionLines counts the lines at the end that are an attribution or a block of header fields, with the gap below.
func (e Earlier) introductionLines(lines []string) int {
	above := withoutGap(lines)
	count := e.headerBlockLines(above)
	if count == 0 {
		count = e.attributionLines(above)
	}
	if count == 0 {
		return 0
	}
	above = above[:len(above)-count]
	if ruled := withoutGap(above); len(ruled) > 0 && isRule(unquoted(ruled[len(ruled)-1])) {
		above = ruled[:len(ruled)-1]
	}
	return len(lines) - len(above)
}

// headerBlockLines counts the fields at the end, from the one that names the sender. One must be the hub's subject, or a date.
func (e Earlier) headerBlockLines(lines []string) int {
	found, isMailHeader := 0, false
	for count := 1; count <= min(len(lines), maxHeaderLines); count++ {
		line := unquoted(lines[len(lines)-count])
		if line == "" {
			continue
		}
		label, value := field(line)
		if label == "" || len(strings.Fields(label)) > maxLabelWords {
			break
		}
		isSender := value == e.HubName || e.holdsHubAddress(value)
		if isSender && isMailHeader {
			found = count
		}
		isMailHeader = isMailHeader || strings.Contains(value, SubjectTag) || hasDate(value)
	}
	return found
}

// attributionLines counts the lines at the end that make up an attribution, which may be wrapped.
func (e Earlier) attributionLines(lines []string) int {
	var last []string
	for _, line := range lines[max(0, len(lines)-maxAttributionLines):] {
		last = append(last, unquoted(line))
	}
	if count := attributionLines(last); count > 0 {
		return count
	}
	fewestNeeded, joined := 0, ""
	for count := 1; count <= len(last); count++ {
		line := last[len(last)-count]
		if count > 1 && !wrapsInto(line, joined) {
			break
		}
		joined = strings.TrimSpace(line + " " + joined)
		if !e.attributesToHub(joined) {
			continue
		}
		if hasTimestamp(joined) {
			return count
		}
		if fewestNeeded == 0 {
			fewestNeeded = count
		}
	}
	return fewestNeeded
}

// attributesToHub reports whether a line names the hub in the way of an attribution, and not of a sentence about it.
func (e Earlier) attributesToHub(line string) bool {
	if !isShort(line) {
		return false
	}
	hasName := strings.Contains(line, e.HubName)
	if !endsInColon(line) {
		return strings.Contains(line, e.HubName+" <") && e.holdsHubAddress(line)
	}
	isBare := strings.HasPrefix(line, e.HubName+" ") && len(strings.Fields(line)) <= 1+maxLabelWords
	isDated := hasDate(line) || clockTime().MatchString(line)
	return e.holdsHubAddress(line) || isBare || hasName && isDated
}

// holdsHubAddress also finds the address with a token in it.
func (e Earlier) holdsHubAddress(line string) bool {
	user, domain, _ := strings.Cut(strings.ToLower(e.HubAddress), "@")
	line = strings.ToLower(line)
	hasTokenAddress := strings.Contains(line, user+"+") && strings.Contains(line, "@"+domain)
	return hasTokenAddress || strings.Contains(line, user+"@"+domain)
}

func isRule(line string) bool {
	return isShort(line) && (isSeparator(line) || titledRule().MatchString(line))
}

func withoutGap(lines []string) []string {
	for range maxGapLines {
		if len(lines) == 0 || unquoted(lines[len(lines)-1]) != "" {
			break
		}
		lines = lines[:len(lines)-1]
	}
	return lines
}

func unquoted(line string) string { return strings.TrimSpace(strings.TrimLeft(line, "> ")) }
