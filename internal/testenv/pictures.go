package testenv

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"slices"
)

// cornered is a blue picture whose top left quarter is red, which shows which way up it is.
func cornered(width, height int) image.Image {
	drawn := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(drawn, drawn.Rect, image.NewUniform(color.RGBA{B: 255, A: 255}), image.Point{}, draw.Src)
	draw.Draw(drawn, image.Rect(0, 0, width/2, height/2), image.NewUniform(color.RGBA{R: 255, A: 255}), image.Point{}, draw.Src)
	return drawn
}

// PNG returns a blue picture whose top left quarter is red.
func PNG(width, height int) []byte {
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, cornered(width, height)) // Writing to memory cannot fail.
	return encoded.Bytes()
}

// Exif returns a block of Exif that has only an orientation, from 1 to 8.
func Exif(orientation byte) []byte {
	return slices.Concat([]byte("MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00"), []byte{orientation}, make([]byte, 6))
}

// Photo is [PNG] as a camera's JPEG. With the orientation 6, it is shown turned to the right.
func Photo(width, height int, orientation byte) []byte {
	var encoded bytes.Buffer
	_ = jpeg.Encode(&encoded, cornered(width, height), nil)
	segment := append([]byte("Exif\x00\x00"), Exif(orientation)...)
	return slices.Concat(encoded.Bytes()[:2], []byte{0xff, 0xe1, 0, byte(len(segment) + 2)}, segment, encoded.Bytes()[2:])
}
