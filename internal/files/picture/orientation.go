package picture

import (
	"image"
	"io"

	"github.com/bep/imagemeta"
	"golang.org/x/image/math/f64"
)

// An orientation says how a camera stored its picture: with rows and columns
// swapped, and with the result's left and right, or top and bottom, reversed.
type orientation struct{ swapped, mirrored, flipped bool }

var upright = orientation{}

// exifOrientations are by the value of Exif's Orientation tag.
var exifOrientations = map[uint16]orientation{
	2: {mirrored: true},
	3: {mirrored: true, flipped: true},
	4: {flipped: true},
	5: {swapped: true},
	6: {swapped: true, mirrored: true},
	7: {swapped: true, mirrored: true, flipped: true},
	8: {swapped: true, flipped: true},
}

var formatsWithExif = map[string]imagemeta.ImageFormat{"jpeg": imagemeta.JPEG, "png": imagemeta.PNG, "webp": imagemeta.WebP}

// readOrientation takes a picture whose tag is missing or damaged as upright, as browsers do.
func readOrientation(file io.ReadSeeker, format string) orientation {
	exifFormat, mayHaveExif := formatsWithExif[format]
	if !mayHaveExif {
		return upright
	}
	var value uint16
	_, _ = imagemeta.Decode(imagemeta.Options{
		R: file, ImageFormat: exifFormat, Sources: imagemeta.EXIF,
		ShouldHandleTag: func(tag imagemeta.TagInfo) bool { return tag.Namespace == "IFD0" && tag.Tag == "Orientation" },
		HandleTag: func(tag imagemeta.TagInfo) error {
			value, _ = tag.Value.(uint16)
			return imagemeta.ErrStopWalking
		},
	})
	return exifOrientations[value]
}

// apply turns a stored size into the upright one, or back.
func (o orientation) apply(size image.Point) image.Point {
	if o.swapped {
		return image.Pt(size.Y, size.X)
	}
	return size
}

// matrix maps a stored picture of size from onto an upright one of size to.
func (o orientation) matrix(from, to image.Point) f64.Aff3 {
	size := o.apply(from)
	scaleX, shiftX := mapAxis(size.X, to.X, o.mirrored)
	scaleY, shiftY := mapAxis(size.Y, to.Y, o.flipped)
	if o.swapped {
		return f64.Aff3{0, scaleX, shiftX, scaleY, 0, shiftY}
	}
	return f64.Aff3{scaleX, 0, shiftX, 0, scaleY, shiftY}
}

// mapAxis maps length pixels onto newLength.
func mapAxis(length, newLength int, reversed bool) (scale, shift float64) {
	scale = float64(newLength) / float64(length)
	if reversed {
		return -scale, float64(newLength)
	}
	return scale, 0
}
