package inspect

// This file reads OLE compound files, as Microsoft's [MS-CFB] defines them. Office's old formats,
// its password-protected documents and Windows installers are all such files.

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"
)

const compoundMagic = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

// compoundHeader is the start of a compound file's header.
type compoundHeader struct {
	_ [30]byte
	// A sector has 1<<SectorShift bytes. The header takes the room of one.
	SectorShift     uint16
	_               [16]byte
	DirectorySector uint32
}

// compoundRoot is the start of the directory's first entry. Its class says which program the file is for.
type compoundRoot struct {
	_     [80]byte
	Class [16]byte
}

// checkCompound reads a compound file as far as its class, and refuses an installer.
// The class may stand anywhere in the file, so the first bytes do not tell.
func checkCompound(at subject, r io.Reader) error {
	class, err := readClass(r)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil // Windows installs nothing that has no class.
	}
	if err != nil {
		return at.unreadable(err)
	}
	if slices.Contains(installerClasses, class) {
		return at.refuse("is, by its content, "+installer, otherWay)
	}
	return nil
}

func readClass(r io.Reader) (string, error) {
	var header compoundHeader
	if err := binary.Read(r, littleEndian, &header); err != nil {
		return "", err
	}
	const largestShift = 12
	directory := (int64(header.DirectorySector) + 1) << min(header.SectorShift, largestShift)
	if _, err := io.CopyN(io.Discard, r, directory-int64(binary.Size(header))); err != nil {
		return "", err
	}
	var root compoundRoot
	err := binary.Read(r, littleEndian, &root)
	return string(root.Class[:]), err
}
