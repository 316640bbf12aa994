package inspect

// This file finds an extension for a file that came without one.

import (
	"path"
	"strings"
	"unicode"

	"github.com/gabriel-vasile/mimetype"
)

// WithExtension adds the extension of a picture, sound, video or PDF to a name that has none.
// Any other file keeps its name, as a Makefile must.
func WithExtension(name, mediaType string) string {
	if hasExtension(name) || !isMedia(mediaType) {
		return name
	}
	extended := name + extensionOf(mediaType)
	if len(extended) > maxNameBytes {
		return name
	}
	return extended
}

// hasExtension is false where the last dot is that of a time or a date, as in "Voice note 10.30".
func hasExtension(name string) bool {
	ending := path.Ext(name)
	return strings.ContainsFunc(ending, unicode.IsLetter) && !strings.Contains(ending, " ")
}

// LikelyType is the type to name a file by. Phones often leave out that of a recording or a photo, or
// get it wrong, so there the bytes decide. For the rest, such as kinds of text, the sender knows best.
func LikelyType(f File) (string, error) {
	detected, err := MediaType(f)
	if err != nil {
		return "", err
	}
	declared := bareType(f.Type)
	if detected == "video/mp4" && strings.HasPrefix(declared, "audio/") {
		return "audio/mp4", nil // The first bytes of an MP4 need not say that it has no picture.
	}
	isDoubtful := isMedia(declared) || extensionOf(declared) == ""
	if isMedia(detected) && isDoubtful {
		return detected, nil
	}
	return declared, nil
}

func isMedia(mediaType string) bool {
	family, _, _ := strings.Cut(mediaType, "/")
	return listed("image audio video", family) || mediaType == "application/pdf"
}

// extensionOf returns the extension of a bare MIME type, with its dot, or "" if it has none.
func extensionOf(mediaType string) string {
	if mediaType == "audio/mp4" {
		return ".m4a" // The library's .mp4 would pass for a video.
	}
	if known := mimetype.Lookup(mediaType); known != nil {
		return known.Extension()
	}
	return ""
}
