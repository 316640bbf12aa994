package reader

// This file reads the parts that are files.

import (
	"bytes"
	"slices"
	"strings"
)

// File is an attachment, or a picture in a mail's text.
type File struct {
	// Name is one line of any length. It is empty if the mail gives none.
	Name string
	// NameLost says that the mail gives a name, but one that cannot be read. Name is then garbled.
	NameLost bool
	// Type is the media type that the mail gives.
	Type    string
	Content []byte
	// Damaged marks a file that is cut short or cannot be decoded. Its Content is only a start.
	Damaged bool
	// contentID is how the mail's HTML refers to it.
	contentID string
}

var (
	signatureTypes = []string{"application/pgp-signature", "application/pkcs7-signature", "application/x-pkcs7-signature"}
	// signatureNames are what mail programs call a mail's own signature. One with another name signs some file.
	signatureNames = []string{"", "smime.p7s", "signature.asc", "openpgp_signature", "openpgp_signature.asc"}
	// sidecarTypes are the text once more for another screen, and a Mac's notes on the file beside it.
	sidecarTypes = []string{"text/x-amp-html", "text/watch-html", "application/applefile"}
)

// isPackaging reports whether a mail program added a part by itself, so that the sender would not miss it.
func isPackaging(p part, name string, parents []string) bool {
	if slices.Contains(signatureTypes, p.mediaType) {
		isMailsOwn := len(parents) > 0 && parents[len(parents)-1] == "multipart/signed"
		return isMailsOwn || slices.Contains(signatureNames, strings.ToLower(name))
	}
	return slices.Contains(sidecarTypes, p.mediaType)
}

// readFile decodes a part into the room that all of a mail's files share.
func (b *body) readFile(p part, name string) File {
	file := File{Name: name, Type: p.mediaType, contentID: strings.Trim(p.header.Get("Content-Id"), "<> ")}
	content, err := p.asBytes()
	if err != nil {
		file.Damaged = true
		return file
	}
	start := b.decoded.Len()
	if b.decoded.Cap() == 0 {
		// Decoding makes nothing longer, so this is room for all, and no file is ever copied.
		b.decoded.Grow(b.mailBytes + bytes.MinRead)
	}
	_, err = b.decoded.ReadFrom(content)
	file.Damaged = err != nil
	file.Content = slices.Clip(b.decoded.Bytes()[start:])
	return file
}

// withoutPlaceholders drops what mail programs write into a plain text where it would show one of these files.
func withoutPlaceholders(text string, files []File) string {
	if len(files) == 0 {
		return text
	}
	const objectReplacement = "\ufffc"
	replacements := []string{objectReplacement, ""}
	for _, file := range files {
		if file.contentID != "" {
			replacements = append(replacements, "[cid:"+file.contentID+"]", "", "[image: "+file.Name+"]", "")
		}
	}
	return strings.NewReplacer(replacements...).Replace(text)
}
