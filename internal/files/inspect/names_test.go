package inspect

import (
	"strings"
	"testing"
)

func TestSafeName(t *testing.T) {
	long := strings.Repeat("é", 200)
	for _, tt := range []struct{ name, mimeType, want string }{
		{"cafe\u0301.txt", "", "café.txt"},
		{"../../a", "", "_.._.._a"},
		{`a\:<>"|?*` + "\n\u202e.txt", "", "a__________.txt"},
		{"a.txt. .", "", "a.txt"},
		{".bashrc", "", "_.bashrc"},
		{"Con.tar.gz", "", "_Con.tar.gz"},
		{long + ".pdf", "", long[:250] + ".pdf"},
		{long[:250] + "a.exe" + long, "", long[:250] + "a.ex_"},
		{"", "Image/JPEG; q=1", "file-3.jpg"},
		{"..", "unknown/type", "file-3"},
	} {
		if got := SafeName(tt.name, tt.mimeType, 3); got != tt.want {
			t.Errorf("SafeName(%q) = %q, want %q", tt.name, got, tt.want)
		}
	}
}

func TestNumbered(t *testing.T) {
	long := strings.Repeat("a", 251)
	for name, want := range map[string]string{
		"a.txt": "a (2).txt", "a": "a (2)", "a.tar.gz": "a (2).tar.gz", long + ".txt": long[:247] + " (2).txt",
	} {
		if got := Numbered(name, 2); got != want {
			t.Errorf("Numbered(%q) = %q, want %q", name, got, want)
		}
	}
}
