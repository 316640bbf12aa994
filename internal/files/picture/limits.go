package picture

// This file keeps a small file from taking much time or memory. No picture within these limits takes much over 400 MiB.

import (
	"bufio"
	"encoding/binary"
	"image"
	"image/color"
	"io"
)

const (
	// MaxPixels is just above what a phone's 50-megapixel camera takes. Some kinds of picture may have fewer.
	MaxPixels = 52_000_000
	// maxSide is the most that JPEG and GIF allow. PNG allows more, and its decoder holds whole rows beside the picture.
	maxSide = 65_535
	// maxScans bounds a JPEG's passes over all its pixels, each of which may be only a few bytes long. Encoders make about ten.
	maxScans = 100
)

// isWithinLimits reports whether a picture may be decoded. file is at its start.
func isWithinLimits(file io.Reader, header image.Config, format string) bool {
	if min(header.Width, header.Height) <= 0 || max(header.Width, header.Height) > maxSide {
		return false
	}
	mostPixels := int64(MaxPixels)
	switch header.ColorModel {
	case color.RGBA64Model, color.NRGBA64Model, color.CMYKModel:
		mostPixels /= 2 // Decoding these takes eight bytes a pixel, not four.
	}
	if format == "jpeg" {
		layout := readJPEGLayout(file)
		if layout.scans > maxScans {
			return false
		}
		if layout.isProgressive {
			mostPixels /= 2 // Its decoder holds four more bytes for each sample.
		}
	}
	return int64(header.Width)*int64(header.Height) <= mostPixels
}

// A jpegLayout is what [image.DecodeConfig] does not tell of a JPEG.
type jpegLayout struct {
	isProgressive bool
	scans         int
}

// JPEG's markers, each of which follows a byte of markerPrefix.
const (
	markerPrefix     = 0xff
	escapedPrefix    = 0x00 // No marker: the prefix was data.
	progressiveFrame = 0xc2
	firstRestart     = 0xd0
	lastRestart      = 0xd7
	endOfImage       = 0xd9
	startOfScan      = 0xda
)

// readJPEGLayout reads up to the picture's end, or to where it is cut off, which is for the decoder to report.
func readJPEGLayout(file io.Reader) (layout jpegLayout) {
	in := bufio.NewReader(file)
	_, _ = in.Discard(2) // The marker that starts a picture has no segment.
	for {
		marker, err := nextSegment(in)
		if err != nil {
			return layout
		}
		switch marker {
		case endOfImage:
			return layout
		case progressiveFrame:
			layout.isProgressive = true
		case startOfScan:
			layout.scans++
		}
		// A segment is skipped whole, since metadata may hold other pictures. Its length counts its own two bytes.
		length, err := in.Peek(2)
		if err != nil {
			return layout
		}
		_, _ = in.Discard(int(binary.BigEndian.Uint16(length)))
	}
}

// nextSegment passes over a scan's data and any padding, and returns the marker after them.
func nextSegment(in *bufio.Reader) (marker byte, err error) {
	for {
		followsPrefix := marker == markerPrefix
		marker, err = in.ReadByte()
		if err != nil {
			return 0, err
		}
		isRestart := firstRestart <= marker && marker <= lastRestart
		isWithinData := marker == escapedPrefix || marker == markerPrefix || isRestart
		if followsPrefix && !isWithinData {
			return marker, nil
		}
	}
}
