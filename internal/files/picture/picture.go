// Package picture makes smaller copies of JPEG, PNG, GIF and WebP pictures, the right way up.
//
// It decodes one picture at a time, and only within limits such as [MaxPixels], which bound the memory that it takes.
package picture

import (
	"bytes"
	"context"
	"errors"
	"image"
	_ "image/gif" // It registers its decoder.
	"image/jpeg"
	"image/png"
	"io"
	"runtime/debug"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // It registers its decoder.
)

const (
	thumbnailSide  = 800
	thumbnailBytes = 200 << 10

	// Models take pictures of up to 2,000 pixels a side, and some hosts no result over 1 MB. Base64 adds a third.
	modelSide  = 2000
	modelBytes = 700 << 10

	jpegQuality = 85

	// largePixels is more than a phone's screenshot has, and less than its photos have.
	largePixels = 5_000_000
)

// ErrNotShown says that a file is no picture, is damaged or is over a limit.
var ErrNotShown = errors.New("not a picture that can be shown")

// Copy is an encoded picture that needs no turning.
type Copy struct {
	Type string
	Data []byte
	// Original is the size of the picture that it was made from, the right way up.
	Original image.Point
}

// Thumbnail returns a copy for a list of messages.
func Thumbnail(ctx context.Context, file *io.SectionReader) (Copy, error) {
	p, err := open(file)
	if err != nil {
		return Copy{}, err
	}
	return p.shrink(ctx, thumbnailSide, thumbnailBytes)
}

// ForModel returns a copy that every model takes. That is the file itself, if it is small and upright.
func ForModel(ctx context.Context, file *io.SectionReader) (Copy, error) {
	p, err := open(file)
	if err != nil {
		return Copy{}, err
	}
	// Not every model takes an animation, which a GIF may be.
	isPlain := p.format != "gif" && p.orientation == upright
	isSmall := file.Size() <= modelBytes && max(p.size.X, p.size.Y) <= modelSide
	if !isPlain || !isSmall {
		return p.shrink(ctx, modelSide, modelBytes)
	}
	data, err := io.ReadAll(p.fromStart())
	return Copy{Type: "image/" + p.format, Data: data, Original: p.size}, err
}

// An original is a picture whose header has been read.
type original struct {
	file        *io.SectionReader
	format      string
	orientation orientation
	// size is the right way up.
	size image.Point
	// readErr is the last failure of file, which a decoder would pass off as damage.
	readErr error
}

func open(file *io.SectionReader) (*original, error) {
	p := &original{file: file}
	header, format, err := image.DecodeConfig(p.fromStart())
	if err != nil {
		return nil, p.failure()
	}
	if !isWithinLimits(p.fromStart(), header, format) {
		return nil, p.failure()
	}
	p.format = format
	p.orientation = readOrientation(p.fromStart(), format)
	p.size = p.orientation.apply(image.Pt(header.Width, header.Height))
	return p, p.readErr
}

func (p *original) fromStart() *io.SectionReader { return io.NewSectionReader(p, 0, p.file.Size()) }

// ReadAt reads the file, and remembers a failure.
func (p *original) ReadAt(into []byte, offset int64) (int, error) {
	n, err := p.file.ReadAt(into, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		p.readErr = err
	}
	return n, err
}

// failure says why the picture was given up.
func (p *original) failure() error {
	if p.readErr != nil {
		return p.readErr
	}
	return ErrNotShown
}

// decoding is held while a picture is in memory.
var decoding = make(chan struct{}, 1)

// shrink makes a copy with no side over longestSide. It goes smaller until that fits in mostBytes.
func (p *original) shrink(ctx context.Context, longestSide, mostBytes int) (Copy, error) {
	select {
	case decoding <- struct{}{}:
		defer func() { <-decoding }()
	case <-ctx.Done():
		return Copy{}, ctx.Err()
	}
	if p.size.X*p.size.Y > largePixels {
		// Or the next picture would be decoded beside this one's garbage, and an idle hub would keep both for minutes.
		defer debug.FreeOSMemory()
	}
	decoded, _, err := image.Decode(p.fromStart())
	if err != nil {
		return Copy{}, p.failure()
	}
	if decoded.Bounds().Empty() {
		return Copy{}, ErrNotShown
	}
	// A GIF's first frame may be smaller than the picture, so the header's size counts.
	canvas := p.orientation.apply(p.size)
	small := scale(decoded, canvas, p.orientation, longestSide)
	for {
		made, err := p.encode(small, mostBytes)
		if err != nil {
			return Copy{}, err
		}
		if len(made.Data) <= mostBytes {
			return made, nil
		}
		size := small.Bounds().Size()
		small = scale(small, size, upright, max(size.X, size.Y)*3/4)
	}
}

// scale turns a picture upright, and makes it smaller if a side is over longestSide. canvas is its size as stored.
func scale(from image.Image, canvas image.Point, stored orientation, longestSide int) *image.RGBA {
	size := stored.apply(canvas)
	if longest := max(size.X, size.Y); longest > longestSide {
		size = image.Pt(max(1, size.X*longestSide/longest), max(1, size.Y*longestSide/longest))
	}
	to := image.NewRGBA(image.Rectangle{Max: size})
	draw.BiLinear.Transform(to, stored.matrix(canvas, size), from, from.Bounds(), draw.Src, nil)
	return to
}

// encode keeps a drawing or a screenshot sharp as PNG, where that fits. A photo becomes a JPEG.
func (p *original) encode(small *image.RGBA, mostBytes int) (Copy, error) {
	var out bytes.Buffer
	if p.format != "jpeg" {
		if err := png.Encode(&out, small); err != nil {
			return Copy{}, err
		}
		// JPEG would turn what is transparent black.
		if out.Len() <= mostBytes || !small.Opaque() {
			return Copy{Type: "image/png", Data: out.Bytes(), Original: p.size}, nil
		}
		out.Reset()
	}
	err := jpeg.Encode(&out, small, &jpeg.Options{Quality: jpegQuality})
	return Copy{Type: "image/jpeg", Data: out.Bytes(), Original: p.size}, err
}
