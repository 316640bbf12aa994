package inspect

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
)

// A pass reads one file once, from start to end, and stops at the first refusal.
type pass struct {
	ctx       context.Context
	sending   bool     // apply the rules for secret names, and open documents
	searching bool     // search the content for secrets
	dst       *os.Root // where to unpack, if anywhere

	top      place
	expanded int64 // bytes that came out of archives, gzip and documents
	parts    int   // of documents
	diskErr  error // kept apart, so that it is not taken for damage to the file
}

func (p *pass) run(f File) (*Archive, error) {
	p.top = placeOf(f.Name)
	archive, err := p.file(f)
	if failure := cmp.Or(p.ctx.Err(), p.diskErr); failure != nil {
		return nil, fmt.Errorf("check a file: %w", failure)
	}
	if err != nil {
		return nil, p.top.unreadable(err)
	}
	return archive, nil
}

func (p *pass) file(f File) (*Archive, error) {
	data := io.NewSectionReader(readerAtFunc(func(buf []byte, offset int64) (int, error) {
		if err := p.ctx.Err(); err != nil {
			return 0, err
		}
		n, err := f.Data.ReadAt(buf, offset)
		if n < len(buf) { // within Size, even EOF is a failure
			return n, p.disk(err)
		}
		return n, nil
	}), 0, f.Size)

	r, found, err := p.open(p.top, f.Name, f.Type, data)
	switch {
	case err != nil:
		return nil, err
	case found == plain && !p.searching, found == document && !p.sending:
		return nil, nil
	case found != plain && f.Size > maxInput:
		return nil, p.top.refuse(fmt.Sprintf("is over %d MiB", maxInput/mib), packLess)
	case found == zipped:
		return p.zip(data)
	case found == tarred:
		return p.tar(r, "tar")
	case found == gzipped:
		if err := p.checkGzipSize(data); err != nil {
			return nil, err
		}
		return p.gzip(p.top, f.Name, r, true)
	}
	return nil, p.content(p.top, found, r)
}

// open applies the type check to a stream, and returns a reader of all of it.
func (p *pass) open(at place, name, mimeType string, r io.Reader) (*bufio.Reader, format, error) {
	buffered := bufio.NewReaderSize(sticky(r), 32<<10)
	head, err := buffered.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, 0, at.unreadable(err)
	}
	found, err := p.checkType(at, name, mimeType, head)
	return buffered, found, err
}

// content reads to the end of a file that may not be an archive.
func (p *pass) content(at place, found format, r io.Reader) error {
	if found != plain && found != document {
		return at.refuse("is an archive within an archive", repack)
	}
	search := p.search(at)
	r = sticky(io.TeeReader(r, search))
	if found == document && p.sending {
		if err := p.document(at, r, 1); err != nil {
			return at.unreadable(err)
		}
	}
	if _, err := io.Copy(io.Discard, r); err != nil {
		return at.unreadable(err)
	}
	return search.Close()
}

func (p *pass) search(at place) io.WriteCloser {
	if !p.searching {
		return noSearch{io.Discard}
	}
	return newSearch(at)
}

// expand counts what r yields against the limit on data.
func (p *pass) expand(r io.Reader) io.Reader {
	return readerFunc(func(buf []byte) (int, error) {
		n, err := r.Read(buf)
		p.expanded += int64(n)
		if stop := cmp.Or(p.ctx.Err(), p.roomFor(0)); stop != nil {
			return 0, stop
		}
		return n, err
	})
}

func (p *pass) roomFor(size uint64) error {
	if size > maxData || p.expanded+int64(size) > maxData {
		return p.top.refuse(fmt.Sprintf("expands to over %d MiB", maxData/mib), packLess)
	}
	return nil
}

// disk notes a failure to read the file or to write what is unpacked.
func (p *pass) disk(err error) error {
	p.diskErr = cmp.Or(p.diskErr, err)
	return err
}

// sticky repeats r's first error, which bufio and io.ReadFull may each report once or drop.
func sticky(r io.Reader) io.Reader {
	var err error
	return readerFunc(func(buf []byte) (n int, _ error) {
		if err == nil {
			n, err = r.Read(buf)
		}
		return n, err
	})
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(buf []byte) (int, error) { return f(buf) }

type readerAtFunc func([]byte, int64) (int, error)

func (f readerAtFunc) ReadAt(buf []byte, offset int64) (int, error) { return f(buf, offset) }

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }
