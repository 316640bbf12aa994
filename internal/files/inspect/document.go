package inspect

import (
	"archive/zip"
	"bufio"
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// partHeadSize is enough of a part to see a zip's magic, or XML's "<" after a byte order mark.
const partHeadSize = 8

// searchDocument looks for secrets in the compressed parts of a zip-based document,
// such as a .docx, and refuses it if it finds one. at names the document in a refusal.
// The caller searches its raw bytes, and so the parts that are not compressed.
//
// It goes from header to header, without archive/zip,
// because a document within an archive or another document is only a stream.
func (c *checker) searchDocument(at subject, r io.Reader, depth int) error {
	if depth > maxDocumentDepth {
		return at.refuse(fmt.Sprintf("nests documents over %d deep", maxDocumentDepth), "Send the inner ones separately.")
	}
	packed := bufio.NewReaderSize(stickyErrors(r), bufferSize)
	for {
		header, err := nextPart(packed)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		// The limit is for the whole file, so that nesting documents cannot multiply it.
		c.parts++
		if c.parts > maxDocumentParts {
			return c.outermost.refuse(fmt.Sprintf("has over %d document parts", maxDocumentParts), adviceToSplit)
		}
		if err := checkZipMethod(at, header.Flags, header.Method); err != nil {
			return err
		}
		// With the descriptor flag, the size follows the data, and the header says 0.
		isEmpty := header.PackedSize == 0 && header.Flags&zipDescriptorFlag == 0
		if header.Method == zip.Store || isEmpty {
			continue
		}
		if _, err := packed.Discard(int(header.NameSize) + int(header.ExtraSize)); err != nil {
			return err
		}
		// Counting the expanded bytes against their limit stops a zip bomb.
		expanded := c.countExpanded(flate.NewReader(packed))
		if err := c.searchPart(at, expanded, depth); err != nil {
			return err
		}
	}
}

// searchPart searches one decompressed part, which may be XML or another document.
func (c *checker) searchPart(at subject, r io.Reader, depth int) error {
	part := bufio.NewReader(stickyErrors(r))
	head, _ := part.Peek(partHeadSize) // An error comes again when the part is read.
	search := c.newSearch(at)
	isXML := bytes.Contains(head, []byte("<"))
	// A checker that does not look for secrets, as when it saves a file, gives another kind of writer.
	if secrets, isSearching := search.(*secretSearch); isSearching && isXML {
		secrets.alsoReadAsXML()
	}
	// The search refuses with a write error, which has to outlast the buffering in searchDocument.
	r = stickyErrors(io.TeeReader(part, search))
	if hasAt(head, 0, zipLocalMagic) {
		if err := c.searchDocument(at, r, depth+1); err != nil {
			return err
		}
	}
	if _, err := io.Copy(io.Discard, r); err != nil {
		return err
	}
	return search.Close() // This searches the last bytes.
}

// nextPart skips to the next local header, and reads its fixed part.
func nextPart(r *bufio.Reader) (header zipLocalHeader, err error) {
	for {
		if _, err := r.Peek(zipLocalSize); err != nil {
			return header, err
		}
		ahead, _ := r.Peek(r.Buffered())
		skip := bytes.Index(ahead, []byte(zipLocalMagic))
		if skip < 0 {
			skip = len(ahead) - len(zipLocalMagic) // The magic may start in the last bytes.
		}
		if skip == 0 {
			if isPlausibleHeader(ahead) {
				err := binary.Read(r, littleEndian, &header)
				return header, err
			}
			skip = len(zipLocalMagic)
		}
		_, _ = r.Discard(skip) // These bytes are buffered, so it cannot fail.
	}
}

// isPlausibleHeader tells a local header from a stored picture or film, which
// can hold the magic by chance, but hardly with a known version, system and method.
// It reads the raw bytes, since decoding would be slow on a file full of the magic.
func isPlausibleHeader(header []byte) bool {
	// These are the highest that the zip specification assigns. The system is the one that made the file.
	const lastVersion, lastSystem, lastMethod = 63, 20, 99
	version, system, method := header[4], header[5], littleEndian.Uint16(header[8:])
	return version <= lastVersion && system <= lastSystem && method <= lastMethod
}
