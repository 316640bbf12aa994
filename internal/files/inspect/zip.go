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

const (
	zipEncryptedFlags = 1<<0 | 1<<6 | 1<<13
	zipDescriptorFlag = 1 << 3
)

func (p *pass) zip(data *io.SectionReader) (*Archive, error) {
	files, err := p.zipDirectory(data)
	if err != nil {
		return nil, err
	}
	var declared uint64
	for _, f := range files {
		at := p.top.entry(entryName(f.Name))
		if err := checkZipMethod(at, f.Flags, f.Method); err != nil {
			return nil, err
		}
		// The Unix file type. FileHeader.Mode would ignore it in zips that claim another system.
		if kind := f.ExternalAttrs >> 28; kind != 0 && kind != 0o10 && kind != 0o4 {
			return nil, at.refuse(notOrdinary, repack)
		}
		declared += min(f.UncompressedSize64, maxData+1)
	}
	if err := p.roomFor(declared); err != nil {
		return nil, err
	}
	if err := checkZipLayout(p.top, data, files); err != nil {
		return nil, err
	}

	list := p.list("zip")
	for _, f := range files {
		name := entryName(f.Name)
		r, err := openZipEntry(p.top.entry(name), f)
		if err != nil {
			return nil, err
		}
		dir := strings.HasSuffix(name, "/") || f.Mode().IsDir()
		if err := list.add(name, dir, int64(f.UncompressedSize64), r); err != nil {
			return nil, err
		}
		if _, err := io.Copy(io.Discard, r); err != nil { // a folder must really be empty
			return nil, err
		}
	}
	if p.searching { // names, comments and extra fields
		return &list.archive, p.content(p.top, plain, io.NewSectionReader(data, 0, data.Size()))
	}
	return &list.archive, nil
}

// zipDirectory limits what archive/zip reads, since it keeps the whole directory in memory.
func (p *pass) zipDirectory(data *io.SectionReader) ([]*zip.File, error) {
	opened, read := false, 0
	archive, err := zip.NewReader(readerAtFunc(func(buf []byte, offset int64) (int, error) {
		if read += len(buf); !opened && read > maxZipDirectory {
			return 0, p.top.refuse(fmt.Sprintf("has over %d entries, or over %d MiB of directory",
				maxEntries, maxZipDirectory/mib), packLess)
		}
		return data.ReadAt(buf, offset)
	}), data.Size())
	if err != nil {
		return nil, err
	}
	opened = true
	if len(archive.File) > maxEntries {
		return nil, p.tooManyEntries()
	}
	return archive.File, nil
}

func checkZipMethod(at place, flags, method uint16) error {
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
func openZipEntry(at place, f *zip.File) (io.Reader, error) {
	raw, err := f.OpenRaw()
	if err != nil {
		return nil, err
	}
	packed := bufio.NewReaderSize(raw, 32<<10)
	var r io.Reader = packed
	if f.Method == zip.Deflate && f.CompressedSize64 > 0 {
		r = flate.NewReader(packed)
	}
	var size uint64
	var sum uint32
	return sticky(readerFunc(func(buf []byte) (int, error) {
		n, err := r.Read(buf)
		size, sum = size+uint64(n), crc32.Update(sum, crc32.IEEETable, buf[:n])
		ended := errors.Is(err, io.EOF)
		if size > f.UncompressedSize64 || ended && size < f.UncompressedSize64 {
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
