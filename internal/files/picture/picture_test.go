package picture_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/files/picture"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

func section(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

func decode(t *testing.T, made picture.Copy) image.Image {
	t.Helper()
	decoded, format, err := image.Decode(bytes.NewReader(made.Data))
	testenv.Check(t, err)
	if made.Type != "image/"+format {
		t.Fatalf("a %s is said to be %s", format, made.Type)
	}
	return decoded
}

func redCorner(shown image.Image) string {
	last := shown.Bounds().Max.Sub(image.Pt(1, 1))
	var red string
	for name, at := range map[string]image.Point{"top left": {}, "top right": {X: last.X}, "bottom left": {Y: last.Y}, "bottom right": last} {
		if r, _, b, _ := shown.At(at.X, at.Y).RGBA(); r > b {
			red += name
		}
	}
	return red
}

// pngChunk frames data as a chunk of a PNG.
func pngChunk(kind string, data []byte) []byte {
	body := append([]byte(kind), data...)
	return binary.BigEndian.AppendUint32(append(binary.BigEndian.AppendUint32(nil, uint32(len(data))), body...), crc32.ChecksumIEEE(body))
}

const pngSignature, pngHeader = 8, 33

func TestEveryOrientationIsShownUpright(t *testing.T) {
	corners := []string{1: "top left", "top right", "bottom right", "bottom left", "top left", "top right", "bottom right", "bottom left"}
	plain := testenv.PNG(1000, 40)
	for orientation := byte(1); orientation <= 8; orientation++ {
		tagged := slices.Concat(plain[:pngHeader], pngChunk("eXIf", testenv.Exif(orientation)), plain[pngHeader:])
		for format, file := range map[string][]byte{"jpeg": testenv.Photo(1000, 40, orientation), "png": tagged} {
			original, small := image.Pt(1000, 40), image.Pt(800, 32)
			if orientation >= 5 {
				original, small = image.Pt(40, 1000), image.Pt(32, 800)
			}
			made := testenv.Must(picture.Thumbnail(t.Context(), section(file)))
			shown := decode(t, made)
			if made.Original != original || shown.Bounds().Size() != small || redCorner(shown) != corners[orientation] {
				t.Errorf("%s %d: %v became %v, red at %q", format, orientation, made.Original, shown.Bounds(), redCorner(shown))
			}
			if red := redCorner(decode(t, testenv.Must(picture.ForModel(t.Context(), section(file))))); red != corners[orientation] {
				t.Errorf("%s %d: a model sees red at %q", format, orientation, red)
			}
		}
	}
}

func TestAModelGetsASmallPictureAsItIs(t *testing.T) {
	file := testenv.PNG(300, 200)
	if made := testenv.Must(picture.ForModel(t.Context(), section(file))); !bytes.Equal(made.Data, file) || made.Type != "image/png" {
		t.Fatalf("it became %d bytes of %s", len(made.Data), made.Type)
	}
}

func TestAModelGetsNoMoreThanItTakes(t *testing.T) {
	noise := image.NewNRGBA(image.Rect(0, 0, 700, 700))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	var transparent, animation bytes.Buffer
	testenv.Check(t, png.Encode(&transparent, noise))
	testenv.Check(t, gif.Encode(&animation, image.NewPaletted(image.Rect(0, 0, 9, 9), color.Palette{color.White}), nil))
	for name, file := range map[string][]byte{"long": testenv.PNG(3, 30_000), "noise": transparent.Bytes(), "gif": animation.Bytes()} {
		made := testenv.Must(picture.ForModel(t.Context(), section(file)))
		size := decode(t, made).Bounds().Size()
		if made.Type != "image/png" || len(made.Data) > 700<<10 || max(size.X, size.Y) > 2000 {
			t.Errorf("%s became %d bytes of %s, at %v", name, len(made.Data), made.Type, size)
		}
	}
}

func TestWhatCannotBeShown(t *testing.T) {
	var huge bytes.Buffer
	testenv.Check(t, png.Encode(&huge, image.NewPaletted(image.Rect(0, 0, 8000, 6501), color.Palette{color.White})))
	for name, file := range map[string][]byte{
		"too many pixels": huge.Bytes(),
		"cut off":         testenv.PNG(300, 200)[:pngHeader+20],
		"only a start":    testenv.PNG(300, 200)[:pngSignature],
		"svg":             []byte(`<svg xmlns="http://www.w3.org/2000/svg"/>`),
	} {
		if _, err := picture.Thumbnail(t.Context(), section(file)); !errors.Is(err, picture.ErrNotShown) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// progressiveJPEG is a blank picture in a few hundred bytes, whatever its size.
func progressiveJPEG(width, height, components, scans int, metadata []byte) []byte {
	segment := func(marker byte, data ...byte) []byte {
		return append(binary.BigEndian.AppendUint16([]byte{0xff, marker}, uint16(len(data)+2)), data...)
	}
	frame := []byte{8, byte(height >> 8), byte(height), byte(width >> 8), byte(width), byte(components)}
	for id := range byte(components) {
		frame = append(frame, id, 0x11, 0)
	}
	// The one code, a zero bit, and the 14 bits after it pass over 16,384 blocks.
	codes := segment(0xc4, slices.Concat([]byte{0x10, 1}, make([]byte, 15), []byte{0xe0})...)
	scan := append(segment(0xda, 1, 0, 0, 1, 63, 0), make([]byte, 2+width*height/64/16384*2)...)
	adobe := segment(0xee, []byte("Adobe\x00\x64\x00\x00\x00\x00\x00")...)
	start, end := []byte{0xff, 0xd8}, []byte{0xff, 0xd9}
	return slices.Concat(start, adobe, segment(0xe4, metadata...), segment(0xc2, frame...), codes, bytes.Repeat(scan, scans), end)
}

// pngHeaderOf is the start of a PNG, up to where a decoder sets memory aside for its pixels.
func pngHeaderOf(width, height uint32, bitsPerSample byte) []byte {
	const withAlpha = 6
	size := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, width), height)
	return slices.Concat(testenv.PNG(1, 1)[:pngSignature], pngChunk("IHDR", append(size, bitsPerSample, withAlpha, 0, 0, 0)), pngChunk("IDAT", []byte{0x78, 1}))
}

func TestACostlyPictureIsRefusedUndecoded(t *testing.T) {
	for name, file := range map[string][]byte{
		"progressive":      progressiveJPEG(7200, 7200, 3, 1, nil),
		"progressive CMYK": progressiveJPEG(5000, 5000, 4, 1, nil),
		"many scans":       progressiveJPEG(2000, 2000, 1, 101, nil),
		"16 bits":          pngHeaderOf(7200, 7200, 16),
		"one long row":     pngHeaderOf(20_000_000, 1, 8),
		"one long column":  pngHeaderOf(1, 20_000_000, 8),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := picture.Thumbnail(t.Context(), section(file))
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, picture.ErrNotShown) || allocated > 1<<20 {
			t.Errorf("%s: got %v, with %d bytes allocated", name, err, allocated)
		}
	}
}

func TestALargePictureGivesItsMemoryBack(t *testing.T) {
	testenv.Must(picture.Thumbnail(t.Context(), section(progressiveJPEG(2400, 2400, 1, 1, nil))))
	var after runtime.MemStats
	runtime.ReadMemStats(&after)
	if after.HeapAlloc > 16<<20 {
		t.Fatalf("%d bytes are still held", after.HeapAlloc)
	}
}

// A phone puts depth maps in a photo's metadata, and a film after its end.
func TestOnlyAJPEGsOwnScansCount(t *testing.T) {
	likeScans := bytes.Repeat([]byte{0xff, 0xda, 0, 2}, 200)
	file := append(progressiveJPEG(64, 48, 3, 100, likeScans), likeScans...)
	if made := testenv.Must(picture.Thumbnail(t.Context(), section(file))); made.Original != image.Pt(64, 48) {
		t.Fatalf("its size is %v", made.Original)
	}
}

func TestAGIFKeepsItsShapeWhereItsFirstFrameIsSmaller(t *testing.T) {
	red := color.Palette{color.RGBA{R: 255, A: 255}}
	var file bytes.Buffer
	testenv.Check(t, gif.EncodeAll(&file, &gif.GIF{
		Image: []*image.Paletted{image.NewPaletted(image.Rect(150, 50, 200, 100), red)}, Delay: []int{0},
		Config: image.Config{ColorModel: red, Width: 200, Height: 100},
	}))
	shown := decode(t, testenv.Must(picture.Thumbnail(t.Context(), section(file.Bytes()))))
	if shown.Bounds().Size() != image.Pt(200, 100) || redCorner(shown) != "bottom right" {
		t.Fatalf("it became %v, red at %q", shown.Bounds(), redCorner(shown))
	}
}

type failingFile struct{}

func (failingFile) ReadAt([]byte, int64) (int, error) { return 0, context.DeadlineExceeded }

func TestAFailedReadIsNotTakenForDamage(t *testing.T) {
	if _, err := picture.Thumbnail(t.Context(), io.NewSectionReader(failingFile{}, 0, 100)); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("got %v", err)
	}
}

func BenchmarkThumbnailOfAPhoto(b *testing.B) {
	photo := testenv.Photo(4032, 3024, 6)
	for b.Loop() {
		testenv.Must(picture.Thumbnail(b.Context(), section(photo)))
	}
}
