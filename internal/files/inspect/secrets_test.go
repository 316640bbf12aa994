package inspect

import (
	"archive/tar"
	"archive/zip"
	"context"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/credential"
)

func TestRefusedOnlyForSending(t *testing.T) {
	wide := strings.Join(strings.Split(privateKey, ""), "\x00")
	comment := tarHeader(tar.Header{Typeflag: tar.TypeXGlobalHeader, PAXRecords: map[string]string{"comment": gitHub}})
	for _, tt := range []refusal{
		{"a.txt", "", "is empty"},
		{"a.zip", zipOf(), "without files"},
		{"a.tar", tarOf(), "without files"},
		{"a.tar", tarOf("a/", ""), "without files"},
		{".ENV.local", "x", ".env*"},
		{"My Passwords.xlsx", zipOf("a", "b"), "*password*"},
		{"service-account-1.json", "x", "named like"},
		{"a.PEM", "x", "key file"},
		{"id_rsa.gz", gzipOf("x"), "id_rsa*"},
		{".netrc.gz", gzipOf("x"), ".netrc"},
		{"a.gz", gzipNamed(".netrc", "x"), ".netrc"},
		{gitHub + ".txt", "x", "secret in its name"},
		{"a.sh", "ls\x00", "not UTF-8"},
		{"a.ps1", "caf\xe9", "not UTF-8"},
		{"a.zip", zipOf("a/.SSH/config", "x"), `".ssh"`},
		{"a.zip", zipOf("a/.env", "x"), `"a/.env" in "a.zip"`},
		{"a.zip", zipOf("a.py", "\x00"), "not UTF-8"},
		{"a.txt", wide, "a private key"},
		{"a.db", "row\x00" + gitHub + "\x00row", "GitHub"},
		{"a.json", `"line\n` + gitHub + `"`, "GitHub"},
		{"a.log", "?q=token%3D" + gitHub, "GitHub"},
		{"a.log.gz", gzipOf("x\n") + gzipOf(privateKey), "a private key"},
		{"a.zip", zipOf("b.txt", gitHub), `"b.txt" in "a.zip" holds what looks like a GitHub token`},
		{"a.zip", zipWith(func(h *zip.FileHeader) { h.Comment = " " + gitHub }, "a", "b"), "GitHub"},
		{"a.tgz", gzipOf(tarOf("b.txt", privateKey)), `"b.txt" in "a.tgz"`},
		{"a.tar", comment + tarOf("a", "b"), "GitHub"},
		{"a.tar", tarOf("a.gz", gzipOf(gitHub)), "GitHub"},
		{"a.key", zipOf("id", privateKey), "a private key"},
		{"a.docx", zipOf("a", "b", "c.xml", "<w:t>"+gitHub[:9]+"</w:t></w:r><w:r><w:t>"+gitHub[9:]+"</w:t>"), "GitHub"},
		{"a.pptx", zipOf("b.xlsx", zipOf("c.xml", "<t>"+gitHub+"</t>")), "GitHub"},
		{"a.pptx", zipWith(stored, "b.xlsx", zipOf("c.xml", gitHub)), "GitHub"},
		{"a.tgz", gzipOf(tarOf("b.docx", zipOf("c.xml", gitHub))), `"b.docx" in "a.tgz"`},
		{"a.docx", rawZip(zip.FileHeader{Method: 12}, "x"), "method 12"},
	} {
		wantPass(t, ForSaving, file(tt.name, tt.data))
		wantRefusal(t, ForSending, file(tt.name, tt.data), tt.reason)
	}
	wantRefusal(t, ForSending, file("server.key", "x"), "key file")
}

func TestAStyledSecretIsFoundAfterAnySeparator(t *testing.T) {
	styled := "<w:t>" + gitHub[:9] + "</w:t></w:r><w:r><w:t>" + gitHub[9:] + "</w:t>"
	for _, separator := range []string{
		"</w:p><w:p>", "</p>", "<w:br/>", `<w:br w:type="page"/>`, "<w:br />", "<w:cr/>", "<w:tab/>",
		"<text:line-break/>", "</text:h>", "</si>", "</c>",
	} {
		t.Run(separator, func(t *testing.T) {
			wantRefusal(t, ForSending, file("a.docx", zipOf("c.xml", "<w:t>token</w:t>"+separator+styled)), "GitHub")
		})
	}
	// Without a separator it is the end of a longer word.
	wantPass(t, ForSending, file("a.docx", zipOf("c.xml", "<w:t>token</w:t><w:proofErr/>"+styled)))
}

func TestSecretIsFoundWhereverWritesSplitIt(t *testing.T) {
	padding := strings.Repeat(" ", 2*credential.LookAhead)
	for text, want := range map[string]bool{padding + gitHub + padding: true, padding + "x" + gitHub + padding: false} {
		for split := range len(text) {
			s := newSecretSearch("a")
			_, first := s.Write([]byte(text[:split]))
			_, second := s.Write([]byte(text[split:]))
			if found := first != nil || second != nil || s.Close() != nil; found != want {
				t.Fatalf("split at %d: found is %v", split, found)
			}
		}
	}
}

func TestSecretPath(t *testing.T) {
	check := func(_ context.Context, f File) (*Archive, error) { return nil, SecretPath(f.Name, "/home/Ann") }
	for path, reason := range map[string]string{
		"/srv/.SSH/config":  ".ssh",
		"/srv/a/.git/HEAD":  ".git",
		"/srv/.vault-token": ".vault-token",
		"/home/ann/snap/a":  "~/snap",
		"/home/Ann/library/application support/SIGNAL/db": "~/Library/Application Support/Signal",
	} {
		wantRefusal(t, check, File{Name: path}, reason)
	}
	for _, path := range []string{"/home/Ann/snapshots/a", "/home/Ann/work/snap/a", "/srv/.github/a", "/srv/.gitignore"} {
		wantPass(t, check, File{Name: path})
	}
}
