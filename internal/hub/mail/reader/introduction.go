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
	// maxLabelWords is the most words in a header field's label, or in an attribution such as "wigwag a écrit :".
	maxLabelWords = 3
)

var (
	// titledRule is "-----Original Message-----" in any language.
	titledRule = text.LazyRegexp(`^-{4,}[^-]+-{4,}$`)
	dottedDate = text.LazyRegexp(`\d+\.\d+\.\d+`)
)

// introductionLines counts the lines at the end that are an attribution or a block of header fields, with the gap below.
func (e Earlier) introductionLines(lines []string) int {
	above := withoutGap(lines)
	count := e.headerBlockLines(above)
	isBlock := count > 0
	if !isBlock {
		var last []string
		for _, line := range above[max(0, len(above)-maxAttributionLines):] {
			last = append(last, unquoted(line))
		}
		count = attributionLines(last, func(line string) bool { return isAttribution(line) || e.attributesToHub(line) })
	}
	if count == 0 {
		return 0
	}
	above = above[:len(above)-count]
	if ruled := withoutGap(above); len(ruled) > 0 && isRule(unquoted(ruled[len(ruled)-1]), isBlock) {
		above = ruled[:len(ruled)-1]
	}
	return len(lines) - len(above)
}

// attributesToHub reports whether a line names the hub in the way of an attribution, and not of a sentence about it.
func (e Earlier) attributesToHub(line string) bool {
	if !isShort(line) || !strings.Contains(line, e.HubName) {
		return false
	}
	hasMailbox := strings.Contains(strings.NewReplacer(" ", "", `"`, "").Replace(line), e.HubName+"<") && e.holdsHubAddress(line)
	if hasMailbox {
		return true
	}
	if !endsInColon(line) {
		return false
	}
	words := strings.Fields(strings.TrimRight(line, ":："))
	endsInVerb := len(words) <= maxLabelWords && wrote().MatchString(words[len(words)-1])
	// A date such as 03.03.2026 would pass for a time too.
	hasTime := clockTime().MatchString(dottedDate().ReplaceAllString(line, ""))
	return endsInVerb || hasDate(line) && hasTime
}

// holdsHubAddress also finds the address with a token in it.
func (e Earlier) holdsHubAddress(line string) bool {
	user, domain, _ := strings.Cut(strings.ToLower(e.HubAddress), "@")
	line = strings.ToLower(line)
	hasTokenAddress := strings.Contains(line, user+"+") && strings.Contains(line, "@"+domain)
	return hasTokenAddress || strings.Contains(line, user+"@"+domain)
}

// isRule takes a rule with an unknown title only above a header block. Elsewhere the title is the sender's.
func isRule(line string, isAboveBlock bool) bool {
	return isShort(line) && (isSeparator(line) || isAboveBlock && titledRule().MatchString(line))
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
