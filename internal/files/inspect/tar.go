package inspect

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"strings"
)

// checkTar checks a tar entry by entry. format is the [Archive.Format] to report.
func (c *checker) checkTar(r io.Reader, format string) (*Archive, error) {
	metadata := &tarMetadata{at: c.outermost, search: c.newSearch(c.outermost)}
	r = stickyErrors(io.TeeReader(r, metadata))

	list, entries := c.newListing(format), tar.NewReader(r)
	for {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		name := entryName(header.Name)
		if reason := unusualTarEntry(header); reason != "" {
			return nil, c.outermost.entry(name).refuse(reason, repack)
		}
		if header.Typeflag == tar.TypeXGlobalHeader {
			continue // It is no entry. git archive notes its commit in one.
		}
		metadata.inEntry = true
		if err := list.add(Entry{Name: name, Size: header.Size, Dir: header.Typeflag == tar.TypeDir}, entries); err != nil {
			return nil, err
		}
		metadata.inEntry = false
	}
	if err := onlyZeros(c.outermost, r); err != nil {
		return nil, err
	}
	return &list.archive, metadata.search.Close()
}

// tarMetadata is given every byte of a tar. It limits and searches those that
// lie outside the entries' data: the headers, the padding and the end.
type tarMetadata struct {
	at      subject
	search  io.WriteCloser
	inEntry bool
	size    int
}

func (m *tarMetadata) Write(data []byte) (int, error) {
	if m.inEntry {
		return len(data), nil
	}
	m.size += len(data)
	if m.size > maxTarMetadata {
		return 0, m.at.refuse(fmt.Sprintf("has over %d MiB of headers and padding", maxTarMetadata/mib), repack)
	}
	return m.search.Write(data)
}

// unusualTarEntry says why an entry is not an ordinary file or folder, or returns "".
func unusualTarEntry(header *tar.Header) string {
	global := header.Typeflag == tar.TypeXGlobalHeader
	sparse := header.Typeflag == tar.TypeGNUSparse
	for key := range header.PAXRecords {
		// Other programs obey these, and would unpack something that was not checked.
		if global && listed("path linkpath size", key) {
			return "is a header that changes the entries after it"
		}
		if strings.HasPrefix(key, "GNU.sparse.") {
			sparse = true
		}
	}
	switch {
	case sparse:
		return "is a sparse file"
	case !global && header.Typeflag != tar.TypeReg && header.Typeflag != tar.TypeDir:
		return notOrdinary
	}
	return ""
}

// onlyZeros reads the rest of r, which may be padding and nothing else.
func onlyZeros(at subject, r io.Reader) error {
	_, err := io.Copy(writerFunc(func(data []byte) (int, error) {
		if !allZero(data) {
			return 0, at.damaged(trailingData)
		}
		return len(data), nil
	}), r)
	return err
}
