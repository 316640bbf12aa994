package inspect

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
)

// A checker reads one file from start to end, with all that is packed in it,
// and stops at the first refusal. It is used once.
type checker struct {
	ctx context.Context
	// sending adds the rules for secret names, and opens documents.
	sending bool
	// searching adds the search for secrets in the content.
	searching bool
	// dst is where to unpack an archive, or nil.
	dst *os.Root

	// outermost names the file itself, as opposed to an entry in it.
	outermost subject
	// inArchive says that an archive's entries are being read.
	inArchive bool
	// expanded counts the bytes that came out of archives, gzip and documents, and parts the parts of documents.
	expanded int64
	parts    int
	// diskErr is the first failure of the disk. It is kept apart, so that it is not taken for damage to the file.
	diskErr error
}

func (c *checker) run(f File) (*Archive, error) {
	c.outermost = subjectOf(f.Name)
	archive, err := c.checkFile(f)
	// A decoder reports a cancelled context or a failing disk as damage, so those are looked at first.
	if c.ctx.Err() != nil {
		return nil, fmt.Errorf("check a file: %w", c.ctx.Err())
	}
	if c.diskErr != nil {
		return nil, fmt.Errorf("check a file: %w", c.diskErr)
	}
	if err != nil {
		return nil, c.outermost.unreadable(err)
	}
	return archive, nil
}

func (c *checker) checkFile(f File) (*Archive, error) {
	data := c.readerOf(f)
	r, found, err := c.open(c.outermost, f.Name, f.Type, data)
	if err != nil {
		return nil, err
	}
	switch {
	case found == plain && !c.searching, found == document && !c.sending:
		return nil, nil // Its type is all that matters.
	case found != plain && f.Size > maxInput:
		return nil, c.outermost.refuse(fmt.Sprintf("is over %d MiB", maxInput/mib), adviceToSplit)
	case found == zipped:
		return c.checkZip(data)
	case found == tarred:
		return c.checkTar(r, "tar")
	case found == gzipped:
		if err := c.checkGzipSize(data); err != nil {
			return nil, err
		}
		return c.checkGzip(c.outermost, f.Name, r)
	}
	return nil, c.checkContent(c.outermost, found, r)
}

// readerOf returns the file's bytes through a reader that stops with the context, and notes disk errors.
func (c *checker) readerOf(f File) *io.SectionReader {
	return io.NewSectionReader(readerAtFunc(func(buf []byte, offset int64) (int, error) {
		if err := c.ctx.Err(); err != nil {
			return 0, err
		}
		n, err := f.Data.ReadAt(buf, offset)
		if n < len(buf) {
			// The section reader asks for nothing past f.Size, so even EOF is a failure.
			return n, c.noteDiskError(err)
		}
		return n, nil
	}), 0, f.Size)
}

// open checks a stream's type by its first bytes, and returns a reader of all of it.
func (c *checker) open(at subject, name, mimeType string, r io.Reader) (*bufio.Reader, format, error) {
	buffered := bufio.NewReaderSize(stickyErrors(r), bufferSize)
	head, err := buffered.Peek(headSize)
	if errors.Is(err, io.EOF) {
		err = nil // It is a short file.
	}
	if err != nil {
		return nil, 0, at.unreadable(err)
	}
	found, err := c.checkType(at, name, mimeType, head)
	return buffered, found, err
}

// checkContent reads a file that is no archive to its end, and searches it.
// It refuses an archive, since only one inside another gets here.
func (c *checker) checkContent(at subject, found format, r io.Reader) error {
	if found != plain && found != document && found != compound {
		return at.refuse("is an archive within an archive", repack)
	}
	search := c.newSearch(at)
	r = stickyErrors(io.TeeReader(r, search))
	if found == compound {
		if err := checkCompound(at, r); err != nil {
			return err
		}
	}
	if found == document && c.sending {
		if err := c.searchDocument(at, r, 1); err != nil {
			return at.unreadable(err)
		}
	}
	if _, err := io.Copy(io.Discard, r); err != nil {
		return at.unreadable(err)
	}
	return search.Close()
}

// newSearch returns a [secretSearch], or a writer that takes anything if this checker does not search.
func (c *checker) newSearch(at subject) io.WriteCloser {
	if !c.searching {
		return noSearch{io.Discard}
	}
	return newSecretSearch(at)
}

// countExpanded counts what r yields against [maxData], and fails once that is passed.
func (c *checker) countExpanded(r io.Reader) io.Reader {
	return readerFunc(func(buf []byte) (int, error) {
		n, readErr := r.Read(buf)
		c.expanded += int64(n)
		if err := c.ctx.Err(); err != nil {
			return 0, err
		}
		if err := c.checkRoomFor(0); err != nil {
			return 0, err
		}
		return n, readErr
	})
}

// checkRoomFor refuses the file if size more bytes would pass [maxData].
func (c *checker) checkRoomFor(size uint64) error {
	// The first comparison keeps the sum from overflowing.
	if size > maxData || c.expanded+int64(size) > maxData {
		return c.outermost.refuse(fmt.Sprintf("expands to over %d MiB", maxData/mib), adviceToSplit)
	}
	return nil
}

// noteDiskError records a failure to read the file or to write what is unpacked, and returns it. err may be nil.
func (c *checker) noteDiskError(err error) error {
	if c.diskErr == nil {
		c.diskErr = err
	}
	return err
}
