package reader

import (
	"cmp"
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

// fileName returns the name that a part's header gives it, or "".
func fileName(h message.Header) string {
	name := cmp.Or(nameIn(h.Get("Content-Disposition"), "filename"), nameIn(h.Get("Content-Type"), "name"))
	// RFC 2047 forbids encoded words here, but Gmail and Outlook write them.
	words := mime.WordDecoder{CharsetReader: charset.Reader}
	if decoded, err := words.DecodeHeader(name); err == nil {
		name = decoded
	}
	return oneLine(name)
}

// nameIn reads one parameter of a header field.
func nameIn(field, parameter string) string {
	field = text.CutBytes(field, maxNameFieldBytes)
	// The library drops a value in any charset but UTF-8. Told that it is UTF-8, it hands over the bytes.
	relabelled := nameCharset().ReplaceAllString(field, "${1}utf-8'")
	_, params, err := mime.ParseMediaType(relabelled)
	if err != nil {
		return submatch(looseName().FindStringSubmatch(field))
	}
	if label := nameCharset().FindStringSubmatch(field); label != nil {
		return inUTF8(params[parameter], label[2])
	}
	return params[parameter]
}

// inUTF8 leaves a name as it is if its charset is unknown.
func inUTF8(name, charsetName string) string {
	decoder, err := charset.Reader(charsetName, strings.NewReader(name))
	if err != nil {
		return name
	}
	decoded, _ := io.ReadAll(decoder) // A decoder replaces what it cannot read.
	return string(decoded)
}
