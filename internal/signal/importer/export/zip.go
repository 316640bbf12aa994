package export

// A zip is read where it lies. Nothing is unpacked under a name that it gives, so no path in it can escape.

import (
	"archive/zip"
	"errors"
	"io"
	"math"
	"os"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

const (
	zipMagic = "PK"
	// encryptedFlag marks an entry that has a password.
	encryptedFlag = 1

	// maxZipDirectory bounds the list of entries, which is held in memory. It is enough for about 300,000 files.
	maxZipDirectory = 64 << 20
	// A zip may unpack to freeZipBytes and maxZipRatio times its size. Lines of messages shrink about tenfold, and pictures not at all.
	freeZipBytes = 64 << 20
	maxZipRatio  = 200

	unpackInstead = "Unpack it, and give the folder."
)

func openZip(name string) (*Export, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, unreadable(name, err)
	}
	archive, err := readZip(file)
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	main, err := searchZip(archive).main(name)
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	return &Export{Path: name, tree: archive, main: main, closer: file}, nil
}

// readZip reads and checks a zip's list of entries.
func readZip(file *os.File) (*zip.Reader, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, unreadable(file.Name(), err)
	}
	source := &limitedReaderAt{from: file, room: maxZipDirectory}
	archive, err := zip.NewReader(source, info.Size())
	if source.room < 0 {
		return nil, fault.Invalid("%s lists more files than are read from a zip. %s", file.Name(), unpackInstead)
	}
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, unreadable(file.Name(), err)
	}
	source.room = math.MaxInt64

	// The reader fails past the size that an entry claims, so these sizes can be trusted.
	room := uint64(freeZipBytes + maxZipRatio*info.Size())
	for _, entry := range archive.File {
		switch {
		case entry.Flags&encryptedFlag != 0:
			return nil, fault.Invalid("%s has a password. %s", file.Name(), unpackInstead)
		case entry.Method != zip.Store && entry.Method != zip.Deflate:
			return nil, fault.Invalid("%s is compressed in a way that wigwag cannot read. %s", file.Name(), unpackInstead)
		case entry.UncompressedSize64 > room:
			return nil, fault.Invalid("%s would unpack to over %d times its size, which no export does. Export the history again.", file.Name(), maxZipRatio)
		}
		room -= entry.UncompressedSize64
		// Windows' programs write backslashes, and folder names in a code page.
		entry.Name = strings.ToValidUTF8(strings.ReplaceAll(entry.Name, `\`, "/"), "_")
	}
	return archive, nil
}

// limitedReaderAt fails once more than room bytes were asked for.
type limitedReaderAt struct {
	from io.ReaderAt
	room int64
}

func (r *limitedReaderAt) ReadAt(p []byte, offset int64) (int, error) {
	r.room -= int64(len(p))
	if r.room < 0 {
		return 0, io.ErrUnexpectedEOF
	}
	return r.from.ReadAt(p, offset)
}
