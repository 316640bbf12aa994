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

	zipLongestDescriptor = 24

	// These are the ids of extra fields.
	zip64Extra       = 0x0001
	unicodePathExtra = 0x7075

	// These say how a zip is damaged.
	unaccounted = "its parts overlap, or it holds data that no entry accounts for"
	disagreeing = "its headers disagree"
)

var littleEndian = binary.LittleEndian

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
func checkZipLayout(at subject, data *io.SectionReader, files []*zip.File) error {
	dataOffsets := map[*zip.File]int64{}
	directory := zipDirectorySpan{entries: uint64(len(files))}
	for _, file := range files {
		dataOffset, err := file.DataOffset()
		if err != nil {
			return err
		}
		dataOffsets[file] = dataOffset
		directory.size += uint64(zipCentralSize + len(file.Name) + len(file.Extra) + len(file.Comment))
	}
	inFileOrder := slices.SortedFunc(slices.Values(files), func(a, b *zip.File) int { return cmp.Compare(dataOffsets[a], dataOffsets[b]) })

	// Each entry must start where the one before it ends, and the directory where the last one does.
	var offset int64
	for _, file := range inFileOrder {
		if err := checkLocalHeader(at, data, file, offset, dataOffsets[file]); err != nil {
			return err
		}
		offset = dataOffsets[file] + int64(file.CompressedSize64)
		if file.Flags&zipDescriptorFlag == 0 {
			continue
		}
		size := descriptorSize(file, readUpTo(data, offset, zipLongestDescriptor))
		if size == 0 {
			return at.entry(entryName(file.Name)).damaged(disagreeing)
		}
		offset += int64(size)
	}
	directory.offset = uint64(offset)
	return checkZipEnd(at, data, directory)
}

// checkLocalHeader checks that an entry's header fills the bytes from offset to
// its data, and says the same as the directory does.
func checkLocalHeader(at subject, data *io.SectionReader, file *zip.File, offset, dataOffset int64) error {
	var local zipLocalHeader
	if _, err := binary.Decode(readUpTo(data, offset, zipLocalSize), littleEndian, &local); err != nil {
		return at.damaged(unaccounted)
	}
	if offset == 0 && string(local.Magic[:]) == zipDescriptorMagic {
		return splitZip(at) // The first part of a split zip starts with this magic.
	}
	variableSize := int(local.NameSize) + int(local.ExtraSize)
	endsAtData := offset+zipLocalSize+int64(variableSize) == dataOffset
	if string(local.Magic[:]) != zipLocalMagic || !endsAtData || file.CompressedSize64 > uint64(data.Size()) {
		return at.damaged(unaccounted)
	}

	entry := at.entry(entryName(file.Name))
	nameAndExtra := readUpTo(data, offset+zipLocalSize, variableSize)
	if !hasAt(nameAndExtra, 0, file.Name) || int(local.NameSize) != len(file.Name) {
		return entry.damaged(disagreeing)
	}
	extra := nameAndExtra[local.NameSize:]
	if !local.agreesWith(file, extra) {
		return entry.damaged(disagreeing)
	}
	if hasOtherName(file, extra) || hasOtherName(file, file.Extra) {
		return entry.refuse("has a second, different name in a Unicode path field", repack)
	}
	return nil
}

// agreesWith compares a local header, and its extra fields, with the entry in the directory.
func (h zipLocalHeader) agreesWith(file *zip.File, extra []byte) bool {
	const flagsThatMatter = zipEncryptedFlags | zipDescriptorFlag
	if h.Method != file.Method || h.Flags&flagsThatMatter != file.Flags&flagsThatMatter {
		return false
	}
	agree := func(local, central uint64) bool {
		// A streamed entry leaves these blank, and gives them afterwards in its descriptor.
		streamed, blank := h.Flags&zipDescriptorFlag != 0, local == 0 || local == math.MaxUint32
		return local == central || streamed && blank
	}
	size, packedSize := h.sizes(extra)
	return agree(uint64(h.CRC), uint64(file.CRC32)) && agree(size, file.UncompressedSize64) && agree(packedSize, file.CompressedSize64)
}

// sizes returns the entry's sizes. One that is all ones in the header stands in the zip64 extra field.
func (h zipLocalHeader) sizes(extra []byte) (size, packedSize uint64) {
	size, packedSize = uint64(h.Size), uint64(h.PackedSize)
	for _, field := range extraFields(extra, zip64Extra) {
		var wide struct{ Size, PackedSize uint64 }
		if _, err := binary.Decode(field, littleEndian, &wide); err != nil {
			continue // It is too short to hold both.
		}
		if h.Size == math.MaxUint32 {
			size = wide.Size
		}
		if h.PackedSize == math.MaxUint32 {
			packedSize = wide.PackedSize
		}
	}
	return size, packedSize
}

// hasOtherName reports whether a program that reads Unicode path fields would use an unchecked name.
func hasOtherName(f *zip.File, extra []byte) bool {
	const versionAndCRC = 5
	return slices.ContainsFunc(extraFields(extra, unicodePathExtra), func(field []byte) bool {
		return len(field) < versionAndCRC || string(field[versionAndCRC:]) != entryName(f.Name)
	})
}

// extraFields returns the data of each field with this id. A field starts with its id and its length, in two bytes each.
func extraFields(extra []byte, id uint16) (fields [][]byte) {
	const headerSize = 4
	for len(extra) >= headerSize {
		end := min(headerSize+int(littleEndian.Uint16(extra[2:])), len(extra))
		if littleEndian.Uint16(extra) == id {
			fields = append(fields, extra[headerSize:end])
		}
		extra = extra[end:]
	}
	return fields
}

// descriptorSize is the length of the descriptor for f that data starts with, or 0.
// Its magic is optional, and its sizes have 8 or 4 bytes.
func descriptorSize(f *zip.File, data []byte) int {
	start := slices.Clip(littleEndian.AppendUint32([]byte(zipDescriptorMagic), f.CRC32))
	wide := littleEndian.AppendUint64(littleEndian.AppendUint64(start, f.CompressedSize64), f.UncompressedSize64)
	narrow := littleEndian.AppendUint32(littleEndian.AppendUint32(start, uint32(f.CompressedSize64)), uint32(f.UncompressedSize64))
	for _, form := range [][]byte{wide, narrow, wide[len(zipDescriptorMagic):], narrow[len(zipDescriptorMagic):]} {
		if bytes.HasPrefix(data, form) {
			return len(form)
		}
	}
	return 0
}

func splitZip(at subject) error { return at.refuse("is one part of a split zip", repack) }
