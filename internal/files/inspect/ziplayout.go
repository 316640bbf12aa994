package inspect

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/binary"
	"io"
	"math"
	"slices"
)

// Records and their fixed sizes, from PKWARE's APPNOTE 4.3.
const (
	zipLocalMagic      = "PK\x03\x04"
	zipDescriptorMagic = "PK\x07\x08"
	zip64EndMagic      = "PK\x06\x06"
	zip64LocatorMagic  = "PK\x06\x07"
	zipEndMagic        = "PK\x05\x06"

	zipLocalSize     = 30
	zipCentralSize   = 46
	zip64EndSize     = 56
	zip64LocatorSize = 20
	zipEndSize       = 22

	zip64Extra       = 0x0001
	unicodePathExtra = 0x7075

	unaccounted = "its parts overlap, or it holds data that no entry accounts for"
	disagreeing = "its headers disagree"
)

var le = binary.LittleEndian

// A zipLocalHeader is the fixed part of what precedes an entry's data.
type zipLocalHeader struct {
	Magic                  [4]byte
	Version, Flags, Method uint16
	Modified               uint32
	CRC, PackedSize, Size  uint32
	NameSize, ExtraSize    uint16
}

// checkZipLayout makes sure that every byte belongs to exactly one record, and
// that the records agree. Then any program finds the entries that were checked,
// whether it reads the directory, as archive/zip does, or reads from the front.
func checkZipLayout(at place, data *io.SectionReader, files []*zip.File) error {
	starts := map[*zip.File]int64{}
	var directorySize int64
	for _, f := range files {
		start, err := f.DataOffset()
		if err != nil {
			return err
		}
		starts[f] = start
		directorySize += int64(zipCentralSize + len(f.Name) + len(f.Extra) + len(f.Comment))
	}
	var offset int64
	for _, f := range slices.SortedFunc(slices.Values(files), func(a, b *zip.File) int { return cmp.Compare(starts[a], starts[b]) }) {
		var local zipLocalHeader
		_, err := binary.Decode(readUpTo(data, offset, zipLocalSize), le, &local)
		rest := int(local.NameSize) + int(local.ExtraSize)
		if err != nil || string(local.Magic[:]) != zipLocalMagic || offset+zipLocalSize+int64(rest) != starts[f] ||
			f.CompressedSize64 > uint64(data.Size()) {
			if hasAt(local.Magic[:], 0, zipDescriptorMagic) && offset == 0 {
				return splitZip(at)
			}
			return at.damaged(unaccounted)
		}
		entry, nameAndExtra := at.entry(entryName(f.Name)), readUpTo(data, offset+zipLocalSize, rest)
		if !hasAt(nameAndExtra, 0, f.Name) || int(local.NameSize) != len(f.Name) {
			return entry.damaged(disagreeing)
		}
		extra := nameAndExtra[local.NameSize:]
		if !local.agreesWith(f, extra) {
			return entry.damaged(disagreeing)
		}
		if hasOtherName(f, extra) || hasOtherName(f, f.Extra) {
			return entry.refuse("has a second, different name in a Unicode path field", repack)
		}
		offset = starts[f] + int64(f.CompressedSize64)
		if f.Flags&zipDescriptorFlag != 0 {
			size := descriptorSize(f, readUpTo(data, offset, 24))
			if size == 0 {
				return entry.damaged(disagreeing)
			}
			offset += int64(size)
		}
	}
	return checkZipEnd(at, data, uint64(len(files)), offset, directorySize)
}

func (h zipLocalHeader) agreesWith(f *zip.File, extra []byte) bool {
	size, packedSize := uint64(h.Size), uint64(h.PackedSize)
	for _, wide := range extraFields(extra, zip64Extra) {
		if len(wide) >= 16 && h.Size == math.MaxUint32 {
			size = le.Uint64(wide)
		}
		if len(wide) >= 16 && h.PackedSize == math.MaxUint32 {
			packedSize = le.Uint64(wide[8:])
		}
	}
	// A streamed entry gives these afterwards, in its descriptor.
	agree := func(local, central uint64) bool {
		return local == central || h.Flags&zipDescriptorFlag != 0 && (local == 0 || local == math.MaxUint32)
	}
	return h.Method == f.Method && (h.Flags^f.Flags)&(zipEncryptedFlags|zipDescriptorFlag) == 0 &&
		agree(uint64(h.CRC), uint64(f.CRC32)) && agree(size, f.UncompressedSize64) && agree(packedSize, f.CompressedSize64)
}

// hasOtherName reports whether a program that reads Unicode path fields would use an unchecked name.
func hasOtherName(f *zip.File, extra []byte) bool {
	const versionAndCRC = 5
	return slices.ContainsFunc(extraFields(extra, unicodePathExtra), func(field []byte) bool {
		return len(field) < versionAndCRC || string(field[versionAndCRC:]) != entryName(f.Name)
	})
}

func extraFields(extra []byte, id uint16) (fields [][]byte) {
	for len(extra) >= 4 {
		end := min(4+int(le.Uint16(extra[2:])), len(extra))
		if le.Uint16(extra) == id {
			fields = append(fields, extra[4:end])
		}
		extra = extra[end:]
	}
	return fields
}

// descriptorSize is the length of the descriptor for f that data starts with, or 0.
// Its magic is optional, and its sizes have 8 or 4 bytes.
func descriptorSize(f *zip.File, data []byte) int {
	start := slices.Clip(le.AppendUint32([]byte(zipDescriptorMagic), f.CRC32))
	wide := le.AppendUint64(le.AppendUint64(start, f.CompressedSize64), f.UncompressedSize64)
	narrow := le.AppendUint32(le.AppendUint32(start, uint32(f.CompressedSize64)), uint32(f.UncompressedSize64))
	for _, form := range [][]byte{wide, narrow, wide[4:], narrow[4:]} {
		if bytes.HasPrefix(data, form) {
			return len(form)
		}
	}
	return 0
}

// checkZipEnd checks that the end records follow the directory, describe it, and end the file.
func checkZipEnd(at place, data *io.SectionReader, entries uint64, directory, directorySize int64) error {
	offset := directory + directorySize
	end := readUpTo(data, offset, zip64EndSize+zip64LocatorSize+zipEndSize+math.MaxUint16+1)
	zip64 := hasAt(end, 0, zip64EndMagic) && len(end) >= zip64EndSize+zip64LocatorSize
	if zip64 {
		locator := end[zip64EndSize:]
		if le.Uint64(end[16:]) != 0 || le.Uint32(locator[4:]) != 0 || le.Uint32(locator[16:]) > 1 {
			return splitZip(at)
		}
		if !hasAt(locator, 0, zip64LocatorMagic) || le.Uint64(locator[8:]) != uint64(offset) ||
			le.Uint64(end[24:]) != entries || le.Uint64(end[32:]) != entries ||
			le.Uint64(end[40:]) != uint64(directorySize) || le.Uint64(end[48:]) != uint64(directory) {
			return at.damaged(disagreeing)
		}
		end = locator[zip64LocatorSize:]
	}
	if !hasAt(end, 0, zipEndMagic) || len(end) < zipEndSize {
		return at.damaged(unaccounted)
	}
	// With zip64 records, a field may be all ones instead.
	is := func(field []byte, want uint64) bool {
		return bytes.HasPrefix(le.AppendUint64(nil, want), field) || zip64 && bytes.Count(field, []byte{0xff}) == len(field)
	}
	switch {
	case !is(end[4:6], 0), !is(end[6:8], 0):
		return splitZip(at)
	case !is(end[8:10], entries), !is(end[10:12], entries),
		!is(end[12:16], uint64(directorySize)), !is(end[16:20], uint64(directory)):
		return at.damaged(disagreeing)
	case len(end) != zipEndSize+int(le.Uint16(end[20:])), bytes.Contains(end[zipEndSize:], []byte(zipEndMagic)):
		return at.damaged(trailingData)
	}
	return nil
}

func splitZip(at place) error { return at.refuse("is one part of a split zip", repack) }

// readUpTo returns fewer bytes at the file's end, or on a failure, which the pass has noted.
func readUpTo(data io.ReaderAt, offset int64, size int) []byte {
	buf := make([]byte, size)
	n, _ := data.ReadAt(buf, offset)
	return buf[:n]
}
