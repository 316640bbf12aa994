package inspect

import (
	"archive/tar"
	"archive/zip"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"strings"
	"testing"
)

type refusal struct{ name, data, reason string }

func TestRefusedTypes(t *testing.T) {
	for _, tt := range []refusal{
		{"setup.EXE", "x", program},
		{"setup.exe. . ", "x", program},
		{"a.apk", "x", installer},
		{"a.xlsm", zipOf("a", "b"), macroDocument},
		{"a.7z", "x", otherArchive},
		{"a.txt", "MZ\x90\x00", program},
		{"a.jpg", elf, program},
		{"a.txt", "\xcf\xfa\xed\xfe", program},
		{"a.txt", "!<arch>\ndebian-binary", installer},
		{"a.txt", "BZh91AY&SY", otherArchive},
		{"a.zip", "text", "labelled as a zip"},
		{"a.tar", zipOf("a", "b"), "labelled as a tar"},
		{"a.gz", "text", "labelled as gzip"},
		{"a.tgz", gzipOf("text"), "labelled as a tar"},
		{"a.docx", "text", "labelled as a zip-based"},
		{"a.log.gz", gzipOf(elf), program},
		{"a.exe.gz", gzipOf("x"), program},
		{"a.gz", gzipNamed("a.exe", "x"), program},
		{"a.gz", gzipOf(gzipOf("x")), "archive within"},
		{"a.gz", gzipOf(zipOf("a", "b")), "archive within"},
		{"a.gz", gzipOf("x") + "more", trailingData},
		{"a.gz", gzipOf("some text")[:20], "damaged"},
	} {
		wantRefusal(t, ForSaving, file(tt.name, tt.data), tt.reason)
		wantRefusal(t, ForSending, file(tt.name, tt.data), tt.reason)
	}
	for mimeType, reason := range map[string]string{
		"Application/X-MSDownload; a=b":                  program,
		"application/vnd.ms-excel.sheet.macroEnabled.12": macroDocument,
		"application/zip":                                "labelled as a zip",
	} {
		f := file("a.txt", "x")
		f.Type = mimeType
		wantRefusal(t, ForSaving, f, reason)
	}
}

func emptyEntries(n int) (entries []string) {
	for i := range n {
		entries = append(entries, fmt.Sprint(i), "")
	}
	return entries
}

func refusedArchives() (all []refusal) {
	both := func(reason string, entries ...string) {
		entries = append([]string{"first.txt", "fine"}, entries...)
		all = append(all, refusal{"a.zip", zipWith(stored, entries...), reason}, refusal{"a.tar", tarOf(entries...), reason})
	}
	for name, reason := range map[string]string{
		"../a": "leads out", "a/../../b": "leads out", "/etc/a": "absolute", "c:a": "colon",
		"a\nb": "control", "a\u202etxt": "direction", "a//b": "empty name", "a./b": "ends in", "a ": "ends in",
		"a/./b": "ends in", "a/NUL.txt": "device", "COM¹": "device", "X.App/a": "bundle", "a/b.exe": program,
		"FIRST.txt": "clashes", "first.txt/a": "clashes", "./first.txt": "clashes",
		strings.Repeat("a", 256): "over 255", strings.Repeat("a/", 512) + "a": "over 1024",
	} {
		both(reason, name, "x")
	}
	all = append(all, refusal{"a.tar", tarOf(`a\b`, "x"), "backslash"})
	both("clashes", "é", "", "e\u0301", "")
	both("clashes", "a/b", "", "A", "")
	both("clashes", "a/", "", "A/", "")
	both(program, "a.txt", elf)
	both(program, "a.gz", gzipOf(elf))
	both("archive within", "a.txt", zipOf("a", "b"))
	both("archive within", "a.txt", tarOf("a", "b"))
	both("archive within", "a.tgz", gzipOf(tarOf("a", "b")))
	both("over 500 entries", emptyEntries(500)...)

	for _, kind := range []byte{tar.TypeSymlink, tar.TypeLink, tar.TypeChar, tar.TypeBlock, tar.TypeFifo} {
		all = append(all, refusal{"a.tar", tarHeader(tar.Header{Name: "a", Typeflag: kind, Linkname: "../b"}), notOrdinary})
	}
	for _, mode := range []fs.FileMode{fs.ModeSymlink, fs.ModeDevice, fs.ModeNamedPipe} {
		all = append(all, refusal{"a.zip", zipWith(func(h *zip.FileHeader) { h.SetMode(mode) }, "a", "../b"), notOrdinary})
	}
	sum := crc32.ChecksumIEEE([]byte("hello"))
	good, two := rawZip(zip.FileHeader{CRC32: sum, UncompressedSize64: 5}, "hello"), zipWith(stored, "a", "x", "b", "x")
	const deflated = "\x01\x05\x00\xfa\xffhello"
	end := len(good) - zipEndSize
	directory := strings.Index(good, "PK\x01\x02")
	sparse := strings.Replace(tarHeader(tar.Header{Name: "a", PAXRecords: map[string]string{"GNU.sparsE.x": "1"}}), "sparsE", "sparse", 1)
	return append(all, []refusal{
		{"a.tar", sparse, "sparse"},
		{"a.tar", tarHeader(tar.Header{Typeflag: tar.TypeXGlobalHeader, PAXRecords: map[string]string{"path": "a.exe"}}), "changes the entries"},
		{"a.tar", tarHeader(tar.Header{Name: "a/", Typeflag: tar.TypeDir, Size: 512}), "folder with data"},
		{"a.tar", tarHeader(tar.Header{Name: "a", Size: maxData + 1}), "over 500 MiB"},
		{"a.tar", tarOf("a", "hello")[:514], "damaged"},
		{"a.tar", tarOf("a", "b") + tarOf("c.exe", "d"), trailingData},
		{"a.tgz", gzipOf(tarOf("a", "b")) + "more", trailingData},
		{"a.tgz", gzipOf(tarOf("a", "b")) + strings.Repeat(gzipOf(strings.Repeat("\x00", mib)), 17), "over 16 MiB"},
		{"a.zip", rawZip(zip.FileHeader{Flags: 1}, "x"), "encrypted"},
		{"a.zip", rawZip(zip.FileHeader{Method: 12}, "x"), "method 12"},
		{"a.zip", rawZip(zip.FileHeader{UncompressedSize64: maxData + 1}, "x"), "over 500 MiB"},
		{"a.zip", rawZip(zip.FileHeader{UncompressedSize64: 5}, "hello"), "checksum"},
		{"a.zip", rawZip(zip.FileHeader{Method: zip.Deflate, CRC32: sum, UncompressedSize64: 1}, deflated), "size is not"},
		{"a.zip", rawZip(zip.FileHeader{Method: zip.Deflate, CRC32: sum, UncompressedSize64: 5}, deflated+"more"), trailingData},
		{"a.zip", rawZip(zip.FileHeader{CRC32: sum, UncompressedSize64: 5, CompressedSize64: 5}, "hello, hidden"), unaccounted},
		{"a.zip", zipWith(func(h *zip.FileHeader) { h.Extra = []byte("up\x0a\x00\x01crc.a.exe") }, "a.txt", "x"), "Unicode path"},
		{"a.zip", strings.Replace(good, "a.txt", "a.exe", 1), disagreeing},
		{"a.zip", patched(good, 8, "\x08"), disagreeing},
		{"a.zip", patched(good, 22, "\x04"), disagreeing},
		{"a.zip", patched(two, strings.LastIndex(two, "PK\x01\x02")+42, "\x00"), "damaged"}, // both start at 0
		{"a.zip", good[:directory] + good, unaccounted},
		{"a.zip", good + "more", trailingData},
		{"a.zip", good[:end], "damaged"},
		{"a.zip", patched(good, end+4, "\x01"), "split"},
		{"a.zip", zipDescriptorMagic + good, "split"},
	}...)
}

func TestRefusedArchivesLeaveNothing(t *testing.T) {
	dir := t.TempDir()
	root := must(os.OpenRoot(dir))
	defer root.Close()
	for i, tt := range refusedArchives() {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			f := file(tt.name, tt.data)
			wantRefusal(t, ForSaving, f, tt.reason)
			wantRefusal(t, ForSending, f, tt.reason)
			if _, err := Unpack(t.Context(), f, root); err == nil || len(must(os.ReadDir(dir))) > 0 {
				t.Errorf("unpacked something: %v", err)
			}
		})
	}
}

func TestLimits(t *testing.T) {
	wantPass(t, ForSaving, file("a.tar", tarOf(emptyEntries(maxEntries)...)))

	huge := file("a.zip", zipOf("a", "b")+strings.Repeat("x", 64<<10))
	huge.Size = maxInput + 1
	wantRefusal(t, ForSaving, huge, "over 516 MiB")

	wideDirectory := zipWith(func(h *zip.FileHeader) { stored(h); h.Comment = strings.Repeat("x", 60_000) }, emptyEntries(80)...)
	wantRefusal(t, ForSaving, file("a.zip", wideDirectory), "MiB of directory")

	// Starting near the limit spares inflating 500 MiB, which the benchmark does.
	text := strings.Repeat("x", 2000)
	for name, data := range map[string]string{
		"a.gz": gzipOf(text), "a.docx": zipOf("a", text), "a.tar": tarOf("a.gz", gzipOf(text)),
	} {
		_, err := (&checker{ctx: t.Context(), sending: true, expanded: maxData - 1000}).run(file(name, data))
		if err == nil || !strings.Contains(err.Error(), "over 500 MiB") {
			t.Errorf("%s: %v", name, err)
		}
	}

	nested := text
	for range maxDocumentDepth + 1 {
		nested = zipOf("inner", nested)
	}
	wantRefusal(t, ForSending, file("a.docx", nested), "over 4 deep")
	wantRefusal(t, ForSending, file("a.docx", strings.Repeat(zipWith(stored, "a", ""), maxDocumentParts+1)), "document parts")
}
