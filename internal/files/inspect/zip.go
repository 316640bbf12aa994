package inspect

import (
	"archive/zip"
	"bufio"
	"compress/flate"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"strings"
)

// Bits of an entry's flags.
const (
	// zipEncryptedFlags are those for encryption, strong encryption and an encrypted directory.
	zipEncryptedFlags = 1<<0 | 1<<6 | 1<<13
	// zipDescriptorFlag says that the sizes and the checksum follow the data, in a descriptor.
	zipDescriptorFlag = 1 << 3
)

// checkZip checks a zip's directory and layout, which is quick, and only then decompresses its entries.
func (c *checker) checkZip(data *io.SectionReader) (*Archive, error) {
	files, err := c.zipDirectory(data)
	if err != nil {
		return nil, err
	}
	if err := c.checkZipDirectory(files); err != nil {
		return nil, err
	}
	if err := checkZipLayout(c.outermost, data, files); err != nil {
		return nil, err
	}
	list := c.newListing("zip")
	for _, file := range files {
		if err := list.addZipEntry(file); err != nil {
			return nil, err
		}
	}
	if c.searching {
		// The raw bytes hold the names, comments and extra fields.
		return &list.archive, c.checkContent(c.outermost, plain, io.NewSectionReader(data, 0, data.Size()))
	}
	return &list.archive, nil
}

func (c *checker) checkZipDirectory(files []*zip.File) error {
	var declaredSize uint64
	for _, file := range files {
		at := c.outermost.entry(entryName(file.Name))
		if err := checkZipMethod(at, file.Flags, file.Method); err != nil {
			return err
		}
		if isSpecial(file) {
			return at.refuse(notOrdinary, repack)
		}
		declaredSize += min(file.UncompressedSize64, maxData+1) // The bound keeps the sum from overflowing.
	}
	return c.checkRoomFor(declaredSize)
}

// isSpecial reports whether an entry's Unix file type is a link, a device or
// the like. [zip.FileHeader.Mode] would ignore that type in a zip that claims another system.
func isSpecial(file *zip.File) bool {
	const typeShift, noType, folder, regularFile = 28, 0, 0o4, 0o10
	fileType := file.ExternalAttrs >> typeShift
	return fileType != noType && fileType != folder && fileType != regularFile
}

func (l *listing) addZipEntry(file *zip.File) error {
	// Windows PowerShell 5 parts folders with backslashes. The path is checked with slashes in their place.
	name := strings.ReplaceAll(entryName(file.Name), `\`, "/")
	content, err := openZipEntry(l.outermost.entry(name), file)
	if err != nil {
		return err
	}
	isFolder := strings.HasSuffix(name, "/") || file.Mode().IsDir()
	if err := l.add(Entry{Name: name, Size: int64(file.UncompressedSize64), Dir: isFolder}, content); err != nil {
		return err
	}
	// A folder's content has not been read, and must really be empty.
	_, err = io.Copy(io.Discard, content)
	return err
}

// zipDirectory reads the list of entries. It limits what archive/zip reads for
// that, since it keeps the whole directory in memory.
func (c *checker) zipDirectory(data *io.SectionReader) ([]*zip.File, error) {
	opened, read := false, 0
	archive, err := zip.NewReader(readerAtFunc(func(buf []byte, offset int64) (int, error) {
		read += len(buf)
		if !opened && read > maxZipDirectory {
			return 0, c.outermost.refuse(fmt.Sprintf("has over %d entries, or over %d MiB of directory",
				maxEntries, maxZipDirectory/mib), adviceToSplit)
		}
		return data.ReadAt(buf, offset)
	}), data.Size())
	if err != nil {
		return nil, err
	}
	opened = true // Later reads are of the entries' data, which has its own limit.
	if len(archive.File) > maxEntries {
		return nil, c.tooManyEntries()
	}
	return archive.File, nil
}

// checkZipMethod refuses an entry whose data cannot be read.
func checkZipMethod(at subject, flags, method uint16) error {
	switch {
	case flags&zipEncryptedFlags != 0:
		return at.refuse("is encrypted, so it cannot be checked", repack)
	case method != zip.Store && method != zip.Deflate:
		return at.refuse(fmt.Sprintf("uses zip method %d, which wigwag cannot check", method), repack)
	}
	return nil
}

// openZipEntry is stricter than [zip.File.Open], which takes a CRC of zero
// on trust and overlooks data behind the compressed stream.
func openZipEntry(at subject, f *zip.File) (io.Reader, error) {
	raw, err := f.OpenRaw()
	if err != nil {
		return nil, err
	}
	packed := bufio.NewReaderSize(raw, bufferSize)
	var r io.Reader = packed
	if f.Method == zip.Deflate && f.CompressedSize64 > 0 {
		r = flate.NewReader(packed)
	}
	var size uint64
	var sum uint32
	return stickyErrors(readerFunc(func(buf []byte) (int, error) {
		n, err := r.Read(buf)
		size += uint64(n)
		sum = crc32.Update(sum, crc32.IEEETable, buf[:n])
		ended := errors.Is(err, io.EOF)
		tooShort := ended && size < f.UncompressedSize64
		if tooShort || size > f.UncompressedSize64 {
			return 0, at.damaged("its size is not the one declared")
		}
		if ended {
			if sum != f.CRC32 {
				return 0, at.damaged("its checksum is wrong")
			}
			if _, err := packed.ReadByte(); err == nil {
				return 0, at.damaged(trailingData)
			}
		}
		return n, err
	})), nil
}
