package inspect

import (
	"archive/tar"
	"archive/zip"
	"encoding/base64"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

// BenchmarkRefusePastLimit should stay under 2 s and 100 MiB for each refusal.
// B/op is all that was allocated, so the peak is lower.
func BenchmarkRefusePastLimit(b *testing.B) {
	zeros := strings.Repeat("\x00", mib)
	packedZeros := gzipOf(zeros)
	var parts []string
	for range 501 {
		parts = append(parts, "a", zeros)
	}
	bomb := zipOf(parts...)
	for _, tt := range []refusal{
		{"entries.zip", zipWith(stored, emptyEntries(200_000)...), "over 500 entries"},
		{"data.zip", rawZip(zip.FileHeader{UncompressedSize64: 1 << 30}, "x"), "over 500 MiB"},
		{"data.docx", bomb, "over 500 MiB"},
		{"data.gz", strings.Repeat(packedZeros, 1000), "over 500 MiB"},
		{"data.tgz", gzipOf(tarHeader(tar.Header{Name: "a", Size: maxData})) + strings.Repeat(packedZeros, 500) +
			gzipOf(tarOf("b", "x")), "over 500 MiB"},
		{"padding.tgz", gzipOf(tarOf("a", "b")) + strings.Repeat(packedZeros, 1000), "over 16 MiB"},
	} {
		b.Run(tt.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				wantRefusal(b, ForSending, file(tt.name, tt.data), tt.reason)
			}
		})
	}
}

func Benchmark100MiB(b *testing.B) {
	noise := make([]byte, 75*mib)
	must(rand.NewChaCha8([32]byte{}).Read(noise))
	text := base64.StdEncoding.EncodeToString(noise)
	archive := zipWith(stored, "a.txt", text)
	run := func(name string, do func(b *testing.B)) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				do(b)
			}
		})
	}
	run("send text", func(b *testing.B) { must(ForSending(b.Context(), file("a.txt", text))) })
	run("send zip", func(b *testing.B) { must(ForSending(b.Context(), file("a.zip", archive))) })
	run("unpack zip", func(b *testing.B) {
		root := must(os.OpenRoot(b.TempDir()))
		defer root.Close()
		must(Unpack(b.Context(), file("a.zip", archive), root))
	})
}
