package signalcli

import (
	"strings"
	"testing"
)

func TestTheLocaleIsOneThatIsInstalled(t *testing.T) {
	for installed, want := range map[string]string{
		"C C.utf8 POSIX de_DE.utf8":                    "C.utf8",
		"C POSIX aa_DJ.utf8 en_US.iso88591 en_US.utf8": "en_US.utf8",
		"C POSIX ja_JP.eucjp ja_JP.utf8":               "ja_JP.utf8",
		"":                                             "C.UTF-8",
	} {
		if got := chooseLocale(strings.Fields(installed)); got != want {
			t.Errorf("of %q it chose %q", installed, got)
		}
	}
}
