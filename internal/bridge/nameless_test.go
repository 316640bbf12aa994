package bridge

import (
	"bufio"
	"io"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

func TestANamelessFileIsNamedByItsBytes(t *testing.T) {
	for _, tt := range []struct{ declared, content, want string }{
		{"", testenv.ADTS, "voice-note-2.aac"},
		{"audio/aac", testenv.MP4, "voice-note-2.m4a"},
		{"audio/m4a", testenv.M4A, "voice-note-2.m4a"},
		{"image/jpg", testenv.JPEG, "photo-2.jpg"},
		{"image/jpeg", testenv.HEIC, "photo-2.heic"},
		{"application/octet-stream", testenv.MP4 + strings.Repeat("x", 9000), "video-2.mp4"},
		{"image/png", "unknown bytes", "photo-2.png"},
	} {
		body := bufio.NewReader(strings.NewReader(tt.content))
		name := IncomingFile{IsNameless: true, Type: tt.declared}.nameByContent(body, 2)
		if left, _ := io.ReadAll(body); name != tt.want || string(left) != tt.content {
			t.Errorf("got %q and %d bytes, want %q", name, len(left), tt.want)
		}
	}
}
