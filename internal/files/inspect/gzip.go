package inspect

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
)

// gzip checks what a gzip file holds, as if that had been given instead.
// Only the outermost file may hold a tar.
func (p *pass) gzip(at place, name string, r io.Reader, outermost bool) (*Archive, error) {
	search := p.search(at) // for the header's name and comment
	packed := bufio.NewReaderSize(sticky(io.TeeReader(r, search)), 32<<10)
	member, err := gzip.NewReader(packed)
	if err != nil {
		return nil, err
	}
	stored := member.Name // the next member replaces it
	inner, found, err := p.open(at, gunzippedName(name), "", members(at, member, packed))
	if err := cmp.Or(p.checkStoredName(at, stored, found), err); err != nil {
		return nil, err
	}
	if found == tarred && outermost {
		archive, err := p.tar(inner, "tgz")
		return archive, cmp.Or(err, search.Close())
	}
	return nil, cmp.Or(p.content(at, found, p.expand(inner)), search.Close())
}

// checkStoredName judges the name in a gzip header, to which some programs unpack.
func (p *pass) checkStoredName(at place, name string, found format) error {
	if name == "" {
		return nil
	}
	at, ext := at.entry(name), extension(name)
	if err := checkLabel(at, ext, ""); err != nil || !p.sending {
		return err
	}
	if onlyForKeys(ext) || listed(secretExtensions, ext) && found != document {
		return at.keyFile(ext)
	}
	return cmp.Or(checkSecretName(at, path.Base(name)), checkSecretComponents(at, name))
}

// checkGzipSize spares seconds of decompression when the size at a gzip file's end is already too much.
// A small size proves nothing, so what is read is counted all the same.
func (p *pass) checkGzipSize(data *io.SectionReader) error {
	const bestRatio = 1032 // of deflate
	end := readUpTo(data, data.Size()-4, 4)
	if len(end) == 4 && le.Uint32(end) > maxInput && int64(le.Uint32(end)) <= data.Size()*bestRatio {
		return p.top.refuse(fmt.Sprintf("expands to over %d MiB, or was cut short", maxData/mib), "It needs splitting into smaller files, or a fresh copy.")
	}
	return nil
}

func gunzippedName(name string) string {
	name = strings.TrimRight(name, ". ")
	stem := strings.TrimSuffix(name, path.Ext(name))
	switch extension(name) {
	case "gz", "gzip":
		return stem
	case "tgz":
		return stem + ".tar"
	}
	return name
}

// members reads every member of a gzip file. Unlike [gzip.Reader] alone,
// it accepts the zeros with which BSD tar pads what it writes to a pipe.
func members(at place, member *gzip.Reader, packed *bufio.Reader) io.Reader {
	return readerFunc(func(buf []byte) (int, error) {
		for {
			member.Multistream(false)
			n, err := member.Read(buf)
			if !errors.Is(err, io.EOF) {
				return n, err
			}
			if n > 0 {
				return n, nil
			}
			if next, _ := packed.Peek(1); !hasAt(next, 0, "\x1f") {
				return 0, cmp.Or(onlyZeros(at, packed), io.EOF)
			}
			if err := member.Reset(packed); err != nil {
				return 0, at.damaged(trailingData)
			}
		}
	})
}
