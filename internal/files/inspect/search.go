package inspect

import (
	"bytes"
	"io"

	"github.com/wigwag-mcp/wigwag/internal/credential"
)

func secretIn(text string) bool { return credential.Find([]byte(text), 0, len(text)) != "" }

// A view is one reading of a stream, searched as it grows.
type view struct {
	add      func(pending, data []byte) []byte
	pending  []byte
	searched int
}

// A search is a writer that fails with a refusal when it is given a secret.
// Close searches the last bytes.
type search struct {
	at    place
	views []view
}

// newSearch reads a stream as it is, and without NULs, which finds UTF-16 and UTF-32 text.
func newSearch(at place) *search {
	asItIs := func(pending, data []byte) []byte { return append(pending, data...) }
	return &search{at, []view{{add: asItIs}, {add: appendWithoutNULs}}}
}

func appendWithoutNULs(pending, data []byte) []byte {
	if bytes.IndexByte(data, 0) < 0 {
		return append(pending, data...)
	}
	for _, b := range data {
		if b != 0 {
			pending = append(pending, b)
		}
	}
	return pending
}

func (s *search) Write(data []byte) (int, error) {
	for i := range s.views {
		s.views[i].pending = s.views[i].add(s.views[i].pending, data)
	}
	return len(data), s.advance(credential.LookAhead)
}

func (s *search) Close() error { return s.advance(0) }

// advance searches all but each view's last bytes, where a secret may be incomplete.
func (s *search) advance(holdBack int) error {
	for i := range s.views {
		v := &s.views[i]
		end := len(v.pending) - holdBack
		if end <= v.searched {
			continue
		}
		if what := credential.Find(v.pending, v.searched, end); what != "" {
			return s.at.refuse("holds what looks like "+what, "Take it out and try again; wigwag sends no secrets.")
		}
		v.searched = min(end, credential.LookBehind)
		v.pending = append(v.pending[:0], v.pending[end-v.searched:]...)
	}
	return nil
}

// noSearch stands in for a [search] in a pass that does not search.
type noSearch struct{ io.Writer }

func (noSearch) Close() error { return nil }
