package inspect

import (
	"archive/zip"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func realArchives() map[string]string {
	archives := map[string]string{}
	for _, entry := range must(os.ReadDir("testdata/archives")) {
		archives[entry.Name()] = string(must(os.ReadFile("testdata/archives/" + entry.Name())))
	}
	return archives
}

func TestArchivesFromRealToolsPassAndUnpack(t *testing.T) {
	const name, appleDouble = "docs/café.txt", "\x00\x05\x16\x07\x00\x02\x00\x00Mac OS X        \x00"
	noFlag := func(h *zip.FileHeader) { h.NonUTF8 = true }
	archives := realArchives()
	archives["macos.zip"] = zipWith(noFlag, "docs/", "", name, "hello\n", "run.sh", "ls\n", "Talk.key", zipOf("Index.iwa", "x"),
		"__MACOSX/", "", "__MACOSX/._docs", appleDouble, "__MACOSX/._run.sh", appleDouble, "__MACOSX/._Talk.key", appleDouble)
	archives["macos.tgz"] = gzipOf(tarOf("./._a.docx", appleDouble, "./"+name, "hello\n")) + strings.Repeat("\x00", 9000)
	archives["windows.zip"] = zipWith(noFlag, "docs/caf\x82.txt", "hello\n")
	archives["windows-unicode.zip"] = zipWith(func(h *zip.FileHeader) { h.Extra = []byte("up\x13\x00\x01crc." + name) },
		"docs/caf\x82.txt", "hello\n")
	archives["logs.tar"] = tarOf(name, "hello\n", "app.log.1.gz", gzipOf("started\n"), "docs/", "")
	archives["no extension"] = archives["git.zip"]
	archives["pdf.tar"] = tarOf("%PDF-1.txt", "x", name, "hello\n")
	for archiveName, data := range archives {
		t.Run(archiveName, func(t *testing.T) {
			wantPass(t, ForSending, file(archiveName, data))
			dir := t.TempDir()
			root := must(os.OpenRoot(dir))
			defer root.Close()
			archive, err := Unpack(t.Context(), file(archiveName, data), root)
			if err != nil {
				t.Fatal(err)
			}
			if got := must(root.ReadFile(name)); string(got) != "hello\n" || !slices.Contains(archive.Entries, Entry{name, 6, false}) {
				t.Errorf("unpacked %q, listed %v", got, archive.Entries)
			}
			wantUnpacked(t, dir, archive)
		})
	}
}

// wantUnpacked checks that dir holds what the archive lists, privately, and nothing special.
func wantUnpacked(t *testing.T, dir string, archive *Archive) {
	files, size := 0, int64(0)
	must(0, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		info := must(must(entry, err).Info())
		if info.Mode() == 0o600 {
			files, size = files+1, size+info.Size()
		} else if path != dir && info.Mode() != fs.ModeDir|0o700 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return nil
	}))
	if files != archive.Files || size != archive.TotalSize {
		t.Errorf("unpacked %d files of %d bytes, listed %+v", files, size, archive)
	}
}

func TestOrdinaryFilesPass(t *testing.T) {
	for name, data := range map[string]string{
		"app.log.gz":  gzipNamed("app.log", "one\n") + gzipOf("two\n"),
		"logo.svgz":   gzipOf("<svg/>"),
		"Talk.key":    zipWith(stored, "Index/Document.iwa", "PK\x03\x04"+strings.Repeat("\xee", 40)),
		"plan.DOCX":   zipOf("word/", "", "word/document.xml", "<w:p>ghp_</w:p><w:p>"+random+"</w:p>", "a.xlsx", zipOf("b", "c")),
		"run.sh":      "#!/bin/sh\n" + strings.Repeat("語", 2000) + "\n",
		"cut.py":      strings.Repeat("語", 2000),
		"states.csv":  "MZ,Mizoram\n",
		"dates.csv":   "070701,rain\n",
		"notes.txt":   "BZh is how bzip2 starts",
		"zeros.bin":   strings.Repeat("\x00", 5000),
		"a.exe.txt":   "text",
		"cert.crt":    "-----BEGIN CERTIFICATE-----\n-----BEGIN PUBLIC KEY-----\n",
		"encoded.txt": "Qm" + "AKIA" + "Q7ZK2LMV5XTB4RWN+task-" + random + "12345678",
		"README.md": "Keys start with wgk_ or ghp_, as in wgk_your_agent_key_goes_here, wgk_YOUR_AGENT_KEY_GOES_HERE, " +
			"ghp_" + strings.Repeat("x", 36) + ", AKIAIOSFODNN7EXAMPLE, sk-ant-api03-..., xoxb-your-token, " +
			"wgs_84_to_web_mercator_projection, hf_hub_download, npm_config_registry and `ghp_[A-Za-z0-9]{36}`.",
		"scanner.go": string(must(os.ReadFile("policy_secrets.go"))),
	} {
		for _, check := range []check{ForSaving, ForSending} {
			if archive, err := check(t.Context(), file(name, data)); archive != nil || err != nil {
				t.Errorf("%s: %v, %v", name, archive, err)
			}
		}
	}
}

func TestArchiveFormats(t *testing.T) {
	for want, data := range map[string]string{"zip": zipOf("a", "b"), "tar": tarOf("a", "b"), "tgz": gzipOf(tarOf("a", "b"))} {
		if got := must(ForSaving(t.Context(), file("photo.jpg", data))).Format; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestMediaType(t *testing.T) {
	if got := must(MediaType(file("a", "hello"))); got != "text/plain" {
		t.Errorf("got %q", got)
	}
}

func TestOurOwnFailuresAreNotRefusals(t *testing.T) {
	f := file("a.zip", zipOf("a.txt", "new"))
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := ForSending(cancelled, f); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}

	root := must(os.OpenRoot(t.TempDir()))
	defer root.Close()
	must(0, root.WriteFile("a.txt", []byte("old"), 0o600))
	if _, err := Unpack(t.Context(), f, root); !errors.Is(err, fs.ErrExist) || string(must(root.ReadFile("a.txt"))) != "old" {
		t.Errorf("unpacking over a file: %v", err)
	}

	f.Data = readerAtFunc(func([]byte, int64) (int, error) { return 0, fs.ErrClosed })
	if _, err := ForSaving(t.Context(), f); !errors.Is(err, fs.ErrClosed) {
		t.Errorf("unreadable: %v", err)
	}
}
