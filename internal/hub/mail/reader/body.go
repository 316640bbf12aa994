package reader

import (
	"errors"
	"io"
	"strings"
	"unicode"

	"github.com/emersion/go-message"
	"github.com/emersion/go-message/charset"
	"golang.org/x/text/encoding/charmap"
)

func init() {
	// Mail labelled Latin-1 is often Windows-1252, which only adds to it.
	charset.RegisterEncoding("iso-8859-1", charmap.Windows1252)
}

// A part is the whole mail, or one of its MIME parts.
type part struct {
	*message.Entity
	// undecodable says that its charset or transfer encoding is unknown, which matters only if it is text.
	undecodable bool
}

// newPart takes both results of the library's readers, which return an entity
// together with an error if they know its structure but cannot decode it.
func newPart(entity *message.Entity, decodingErr error) part {
	return part{Entity: entity, undecodable: decodingErr != nil}
}

// body gathers what a walk over the MIME parts finds besides the text.
type body struct {
	partsSeen      int
	hasAttachments bool
	// status holds the fields of a delivery report.
	status string
	// returnedID is the Message-ID of the first enclosed mail.
	returnedID string
}

// read returns the text of a part that is nested depth deep. With an error, it is the text so far.
func (b *body) read(p part, depth int) (string, error) {
	b.partsSeen++
	if b.partsSeen > MaxParts || depth > MaxDepth {
		return "", tooLarge("it has over %d parts, or parts over %d deep; send it as plain text", MaxParts, MaxDepth)
	}
	mediaType, params, _ := p.Header.ContentType() // A damaged one comes back as it was written.
	mediaType = keyword(mediaType)
	if parts := p.MultipartReader(); parts != nil {
		return b.readMultipart(parts, mediaType, depth)
	}
	isText := mediaType == "text/plain" || mediaType == "text/html"
	isAttached := depth > 0 && keyword(p.Header.Get("Content-Disposition")) == "attachment"
	if !isText || isAttached {
		b.leaveOut(p, mediaType)
		return "", nil
	}
	if p.undecodable {
		return "", malformed("its text names an unknown charset or encoding")
	}
	return readText(p.Body, mediaType, params)
}

// leaveOut records a part that is not the sender's text, with what it says if it belongs to a bounce.
func (b *body) leaveOut(p part, mediaType string) {
	switch mediaType {
	case "application/pgp-signature", "application/pkcs7-signature", "application/x-pkcs7-signature", "text/x-amp-html", "text/watch-html":
		return // The sender would not miss these.
	case "message/delivery-status", "message/global-delivery-status":
		b.status, _ = readText(p.Body, mediaType, nil) // The start of a damaged report is still of use.
	case "message/rfc822", "message/global", "text/rfc822-headers", "message/global-headers":
		enclosed, _ := message.ReadWithOptions(p.Body, &message.ReadOptions{MaxHeaderBytes: MaxHeaderBytes})
		if enclosed != nil && b.returnedID == "" {
			b.returnedID = messageID(enclosed.Header)
		}
	}
	b.hasAttachments = true
}

// readMultipart joins the texts of a multipart's parts. Of alternatives it takes
// the first that has any, which is the plainest.
func (b *body) readMultipart(parts message.MultipartReader, mediaType string, depth int) (string, error) {
	var texts []string
	soFar := func() string { return strings.Join(texts, "\n\n") }
	for {
		entity, err := parts.NextPart()
		// Only a bare EOF is the closing boundary; a wrapped one is a mail cut short.
		if err == io.EOF { //nolint:errorlint // see above
			return soFar(), nil
		}
		if entity == nil {
			return soFar(), malformed("its parts are damaged or cut short")
		}
		text, err := b.read(newPart(entity, err), depth+1)
		repeatsEarlier := mediaType == "multipart/alternative" && len(texts) > 0
		if !isBlank(text) && !repeatsEarlier {
			texts = append(texts, strings.Trim(text, "\n"))
		}
		if err != nil {
			return soFar(), err
		}
	}
}

// readText returns a part's content as plain text. With an error, it is the text so far.
func readText(content io.Reader, mediaType string, params map[string]string) (string, error) {
	data, err := io.ReadAll(content)
	text := clean(string(data))
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return text, malformed("its text is cut short")
	case err != nil:
		return text, malformed("its text is not in the encoding that it names")
	case mediaType == "text/html":
		return clean(htmlText(text)), nil // Entities can spell control characters.
	case strings.EqualFold(params["format"], "flowed"):
		return unflow(text, params["delsp"]), nil
	}
	return text, nil
}

const byteOrderMark = '\ufeff'

// clean gives valid UTF-8 with no control characters but "\n" and "\t".
func clean(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r':
			return '\n'
		case r == '\n', r == '\t':
			return r
		case r == byteOrderMark, unicode.IsControl(r):
			return -1
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
