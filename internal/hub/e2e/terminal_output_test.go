//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestNotifySendsTheWordsOfOutputAndPermitAllOfIt(t *testing.T) {
	t.Parallel()
	w := newWorkstation(t)
	folder := t.TempDir()
	check(t, os.WriteFile(filepath.Join(folder, "9.41\u202fAM.txt"), []byte("notes"), 0o600))

	w.start("10%\r100%\r\n\x1b[31mFAIL\x1b[0m one\n\x1b[0m", "notify", "-").exits(0, "", "")
	w.start("", "notify", "\x1b[1mtwo\x1b[m", "--file", filepath.Join(folder, "9.41 AM.txt")).exits(0, "", "")
	w.start("\x1b[0m", "notify", "-").exits(2, "", "only a terminal's escape sequences")
	permit := w.start("ls \x1b]0;; rm -r data\a", "permit", "-")
	w.answer(object{"decision": "decline"})
	permit.exits(1, "", "declined")

	exported := w.hub.Run("export")
	for _, want := range []string{`"100%\nFAIL one"`, `"two"`, `"9.41 AM.txt"`, "rm -r data"} {
		if !strings.Contains(exported, want) {
			t.Errorf("%s is not in %s", want, exported)
		}
	}
}
