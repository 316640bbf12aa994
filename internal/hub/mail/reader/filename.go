package reader

import (
	"io"
	"mime"
	"strings"

	"github.com/emersion/go-message"
	"github.com/emersion/go-message/charset"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// maxNameFieldBytes is as much of a header field as is searched for a name. The longest name takes a third of it.
const maxNameFieldBytes = 10 << 10

var (
	// nameCharset is the start of a name in the form of RFC 2231. Its second group is the charset.
	nameCharset = text.LazyRegexp(`(?i)(name\*(?:0\*)?\s*=\s*"?)([\w-]*)'`)
	// looseName is a name as scripts write it, without the quotes that it needs.
	looseName = text.LazyRegexp(`(?i);\s*(?:file)?name\s*=\s*(?:"([^"]*)"|([^;]*))`)
)

// fileName returns the name that a part's header gives it, or "", and reports whether its charset could be read.
func fileName(h message.Header) (string, bool) {
	name, label := nameIn(h.Get("Content-Disposition"), "filename")
	if name == "" {
		name, label = nameIn(h.Get("Content-Type"), "name")
	}
	decoder, err := charset.Reader(label, strings.NewReader(name))
	if err != nil {
		return oneLine(name), false
	}
	decoded, _ := io.ReadAll(decoder) // Reading a string does not fail.
	// RFC 2047 forbids encoded words here, but Gmail and Outlook write them.
	return headerText(string(decoded))
}

// nameIn returns the bytes of one parameter of a header field, and the label of their charset if they have one.
func nameIn(field, parameter string) (name, label string) {
	field = text.CutBytes(field, maxNameFieldBytes)
	// The library drops a value in any charset but UTF-8. Told that it is UTF-8, it hands over the bytes.
	relabelled := nameCharset().ReplaceAllString(field, "${1}utf-8'")
	_, params, err := mime.ParseMediaType(relabelled)
	if err != nil {
		return submatch(looseName().FindStringSubmatch(field)), ""
	}
	if match := nameCharset().FindStringSubmatch(field); match != nil {
		label = match[2]
	}
	return params[parameter], label
}
