package reader

// A reply in HTML brings the pictures of the mails that it quotes along with its own.
// This file tells them apart, by the same rules that cut the text.

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// pictureMark stands on both sides of a picture's number. No text holds it, and no entity spells it.
const pictureMark = "\x00"

// A picture is an <img> that a mail carries itself: as a part, or in its address.
type picture struct {
	scheme, target string
	// isQuoted says that it is in the quoted history.
	isQuoted bool
}

// ownFiles returns a mail's files without those that only its quoted history shows.
func (b *body) ownFiles(subject string, earlier Earlier) ([]File, error) {
	pictures := findPictures(b.pages, subject, earlier)
	if len(pictures) > MaxPictures {
		return nil, tooLarge("its HTML shows over %d pictures; send it as plain text", MaxPictures)
	}
	var embedded []File
	isQuoted, isNew := map[string]bool{}, map[string]bool{}
	for _, shown := range pictures {
		switch {
		case shown.scheme == "cid" && shown.isQuoted:
			isQuoted[unescaped(shown.target)] = true
		case shown.scheme == "cid":
			isNew[unescaped(shown.target)] = true
		case !shown.isQuoted:
			embedded = append(embedded, fileOfDataURL(shown.target))
		}
	}
	parts := slices.DeleteFunc(slices.Clone(b.files), func(file File) bool { return isQuoted[file.contentID] && !isNew[file.contentID] })
	return append(parts, embedded...), nil
}

// findPictures lists the pictures that a mail's HTML shows, in order. It stops at one over [MaxPictures].
func findPictures(pages []string, subject string, earlier Earlier) []picture {
	var pictures []picture
	mark := func(address string) string {
		if len(pictures) > MaxPictures {
			return ""
		}
		scheme, target, _ := strings.Cut(strings.TrimSpace(address), ":")
		scheme = strings.ToLower(scheme)
		isInMail := scheme == "cid" || scheme == "data"
		if !isInMail || target == "" {
			return ""
		}
		pictures = append(pictures, picture{scheme: scheme, target: target})
		return pictureMark + strconv.Itoa(len(pictures)-1) + pictureMark
	}
	var marked strings.Builder
	for _, page := range pages {
		marked.WriteString(markedHTMLText(page, mark))
	}
	if len(pictures) == 0 || marked.Len() > MaxTextBytes {
		return pictures
	}

	// A picture below a signature may have been meant, so no signature is cut here.
	kept := newText(strings.ReplaceAll(earlier.markCopies(marked.String(), subject), signatureMark+"\n", "\n"), subject)
	for i := range pictures {
		pictures[i].isQuoted = true
	}
	for i, piece := range strings.Split(kept, pictureMark) {
		if isBetweenMarks := i%2 == 1; isBetweenMarks {
			number, _ := strconv.Atoi(piece) // mark wrote it.
			pictures[number].isQuoted = false
		}
	}
	return pictures
}

// fileOfDataURL reads what follows "data:", such as "image/png;base64,iVBOR…".
func fileOfDataURL(target string) File {
	label, data, _ := strings.Cut(target, ",")
	file := File{Type: oneLine(keyword(label))}
	if !strings.HasSuffix(strings.ToLower(label), ";base64") {
		file.Content = []byte(unescaped(data))
		return file
	}
	content, err := base64.RawStdEncoding.DecodeString(strings.NewReplacer(" ", "", "\t", "", "=", "").Replace(unescaped(data)))
	file.Content, file.Damaged = content, err != nil
	return file
}

// unescaped reads the %XX of a URL. One with a stray % is taken as it is.
func unescaped(target string) string {
	plain, err := url.PathUnescape(target)
	if err != nil {
		return target
	}
	return plain
}
