package inspect

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// Secrets are put together here, so that scanners do not flag this source.
const (
	random     = "q7Zk2LmV9xTb4RwN8cHs1JdF6gYp3AeU5oKi0BnM"
	gitHub     = "ghp" + "_q7Zk2LmV9xTb4RwN8cHs1JdF6gYp3AeU5oKi"
	privateKey = "-----BEGIN OPENSSH " + "PRIVATE KEY-----\n" + random
	elf        = "\x7fELF\x02\x01\x01\x00"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func file(name, data string) File {
	return File{Name: name, Data: strings.NewReader(data), Size: int64(len(data))}
}

// zipWith makes a zip of names and contents, letting change adjust each header.
func zipWith(change func(*zip.FileHeader), entries ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for i := 0; i < len(entries); i += 2 {
		header := &zip.FileHeader{Name: entries[i], Method: zip.Deflate}
		change(header)
		must(must(w.CreateHeader(header)).Write([]byte(entries[i+1])))
	}
	must(0, w.Close())
	return out.String()
}

func zipOf(entries ...string) string { return zipWith(func(*zip.FileHeader) {}, entries...) }

func stored(h *zip.FileHeader) { h.Method = zip.Store }

// rawZip makes a zip whose one entry may lie.
func rawZip(header zip.FileHeader, packed string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	header.Name = "a.txt"
	if header.CompressedSize64 == 0 {
		header.CompressedSize64 = uint64(len(packed))
	}
	must(must(w.CreateRaw(&header)).Write([]byte(packed)))
	must(0, w.Close())
	return out.String()
}

func tarOf(entries ...string) string {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for i := 0; i < len(entries); i += 2 {
		must(0, w.WriteHeader(&tar.Header{Name: entries[i], Size: int64(len(entries[i+1])), Mode: 0o4777}))
		must(w.Write([]byte(entries[i+1])))
	}
	must(0, w.Close())
	return out.String()
}

// tarHeader is the start of a tar.
func tarHeader(header tar.Header) string {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	must(0, w.WriteHeader(&header))
	_ = w.Flush() // fails if data should follow
	return out.String()
}

func gzipNamed(name, data string) string {
	var out bytes.Buffer
	w := must(gzip.NewWriterLevel(&out, gzip.BestSpeed))
	w.Name = name
	must(w.Write([]byte(data)))
	must(0, w.Close())
	return out.String()
}

func gzipOf(data string) string { return gzipNamed("", data) }

func patched(data string, offset int, with string) string {
	return data[:offset] + with + data[offset+len(with):]
}

type check func(context.Context, File) (*Archive, error)

func wantRefusal(t testing.TB, check check, f File, reason string) {
	t.Helper()
	_, err := check(t.Context(), f)
	if !fault.Is(err, fault.Forbidden) || !strings.Contains(err.Error(), reason) {
		t.Errorf("%q: got %v, want a refusal with %q", f.Name, err, reason)
	} else if strings.Contains(err.Error(), random[:12]) {
		t.Errorf("the refusal shows the secret: %v", err)
	}
}

func wantPass(t *testing.T, check check, f File) {
	t.Helper()
	if _, err := check(t.Context(), f); err != nil {
		t.Errorf("%q: %v", f.Name, err)
	}
}
