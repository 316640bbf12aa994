package inspect

import (
	"archive/zip"
	"strings"
	"testing"
)

func legacyZip(name string) File {
	return file("a.zip", zipWith(func(h *zip.FileHeader) { h.NonUTF8 = true }, name, "x"))
}

func TestABackslashThatIsHalfACharacterPasses(t *testing.T) {
	// 表.txt and ソフト/a.txt in Shift-JIS, and 功.txt in Big5.
	for _, name := range []string{"\x95\\.txt", "\x83\\\x83t\x83g/a.txt", "\xa5\\.txt"} {
		wantPass(t, ForSending, legacyZip(name))
		if got := must(ForSaving(t.Context(), legacyZip(name))).Entries[0].Name; strings.Contains(got, `\`) {
			t.Errorf("listed as %q", got)
		}
	}
	for name, reason := range map[string]string{
		"\x95\\../a": "leads out", "\\\x95": "absolute",
		"\x95\\a.exe": "program", "caf\x82\\.env": ".env", "caf\x82\\.ssh/config": ".ssh",
	} {
		wantRefusal(t, ForSending, legacyZip(name), reason)
	}
}

func TestAKeyFileIsKnownByItsOtherNames(t *testing.T) {
	const der, appleDouble = "\x30\x82\x04\xa4", "\x00\x05\x16\x07"
	wantRefusal(t, ForSending, file("data.gz", gzipNamed("client.p12", der)), "key file")
	wantRefusal(t, ForSending, file("data.gz", gzipNamed("server.key", der)), "key file")
	wantRefusal(t, ForSending, file("data.gz", gzipNamed(".kube/config", "x")), ".kube")
	wantRefusal(t, ForSending, file("._client.p12", appleDouble+der), "key file")
	wantRefusal(t, ForSending, file("._Talk.key", appleDouble+privateKey), "private key")
	wantRefusal(t, ForSaving, file("._a.exe", appleDouble), "program")
	wantPass(t, ForSending, file("Talk.key.gz", gzipNamed("Talk.key", zipOf("Index.iwa", "x"))))
}

func TestAGzipThatDeclaresTooMuchIsNotRead(t *testing.T) {
	// Reading it would find the damage instead.
	data := gzipOf("log") + strings.Repeat("x", mib) + string(littleEndian.AppendUint32(nil, 600*mib))
	wantRefusal(t, ForSaving, file("a.gz", data), "over 500 MiB")
}
