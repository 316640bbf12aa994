package text

import (
	"bytes"
	"regexp"
)

// jsonEscapes matches, in order of preference: a surrogate pair, half of one
// (captured), and any other escape.
var jsonEscapes = regexp.MustCompile(`(?i)\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f])|\\.`)

// HasLoneSurrogate reports whether JSON holds half a character, which would be decoded as U+FFFD.
func HasLoneSurrogate(raw []byte) bool {
	// Most JSON has no surrogate at all, and the pattern is slow on a long text.
	if !bytes.Contains(raw, []byte(`\ud`)) && !bytes.Contains(raw, []byte(`\uD`)) {
		return false
	}
	for {
		match := jsonEscapes.FindSubmatchIndex(raw)
		if match == nil {
			return false
		}
		isHalf := match[2] >= 0
		if isHalf {
			return true
		}
		raw = raw[match[1]:]
	}
}
