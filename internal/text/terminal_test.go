package text

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"
)

func escape(parts ...string) string {
	var out strings.Builder
	w := NewTerminalWriter(&out)
	for _, part := range parts {
		_, _ = w.Write([]byte(part))
	}
	_ = w.Close()
	return out.String()
}

func TestControlsAreEscapedWhereverWritesSplitThem(t *testing.T) {
	const plain = "é 日本 שלום 👩‍💻 \ufffd C:\\new\ttab\n"
	for text, want := range map[string]string{
		plain:                       plain,
		"\x00\x1b[2J\r\b\x7f":       `\u0000\u001b[2J\u000d\u0008\u007f`,
		"\u009b2J\u0085\u009d":      `\u009b2J\u0085\u009d`,
		"\u202ea\u2066\u200f\u2028": `\u202ea\u2066\u200f\u2028`,
		"\x9b2J \xe2\x80":           `\ufffd2J \ufffd`,
	} {
		for split := range len(text) {
			if got := escape(text[:split], text[split:]); got != want {
				t.Errorf("%q split at %d gives %q, want %q", text, split, got, want)
			}
		}
	}
}

func TestJSONDecodesToTheSameText(t *testing.T) {
	var text strings.Builder
	for r := range rune(0x3000) {
		text.WriteString(`\` + string(r))
	}
	encoded, _ := json.Marshal(text.String())
	escaped := escape(string(encoded))
	if strings.ContainsFunc(escaped, unicode.IsControl) {
		t.Error("a control character is left")
	}
	var decoded string
	if err := json.Unmarshal([]byte(escaped), &decoded); err != nil {
		t.Fatal(err)
	}
	if decoded != text.String() {
		t.Error("the text changed")
	}
}
