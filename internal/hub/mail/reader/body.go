package reader

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode"
)

// errPartsDamaged is also how a mail over [MaxBytes] ends.
var errPartsDamaged = malformed("its parts are damaged or cut short")

// body gathers what a walk over the MIME parts finds besides the text.
type body struct {
	// mailBytes is the size of the whole mail.
	mailBytes int
	// partsSeen and markupSeen count toward [MaxParts] and [MaxMarkupBytes].
	partsSeen  int
	markupSeen int64
	// files have their content in decoded.
	files   []File
	decoded bytes.Buffer
	// pages are the parts in HTML, which say where the pictures are.
	pages []string
}

// read returns the text of a part. parents has the types of the multiparts
// that it is in, outermost first. With an error, it is the text so far.
func (b *body) read(p part, parents []string) (string, error) {
	b.partsSeen++
	if b.partsSeen > MaxParts || len(parents) > MaxDepth {
		return "", tooLarge("it has over %d parts, or parts over %d deep; send it with fewer attachments", MaxParts, MaxDepth)
	}
	if strings.HasPrefix(p.mediaType, "multipart/") {
		return b.readMultipart(p, parents)
	}
	name, isReadable := fileName(p.header)
	isText := p.mediaType == "text/plain" || p.mediaType == "text/html"
	isAttached := len(parents) > 0 && keyword(p.header.Get("Content-Disposition")) == "attachment"
	// Apple Mail and mutt attach a text file as "inline", so its name is all that tells it from the sender's words.
	if isText && !isAttached && name == "" && isReadable {
		return b.readText(p)
	}
	if isPackaging(p, name, parents) {
		return "", nil
	}
	file := b.readFile(p, name)
	file.NameLost = !isReadable
	b.files = append(b.files, file)
	return "", nil
}

// readMultipart joins the texts of a multipart's parts. Of alternatives it takes
// the first that has any, which is the plainest.
func (b *body) readMultipart(multipart part, parents []string) (string, error) {
	parts := newPartReader(multipart)
	var texts []string
	soFar := func() string { return strings.Join(texts, "\n\n") }
	for {
		next, err := parts.next()
		// Only a bare EOF is the closing boundary; a wrapped one is a mail cut short.
		if err == io.EOF { //nolint:errorlint // see above
			return soFar(), nil
		}
		if err != nil {
			return soFar(), errPartsDamaged
		}
		text, err := b.read(next, append(parents, multipart.mediaType))
		repeatsEarlier := multipart.mediaType == "multipart/alternative" && len(texts) > 0
		if !isBlank(text) && !repeatsEarlier {
			texts = append(texts, strings.Trim(text, "\n"))
		}
		if err != nil {
			return soFar(), err
		}
	}
}

// readText returns a part's content as plain text. With an error, it is the text so far.
func (b *body) readText(p part) (string, error) {
	content, err := p.asText()
	if err != nil {
		return "", malformed("its text names an unknown charset or encoding")
	}
	var data strings.Builder
	size, err := io.Copy(&data, io.LimitReader(content, MaxMarkupBytes+1-b.markupSeen))
	b.markupSeen += size
	text := clean(p.markUndecoded(data.String()))
	switch {
	case b.markupSeen > MaxMarkupBytes:
		return text, tooLarge("its text and HTML are over %d MiB; send a shorter one, with any pictures as attachments", MaxMarkupBytes>>20)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return text, malformed("its text is cut short")
	case err != nil:
		return text, malformed("its text is not in the encoding that it names")
	case p.mediaType == "text/html":
		b.pages = append(b.pages, text)
		return clean(htmlText(text)), nil // Entities can spell control characters.
	case strings.EqualFold(p.params["format"], "flowed"):
		return unflow(text, p.params["delsp"]), nil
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
