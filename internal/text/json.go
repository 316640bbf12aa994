package text

import "regexp"

// escapes matches, in order of preference: a surrogate pair, half of one
// (captured), and any other escape.
var escapes = regexp.MustCompile(`(?i)\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f])|\\.`)

// HasLoneSurrogate reports whether JSON holds half a character, which would be decoded as U+FFFD.
func HasLoneSurrogate(raw []byte) bool {
	for {
		match := escapes.FindSubmatchIndex(raw)
		if match == nil || match[2] >= 0 {
			return match != nil
		}
		raw = raw[match[1]:]
	}
}
