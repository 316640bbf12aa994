package inspect

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
)

const gzipMagic = "\x1f\x8b"

// checkGzip checks what a gzip file holds, as if that had been given instead.
// It may hold a tar only if it is not itself an entry of an archive.
func (c *checker) checkGzip(at subject, name string, r io.Reader) (*Archive, error) {
	// The packed bytes are searched too, since the header has a name and a comment in plain text.
	packedSearch := c.newSearch(at)
	packed := bufio.NewReaderSize(stickyErrors(io.TeeReader(r, packedSearch)), bufferSize)
	member, err := gzip.NewReader(packed)
	if err != nil {
		return nil, err
	}
	storedName := member.Name // Reading on replaces it with the next member's.
	// A refusal of the stored name comes before one of the content, but needs the format that open finds.
	inner, found, openErr := c.open(at, gunzippedName(name), "", allMembers(at, member, packed))
	if err := c.checkStoredName(at, storedName, found); err != nil {
		return nil, err
	}
	if openErr != nil {
		return nil, openErr
	}

	if found == tarred && !c.inArchive {
		archive, err := c.checkTar(inner, "tgz")
		if err != nil {
			return nil, err
		}
		return archive, packedSearch.Close()
	}
	if err := c.checkContent(at, found, c.countExpanded(inner)); err != nil {
		return nil, err
	}
	return nil, packedSearch.Close()
}

// checkStoredName judges the name in a gzip header, under which some programs unpack the file.
func (c *checker) checkStoredName(gzipFile subject, name string, found format) error {
	if name == "" {
		return nil
	}
	at, ext := gzipFile.entry(name), extension(name)
	if err := checkLabel(at, ext, ""); err != nil {
		return err
	}
	if !c.sending {
		return nil
	}
	isDocument := found == document && listed(documentExtensions, ext)
	if listed(secretExtensions, ext) && !isDocument {
		return at.keyFile(ext)
	}
	if err := checkSecretName(at, path.Base(name)); err != nil {
		return err
	}
	return checkSecretComponents(at, name)
}

// checkGzipSize saves seconds of decompression where the size that ends a gzip
// file is already too much. A small size proves nothing, so what is read is counted all the same.
func (c *checker) checkGzipSize(data *io.SectionReader) error {
	const (
		sizeBytes        = 4
		bestDeflateRatio = 1032
	)
	end := readUpTo(data, data.Size()-sizeBytes, sizeBytes)
	if len(end) < sizeBytes {
		return nil
	}
	declared := int64(littleEndian.Uint32(end))
	plausible := declared <= data.Size()*bestDeflateRatio
	if declared > maxInput && plausible {
		return c.outermost.refuse(fmt.Sprintf("expands to over %d MiB, or was cut short", maxData/mib), "It needs splitting into smaller files, or a fresh copy.")
	}
	return nil
}

// gunzippedName is the name that gunzip would give the content.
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

// allMembers reads a gzip file, which may be several that were joined, called
// members. Unlike [gzip.Reader] alone, it accepts the zeros with which BSD tar pads what it writes to a pipe.
func allMembers(at subject, member *gzip.Reader, packed *bufio.Reader) io.Reader {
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
			if next, _ := packed.Peek(1); !hasAt(next, 0, gzipMagic[:1]) {
				// No member follows.
				if err := onlyZeros(at, packed); err != nil {
					return 0, err
				}
				return 0, io.EOF
			}
			if err := member.Reset(packed); err != nil {
				return 0, at.damaged(trailingData)
			}
		}
	})
}
