package inspect

import (
	"os"
	"slices"
	"strings"
	"testing"
)

func TestAWordThatMerelyContainsASecretsIsSent(t *testing.T) {
	for _, name := range []string{
		"Secretary minutes.pdf", "SecretariatReport.txt", "Secretaría.txt", "Secretário.txt", "Secretarul.txt", "undersecretaries.csv", "insulin_secretion.csv",
		"tokenizer.json", "keynote.txt", "passwordless-login.md", "Credentialing 2026.txt",
	} {
		wantPass(t, ForSending, file(name, "x"))
		wantPass(t, ForSending, file("a.zip", zipOf(name, "x")))
	}
	for _, name := range []string{
		"client_secret.json", "clientsecret.json", "secrets.yaml", "SECRETKEY", "secretArn.txt", "secretEd25519.txt", "secret_archive.txt",
		"Secretary passwords.txt", "secretary-secret.txt", "passwordless_credentials.json", "mypassword.txt",
		"secretly.tfstate", "credentialed.tfvars", "prod-secreted.tfstate.backup", "service-account-credentialing.json",
	} {
		wantRefusal(t, ForSending, file(name, "x"), "named like a file of secrets")
	}
}

// compoundOf makes a compound file whose directory, with its class, is in the given sector.
func compoundOf(class string, sectorShift, sector int) string {
	directory := (sector + 1) << sectorShift
	data := patched(strings.Repeat("\x00", directory+1<<sectorShift), 0, compoundMagic)
	data = patched(data, 30, string(rune(sectorShift)))
	data = patched(data, 48, string(littleEndian.AppendUint32(nil, uint32(sector))))
	return patched(data, directory+80, class)
}

func TestAProtectedDocumentIsSavedAndAnInstallerIsNot(t *testing.T) {
	const msi = "\x84\x10\x0c\x00\x00\x00\x00\x00\xc0\x00\x00\x00\x00\x00\x00\x46"
	protected := compoundOf("", 9, 1)
	for _, name := range []string{"a.docx", "a.XLSX", "a.pptx"} {
		wantPass(t, ForSaving, file(name, protected))
		wantPass(t, ForSaving, file("a.zip", zipOf(name, protected)))
		wantRefusal(t, ForSending, file(name, protected), "has a password")
	}
	for _, name := range []string{"a.docx", "a.xlsx", "a.doc", "a"} {
		for _, data := range []string{compoundOf(msi, 9, 1), compoundOf(msi, 9, 300), compoundOf(msi, 12, 20)} {
			wantRefusal(t, ForSaving, file(name, data), installer)
			wantRefusal(t, ForSaving, file("a.zip", zipOf(name, data)), installer)
			wantRefusal(t, ForSaving, file(name+".gz", gzipOf(data)), installer)
		}
	}
	wantRefusal(t, ForSaving, file("a.odt", protected), "zip-based document")
	wantPass(t, ForSending, file("old.doc", protected))
	wantRefusal(t, ForSending, file("old.doc", patched(protected, 600, gitHub)), "GitHub")
}

func TestAZipWithBackslashesIsUnpacked(t *testing.T) {
	root := must(os.OpenRoot(t.TempDir()))
	defer root.Close()
	data := zipOf(`docs\`, "", `docs\empty\`, "", `docs\é\a.txt`, "a", ".\\9.41\u202fAM.txt", "b")
	archive := must(Unpack(t.Context(), file("a.zip", data), root))
	want := []Entry{{"docs", 0, true}, {"docs/empty", 0, true}, {"docs/é/a.txt", 1, false}, {"9.41 AM.txt", 1, false}}
	if !slices.Equal(archive.Entries, want) {
		t.Errorf("listed %v", archive.Entries)
	}
	for _, entry := range want {
		if must(root.Stat(entry.Name)).IsDir() != entry.Dir {
			t.Errorf("%q is of the wrong kind", entry.Name)
		}
	}
	for name, reason := range map[string]string{
		`..\a`: "leads out", `a\..\..\b`: "leads out", `a/..\..\b`: "leads out", ".\u200b.\\a": "leads out", `C:\a`: "colon",
		`\a`: "absolute", `\\server\share\a`: "absolute", `a\.ssh\b`: ".ssh", `a\.env`: ".env", `a\b.exe`: program,
	} {
		wantRefusal(t, ForSending, file("a.zip", zipOf(name, "x")), reason)
	}
	wantRefusal(t, ForSaving, file("a.zip", zipOf(`a\b`, "x", "a/b", "y")), "clashes")
}

func TestAnUnusualSpaceAtTheEndOfAnEntrysNameIsDropped(t *testing.T) {
	wantPass(t, ForSaving, file("a.zip", zipOf("報告\u3000/a.txt\u00a0", "x")))
	wantRefusal(t, ForSaving, file("a.zip", zipOf("..\u3000/a.txt", "x")), "leads out")
	wantRefusal(t, ForSaving, file("a.zip", zipOf("a /b.txt", "x")), "ends in a dot or space")
}

func TestTheDotOfATimeStartsNoExtension(t *testing.T) {
	for name, want := range map[string]string{
		"Photo 10.30": "Photo 10.30.png", "Screenshot 9.41.00 AM": "Screenshot 9.41.00 AM.png", "a.jpeg": "a.jpeg", "a.3gp": "a.3gp",
	} {
		if got := WithExtension(name, "image/png"); got != want {
			t.Errorf("%q became %q, want %q", name, got, want)
		}
	}
}
