package inspect

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
)

// This file checks the records that end a zip, which tell a reader where its directory is.

// zipDirectorySpan is where a zip's directory really is, and how many entries it lists.
type zipDirectorySpan struct{ entries, offset, size uint64 }

// zipEnd is the fixed part of the last record. Only a comment follows it.
type zipEnd struct {
	Magic                          [4]byte
	Disk, DirectoryDisk            uint16
	EntriesOnDisk, Entries         uint16
	DirectorySize, DirectoryOffset uint32
	CommentSize                    uint16
}

// zip64End is the two records that come before a [zipEnd] where its fields may
// be too narrow: the zip64 end record, and the locator that points to that.
type zip64End struct {
	Magic                          [4]byte
	RecordSize                     uint64
	MadeBy, Version                uint16
	Disk, DirectoryDisk            uint32
	EntriesOnDisk, Entries         uint64
	DirectorySize, DirectoryOffset uint64

	LocatorMagic [4]byte
	EndDisk      uint32
	EndOffset    uint64
	Disks        uint32
}

// checkZipEnd checks that the end records follow the directory, describe it, and end the file.
func checkZipEnd(at subject, data *io.SectionReader, directory zipDirectorySpan) error {
	const zip64Size = zip64EndSize + zip64LocatorSize
	// It reads one byte more than the longest end can have, to see whether anything follows.
	rest := readUpTo(data, int64(directory.offset+directory.size), zip64Size+zipEndSize+math.MaxUint16+1)
	hasZip64 := hasAt(rest, 0, zip64EndMagic) && len(rest) >= zip64Size
	if hasZip64 {
		if err := checkZip64End(at, rest, directory); err != nil {
			return err
		}
		rest = rest[zip64Size:]
	}

	var end zipEnd
	if _, err := binary.Decode(rest, littleEndian, &end); err != nil {
		return at.damaged(unaccounted)
	}
	comment := rest[zipEndSize:]
	switch {
	case string(end.Magic[:]) != zipEndMagic:
		return at.damaged(unaccounted)
	case !fieldIs(end.Disk, 0, hasZip64), !fieldIs(end.DirectoryDisk, 0, hasZip64):
		return splitZip(at)
	case !fieldIs(end.EntriesOnDisk, directory.entries, hasZip64), !fieldIs(end.Entries, directory.entries, hasZip64),
		!fieldIs(end.DirectorySize, directory.size, hasZip64), !fieldIs(end.DirectoryOffset, directory.offset, hasZip64):
		return at.damaged(disagreeing)
	case len(comment) != int(end.CommentSize):
		return at.damaged(trailingData)
	case bytes.Contains(comment, []byte(zipEndMagic)):
		return at.damaged(trailingData) // Another program could take that for the end.
	}
	return nil
}

// fieldIs compares a field of a [zipEnd] with the value that it must have. After zip64 records, it may be all ones instead.
func fieldIs[T uint16 | uint32](field T, want uint64, hasZip64 bool) bool {
	allOnes := ^T(0)
	return field == T(want) || hasZip64 && field == allOnes
}

func checkZip64End(at subject, records []byte, directory zipDirectorySpan) error {
	var end zip64End
	if _, err := binary.Decode(records, littleEndian, &end); err != nil {
		return at.damaged(unaccounted)
	}
	if end.Disk != 0 || end.DirectoryDisk != 0 || end.EndDisk != 0 || end.Disks > 1 {
		return splitZip(at)
	}
	locatesEnd := string(end.LocatorMagic[:]) == zip64LocatorMagic && end.EndOffset == directory.offset+directory.size
	described := zipDirectorySpan{entries: end.Entries, offset: end.DirectoryOffset, size: end.DirectorySize}
	if !locatesEnd || described != directory || end.EntriesOnDisk != directory.entries {
		return at.damaged(disagreeing)
	}
	return nil
}
