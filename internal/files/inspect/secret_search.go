package inspect

import (
	"bytes"
	"io"

	"github.com/wigwag-mcp/wigwag/internal/credential"
)

func holdsSecret(text string) bool { return credential.Find([]byte(text), 0, len(text)) != "" }

// A secretSearch is a writer that fails with a refusal when it is given a
// secret. It keeps only a small window of the stream. Close searches the last bytes.
//
// It guards against mistakes, and does not find a plain password, or a secret in base64, in a
// picture, in a PDF's compressed streams, in gzip inside a document or in a zip appended to another file.
type secretSearch struct {
	at    subject
	views []view
}

// A view is one way of reading the stream as text.
type view struct {
	// add appends what this view makes of data.
	add func(window, data []byte) []byte
	// window is the end of the text so far. Its first searched bytes are kept only as context for the rest.
	window   []byte
	searched int
}

// newSecretSearch reads a stream as it is, and also without its NULs, which finds secrets in UTF-16 and UTF-32 text.
func newSecretSearch(at subject) *secretSearch {
	appendUnchanged := func(window, data []byte) []byte { return append(window, data...) }
	return &secretSearch{at: at, views: []view{{add: appendUnchanged}, {add: appendWithoutNULs}}}
}

func appendWithoutNULs(window, data []byte) []byte {
	if bytes.IndexByte(data, 0) < 0 {
		return append(window, data...)
	}
	for _, b := range data {
		if b != 0 {
			window = append(window, b)
		}
	}
	return window
}

func (s *secretSearch) Write(data []byte) (int, error) {
	for i := range s.views {
		s.views[i].window = s.views[i].add(s.views[i].window, data)
	}
	return len(data), s.advance(credential.LookAhead)
}

func (s *secretSearch) Close() error { return s.advance(0) }

// advance searches each view but for its last holdBack bytes, where a secret may
// be incomplete, and then drops what is no longer needed.
func (s *secretSearch) advance(holdBack int) error {
	for i := range s.views {
		v := &s.views[i]
		end := len(v.window) - holdBack
		if end <= v.searched {
			continue
		}
		if what := credential.Find(v.window, v.searched, end); what != "" {
			return s.at.refuse("holds what looks like "+what, "Take it out and try again; wigwag sends no secrets.")
		}
		v.searched = min(end, credential.LookBehind)
		v.window = append(v.window[:0], v.window[end-v.searched:]...)
	}
	return nil
}

// noSearch takes the place of a [secretSearch] where none is wanted.
type noSearch struct{ io.Writer }

func (noSearch) Close() error { return nil }
