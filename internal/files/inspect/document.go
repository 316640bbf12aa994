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

// document searches the compressed parts of a zip-based document; the caller
// searches the rest. It goes from header to header, without archive/zip,
// because a document within an archive or another document is only a stream.
func (p *pass) document(at place, r io.Reader, depth int) error {
	if depth > maxDocumentDepth {
		return at.refuse(fmt.Sprintf("nests documents over %d deep", maxDocumentDepth), "Send the inner ones separately.")
	}
	packed := bufio.NewReaderSize(sticky(r), 32<<10)
	for {
		header, err := nextPart(packed)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if p.parts++; p.parts > maxDocumentParts {
			return p.top.refuse(fmt.Sprintf("has over %d document parts", maxDocumentParts), packLess)
		}
		if err := checkZipMethod(at, header.Flags, header.Method); err != nil {
			return err
		}
		if header.Method == zip.Store || header.PackedSize == 0 && header.Flags&zipDescriptorFlag == 0 {
			continue
		}
		if _, err := packed.Discard(int(header.NameSize) + int(header.ExtraSize)); err != nil {
			return err
		}
		if err := p.part(at, p.expand(flate.NewReader(packed)), depth); err != nil {
			return err
		}
	}
}

func (p *pass) part(at place, r io.Reader, depth int) error {
	part := bufio.NewReader(sticky(r))
	head, _ := part.Peek(8) // an error comes again below
	searching := p.search(at)
	if s, ok := searching.(*search); ok && bytes.Contains(head, []byte("<")) {
		s.views = append(s.views, view{add: new(xmlText).append})
	}
	r = sticky(io.TeeReader(part, searching))
	if hasAt(head, 0, zipLocalMagic) {
		if err := p.document(at, r, depth+1); err != nil {
			return err
		}
	}
	if _, err := io.Copy(io.Discard, r); err != nil {
		return err
	}
	return searching.Close()
}

// nextPart reads up to the end of the next local header's fixed part.
func nextPart(r *bufio.Reader) (header zipLocalHeader, err error) {
	for {
		if _, err := r.Peek(zipLocalSize); err != nil {
			return header, err
		}
		ahead, _ := r.Peek(r.Buffered())
		skip := bytes.Index(ahead, []byte(zipLocalMagic))
		switch {
		case skip < 0:
			skip = len(ahead) - len(zipLocalMagic)
		case skip > 0:
		// A stored picture or film can hold the magic by chance, but hardly with a known version and method.
		case ahead[4] > 63 || ahead[5] > 20 || le.Uint16(ahead[8:]) > 99:
			skip = len(zipLocalMagic)
		default:
			err := binary.Read(r, le, &header)
			return header, err
		}
		_, _ = r.Discard(skip) // these bytes are buffered
	}
}

// xmlText drops tags, because word processors split a word wherever its style or spelling mark changes.
type xmlText struct {
	inTag bool
	last  [3]byte // of the tag so far
}

func (x *xmlText) append(text, data []byte) []byte {
	for _, b := range data {
		switch {
		case b == '<':
			x.inTag = true
		case !x.inTag:
			text = append(text, b)
		case b == '>':
			x.inTag = false
			if x.endsLine() {
				text = append(text, '\n')
			}
		default:
			x.last = [3]byte{x.last[1], x.last[2], b}
		}
	}
	return text
}

// endsLine holds for a paragraph, line break or cell.
func (x *xmlText) endsLine() bool {
	for _, ending := range []string{":p", "/p", "br/", "/si", "/c"} {
		if hasAt(x.last[:], len(x.last)-len(ending), ending) {
			return true
		}
	}
	return false
}
