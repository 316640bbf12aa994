package hub

// This file is for agents that have only tools, and so can neither upload nor download.

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/files/picture"
	"github.com/wigwag-mcp/wigwag/internal/page"
)

// MaxInlineBytes bounds the files that are written out in one reply. As base64 they still fit in a request.
const MaxInlineBytes = 512 << 10

// InlineFile is a file that an agent writes out in its call.
type InlineFile struct {
	Name   string `json:"name" jsonschema:"such as report.csv"`
	Text   string `json:"text,omitempty" jsonschema:"the content of a text file"`
	Base64 string `json:"base64,omitempty" jsonschema:"or the bytes of any other"`
}

// inlineFiles turns what an agent wrote out into uploads.
func (in *input) inlineFiles(files []InlineFile) (uploads []attachment.Upload) {
	total := 0
	for i, file := range files {
		if (file.Text == "") == (file.Base64 == "") {
			in.refuse("File %d in inline_files needs either text or base64. Give one of them.", i+1)
		}
		content := []byte(file.Text)
		if file.Base64 != "" {
			var err error
			content, err = decodeBase64(file.Base64)
			if err != nil {
				in.refuse("The base64 of file %d in inline_files cannot be read. Encode the whole file again, or give its text.", i+1)
			}
		}
		total += len(content)
		uploads = append(uploads, attachment.Upload{Name: in.fileName(file.Name), Size: int64(len(content)), Body: bytes.NewReader(content)})
	}
	if total > MaxInlineBytes {
		in.refuse("inline_files come to %d bytes, and the limit is %d. Send less, or POST each file to the hub's /files?name=NAME with your key.", total, MaxInlineBytes)
	}
	return uploads
}

// plainBase64 evens out how programs write it: in lines, and in either alphabet.
var plainBase64 = strings.NewReplacer("-", "+", "_", "/", " ", "", "\t", "", "\r", "", "\n", "")

// decodeBase64 also takes a data URL.
func decodeBase64(encoded string) ([]byte, error) {
	if _, data, isURL := strings.Cut(encoded, ";base64,"); isURL {
		encoded = data
	}
	// Padding may be left out. Any before the end is refused, since dropping it would change the bytes that follow.
	unpadded := strings.TrimRight(plainBase64.Replace(encoded), "=")
	return base64.RawStdEncoding.DecodeString(unpadded)
}

// FilePage is a picture, or a page of a file's text.
type FilePage struct {
	attachment.File
	Text string `json:"text,omitempty"`
	More bool   `json:"more"`
	// Cursor leads to the next page.
	Cursor string `json:"cursor,omitempty"`
	// Note says why Text has characters that could not be read.
	Note string `json:"note,omitempty"`
	// Picture is set in place of Text.
	Picture *picture.Copy `json:"-"`
}

// ReadFile returns a picture as a model takes it, or a page of text. cursor is empty, or that of the page before.
func (a *Agent) ReadFile(ctx context.Context, id, cursor string) (FilePage, error) {
	content, err := a.OpenFile(ctx, id)
	if err != nil {
		return FilePage{}, err
	}
	if content.IsPicture() {
		shown, err := picture.ForModel(ctx, content.Bytes)
		return FilePage{File: content.File, Picture: &shown}, err
	}
	_, isText, err := content.judgeType()
	if err != nil {
		return FilePage{}, err
	}
	if !isText {
		return FilePage{}, fault.Invalid("That file is %s. Only text can be read here, and a JPEG, PNG, GIF or still WebP that is neither damaged nor too large to decode. "+
			"GET the hub's /files/%s with your key, or ask for it in one of those forms.", content.Type, content.ID)
	}
	offset, err := readFileCursor(content.File, cursor)
	if err != nil {
		return FilePage{}, err
	}
	return readTextPage(content, offset)
}

func readFileCursor(file attachment.File, cursor string) (offset int64, err error) {
	if cursor == "" {
		return 0, nil
	}
	offset, err = parseCursor(file.ID, cursor)
	if err != nil {
		return 0, fault.Invalid("That cursor is not of this file. Pass the one of the page before, or leave it out.")
	}
	return min(max(offset, 0), file.Size), nil
}

// encodingOf returns that of a text file, which is UTF-8 unless a byte order mark says otherwise.
func encodingOf(content FileContent) (encoding.Encoding, error) {
	const longestMark = 3
	start, err := io.ReadAll(io.NewSectionReader(content.Bytes, 0, longestMark))
	stored, _, _ := charset.DetermineEncoding(start, "text/plain; charset=utf-8")
	return stored, err
}

const notUTF8Note = "Each \ufffd stands for bytes that are not UTF-8. If they matter, ask for the file saved as UTF-8."

// readTextPage decodes as much from offset as a page holds, and never splits a character.
func readTextPage(content FileContent, offset int64) (FilePage, error) {
	stored, err := encodingOf(content)
	if err != nil {
		return FilePage{}, err
	}
	raw, err := io.ReadAll(io.NewSectionReader(content.Bytes, offset, page.MaxBytes))
	if err != nil {
		return FilePage{}, err
	}
	reachesEnd := offset+int64(len(raw)) == content.Size
	// JSON makes some characters longer, so the room shrinks until the page fits.
	for room := page.MaxBytes; ; room = room * 9 / 10 {
		decoded := make([]byte, room)
		length, used, err := stored.NewDecoder().Transform(decoded, raw, reachesEnd)
		leftSomeForNextPage := errors.Is(err, transform.ErrShortDst) || errors.Is(err, transform.ErrShortSrc)
		if err != nil && !leftSomeForNextPage {
			return FilePage{}, err
		}
		result := FilePage{File: content.File, Text: string(decoded[:length])}
		if offset == 0 {
			result.Text = strings.TrimPrefix(result.Text, "\ufeff")
		}
		if strings.ContainsRune(result.Text, utf8.RuneError) {
			result.Note = notUTF8Note
		}
		if next := offset + int64(used); next < content.Size {
			result.More, result.Cursor = true, newCursor(content.ID, next)
		}
		if page.Size(result) <= page.MaxBytes {
			return result, nil
		}
	}
}
