package reader

import (
	"io"
	"math"

	"github.com/emersion/go-message"
	"github.com/emersion/go-message/textproto"
)

// A part is the whole mail, or one of its MIME parts. Its content can be read once.
type part struct {
	header    message.Header
	mediaType string
	params    map[string]string
	// encoded is the content as the mail has it.
	encoded io.Reader
}

func newPart(fields textproto.Header, encoded io.Reader) part {
	header := message.Header{Header: fields}
	mediaType, params, _ := header.ContentType() // A damaged one comes back as it was written.
	return part{header: header, mediaType: keyword(mediaType), params: params, encoded: encoded}
}

// asText gives the content in UTF-8. It fails if the charset or the transfer encoding is unknown.
func (p part) asText() (io.Reader, error) {
	entity, err := message.New(p.header, p.encoded)
	return entity.Body, err
}

// asBytes undoes the transfer encoding alone, so that a text file keeps its charset.
func (p part) asBytes() (io.Reader, error) {
	const field = "Content-Transfer-Encoding"
	var encodingAlone message.Header
	encodingAlone.Set(field, p.header.Get(field))
	entity, err := message.New(encodingAlone, p.encoded)
	return entity.Body, err
}

// A partReader reads the parts of a multipart. The library puts no limit on their headers, so this does.
type partReader struct {
	source *io.LimitedReader
	parts  *textproto.MultipartReader
	last   io.Reader
}

func newPartReader(multipart part) *partReader {
	source := &io.LimitedReader{R: multipart.encoded}
	return &partReader{source: source, parts: textproto.NewMultipartReader(source, multipart.params["boundary"])}
}

// next returns a bare [io.EOF] at the closing boundary.
func (r *partReader) next() (part, error) {
	if r.last != nil {
		// What is left of it must not count as the next one's header.
		if _, err := io.Copy(io.Discard, r.last); err != nil {
			return part{}, err
		}
	}
	r.source.N = MaxHeaderBytes
	next, err := r.parts.NextPart()
	if err != nil {
		return part{}, err
	}
	r.source.N = math.MaxInt64
	r.last = next
	return newPart(next.Header, next), nil
}
