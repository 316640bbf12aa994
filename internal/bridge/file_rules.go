package bridge

// This file has the rules for files that every phone applies alike.

import (
	"bufio"
	"bytes"
	"context"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/inspect"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// NotAFile stands for something that the owner attached and the hub cannot take. what names it, as in "a sticker".
func NotAFile(what string) IncomingFile {
	return IncomingFile{Name: what, Problem: "The hub takes text and ordinary files."}
}

// SafeName is the name that a phone is given for the file.
func (f File) SafeName() string { return inspect.SafeName(text.RevealLine(f.Name), f.Type, 1) }

// CheckForSending is [Sender.CheckFile], apart from any limits of the phone's own.
func CheckForSending(ctx context.Context, phone Phone, file File) error {
	// The phone shows the name by itself, at the start of a line.
	if err := phone.CheckText(ctx, file.SafeName()); err != nil {
		return err
	}
	// The name as it was given counts here, since making it safe would hide a file such as .env.
	_, err := inspect.ForSending(ctx, inspect.File{Name: file.Name, Type: file.Type, Data: file.Data, Size: file.Size})
	if fault.Is(err, fault.Forbidden) {
		// That refusal is not passed on, since it repeats names that an agent chose.
		return fault.New(fault.Forbidden, "wigwag sends no program on %s, no archive that it cannot check, and nothing that may hold a secret.", phone.Channel().Title)
	}
	return err
}

// namelessKinds are what messaging apps send without a name, by the first half of the media type.
var namelessKinds = map[string]string{"image": "photo", "video": "video", "audio": "voice-note"}

// WithSafeName takes a file as the phone describes it, and gives it a name that is safe and never empty.
// position is its place in its message, from 1.
func (f IncomingFile) WithSafeName(position int) IncomingFile {
	f.IsNameless = f.Name == ""
	f.Name = safeIncomingName(f.Name, f.Type, position)
	return f
}

// safeIncomingName calls a nameless file "photo-1.jpg", or the like.
func safeIncomingName(name, mediaType string, position int) string {
	safe := inspect.SafeName(name, mediaType, position)
	family, _, _ := strings.Cut(mediaType, "/")
	if kind := namelessKinds[family]; kind != "" && name == "" {
		return kind + strings.TrimPrefix(safe, "file")
	}
	return safe
}

// nameByContent names a nameless file anew, by the start of its body. It leaves those bytes to be read.
func (f IncomingFile) nameByContent(body *bufio.Reader, position int) string {
	if !f.IsNameless {
		return f.Name
	}
	start, _ := body.Peek(body.Size()) // A download that failed does so again when it is read.
	mediaType, err := inspect.LikelyType(inspect.File{Type: f.Type, Data: bytes.NewReader(start), Size: int64(len(start))})
	if err != nil {
		return f.Name
	}
	return safeIncomingName("", mediaType, position)
}
