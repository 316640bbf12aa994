package credential

import (
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

var (
	keyFooter = text.LazyRegexp(`---- ?END |Private-MAC:`)
	// keyWord matches a run of base64, which JSON may have escaped. It also matches an
	// escaped line end and a variable, as words of their own, so that neither becomes part of a run.
	keyWord = text.LazyRegexp(`\\[nrt]|\$\{?\w+|(?:[A-Za-z0-9+/]|\\/|\\u002[bBfF])+(?:=|\\u003[dD])*`)
	// hereWord is the word that ends a shell's here-document.
	hereWord = text.LazyRegexp(`<<-?\s*['"\\]?([A-Za-z0-9+/=]+)`)
)

// maskKeys hides key material from each private key's header to its footer, or else to the end.
// Anything else between the two stays, since only a reader can tell that it is no command.
func maskKeys(text string) string {
	data := []byte(text)
	var out strings.Builder
	var hereWords map[string]bool
	done := 0
	for start, r := range prefixesIn(data, 0, len(data)) {
		if start < done || !r.keyHeader {
			continue
		}
		header := r.pattern.Find(data[start:])
		if header == nil {
			continue
		}
		if hereWords == nil {
			hereWords = hereWordsIn(text)
		}
		bodyStart, bodyEnd := start+len(header), len(text)
		if footer := keyFooter().FindStringIndex(text[bodyStart:]); footer != nil {
			bodyEnd = bodyStart + footer[0]
		}
		out.WriteString(text[done:bodyStart])
		out.WriteString(keyWord().ReplaceAllStringFunc(text[bodyStart:bodyEnd], func(word string) string {
			if hereWords[word] {
				return word // Hidden, it would make the commands after it look like data.
			}
			return maskKeyWord(word)
		}))
		done = bodyEnd
	}
	return out.String() + text[done:]
}

// hereWordsIn returns the set of words that end a here-document in text.
func hereWordsIn(text string) map[string]bool {
	words := map[string]bool{}
	for _, parts := range hereWord().FindAllStringSubmatch(text, -1) {
		words[parts[1]] = true
	}
	return words
}

// maskKeyWord hides one match of keyWord, if it looks like part of a key.
func maskKeyWord(word string) string {
	if !isKeyMaterial(word) {
		return word
	}
	// A leading + may belong to a diff. A leading / could start a path, so enough stays to tell.
	const pathShown = 6
	shown := len(word) - len(strings.TrimLeft(word, "+/"))
	if strings.Contains(word[:shown], "/") {
		shown = min(shown+pathShown, len(word))
	}
	return word[:shown] + Masked
}

// isKeyMaterial tells a line of a key from a command or a path, such as
// reboot or /sbin/reboot, which are written in base64's alphabet too.
func isKeyMaterial(word string) bool {
	const shortestLine = 20
	switch {
	case strings.HasPrefix(word, "$"):
		return false
	case word == strings.ToLower(word):
		return false
	case strings.Contains(word, "/"):
		return len(word) >= shortestLine && looksRandom(word)
	case strings.HasSuffix(word, "=="):
		return true // It is a key's last line, however short.
	}
	return len(word) >= shortestLine
}

// looksRandom tells base64 that has a / in it from a path. In random base64, two in
// three neighbouring characters differ in kind (lower case, upper case or digit). In a path, few do.
func looksRandom(word string) bool {
	// Where a file system ignores case, a path can be written to look random, as in /sBiN/rEbOoT.
	// But its parts stay short, so one part must be long. With a digit or a + in the word, less will do.
	longPart := 24
	if strings.ContainsAny(word, "0123456789+") {
		longPart = 12
	}
	if !slices.ContainsFunc(strings.Split(word, "/"), func(part string) bool { return len(part) >= longPart }) {
		return false
	}
	changes := 0
	for i := 1; i < len(word); i++ {
		before, after := kindOf(word[i-1]), kindOf(word[i])
		if before != after && before != symbol && after != symbol {
			changes++
		}
	}
	return changes >= len(word)/3
}
