package reader

// This file gives the form in which a reply is compared with the hub's mails.

import (
	"html"
	"strings"
	"unicode"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

var (
	// angledLink and parenthesizedLink are the target that mail programs write after a link's text.
	angledLink        = text.LazyRegexp(`<(mailto:|https?://)[^\s<>]*>`)
	parenthesizedLink = text.LazyRegexp(`\(https?://[^\s()]*\)`)
	webAddress        = text.LazyRegexp(`https?://[\w./?#&=%+~:@,;!-]*[\w/=]`)
	// initials are a quote mark such as "W> ".
	initials = text.LazyRegexp(`^([\s>|:]*[A-Z]{1,3}>)+`)
)

// normalize drops from a line what quoting, wrapping and gateways add or change.
func normalize(line string) string {
	line = html.UnescapeString(line)
	if strings.Contains(line, ">") {
		line = angledLink().ReplaceAllString(line, "")
		line = initials().ReplaceAllString(line, "")
	}
	if strings.Contains(line, "://") {
		line = parenthesizedLink().ReplaceAllString(line, "")
		line = webAddress().ReplaceAllString(line, "URL") // Gateways rewrite them.
	}
	return strings.Map(func(r rune) rune {
		if isIncidental(r) {
			return -1
		}
		return r
	}, line)
}

func isIncidental(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune(`>|:*"'“”‘’`+undecoded, r) || unicode.In(r, unicode.Cf, unicode.Variation_Selector)
}

// A flatText is all of a text's lines, normalized and joined.
type flatText struct {
	all string
	// ends has the offset at which each line ends.
	ends []int
}

func flatten(lines []string) *flatText {
	flat := &flatText{}
	var all strings.Builder
	for _, line := range lines {
		all.WriteString(normalize(line))
		flat.ends = append(flat.ends, all.Len())
	}
	flat.all = all.String()
	return flat
}

// start is the offset at which a line starts.
func (t *flatText) start(line int) int {
	if line == 0 {
		return 0
	}
	return t.ends[line-1]
}
