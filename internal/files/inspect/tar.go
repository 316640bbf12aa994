package inspect

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"strings"
)

const notOrdinary = "is a link, device, pipe or other special entry"

func (p *pass) tar(r io.Reader, format string) (*Archive, error) {
	// Whatever is read outside an entry's data is metadata: headers, padding and the end.
	inEntry, metadata, search := false, 0, p.search(p.top)
	r = sticky(io.TeeReader(r, writerFunc(func(data []byte) (int, error) {
		if inEntry {
			return len(data), nil
		}
		if metadata += len(data); metadata > maxTarMetadata {
			return 0, p.top.refuse(fmt.Sprintf("has over %d MiB of headers and padding", maxTarMetadata/mib), repack)
		}
		return search.Write(data)
	})))

	list, entries := p.list(format), tar.NewReader(r)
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
			return nil, p.top.entry(name).refuse(reason, repack)
		}
		if header.Typeflag == tar.TypeXGlobalHeader { // git archive notes its commit in one
			continue
		}
		inEntry = true
		if err := list.add(name, header.Typeflag == tar.TypeDir, header.Size, entries); err != nil {
			return nil, err
		}
		inEntry = false
	}
	if err := onlyZeros(p.top, r); err != nil {
		return nil, err
	}
	return &list.archive, search.Close()
}

func unusualTarEntry(header *tar.Header) string {
	global := header.Typeflag == tar.TypeXGlobalHeader
	sparse := header.Typeflag == tar.TypeGNUSparse
	for key := range header.PAXRecords {
		sparse = sparse || strings.HasPrefix(key, "GNU.sparse.")
		// Other programs obey these, and would unpack something that was not checked.
		if global && listed("path linkpath size", key) {
			return "is a header that changes the entries after it"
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
func onlyZeros(at place, r io.Reader) error {
	_, err := io.Copy(writerFunc(func(data []byte) (int, error) {
		if !allZero(data) {
			return 0, at.damaged(trailingData)
		}
		return len(data), nil
	}), r)
	return err
}

const trailingData = "data follows its end"
