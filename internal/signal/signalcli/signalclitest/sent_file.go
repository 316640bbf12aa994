package signalclitest

import (
	"crypto/sha256"
	"encoding/base64"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// SentFile is an attachment as its recipient would get it.
type SentFile struct {
	Name   string
	SHA256 [sha256.Size]byte
}

// readAttachment reads one value of the parameter "attachment": a data URI, or a path.
func readAttachment(value string) (SentFile, error) {
	if !strings.HasPrefix(value, "data:") {
		file, err := os.Open(value)
		if err != nil {
			return SentFile{}, err
		}
		defer file.Close()
		return sentFile(filepath.Base(value), file)
	}
	head, data, _ := strings.Cut(value, ";base64,")
	_, encodedName, _ := strings.Cut(head, ";filename=")
	name, err := url.QueryUnescape(encodedName)
	if err != nil {
		return SentFile{}, err
	}
	return sentFile(name, base64.NewDecoder(base64.StdEncoding, strings.NewReader(data)))
}

func sentFile(name string, content io.Reader) (SentFile, error) {
	hash := sha256.New()
	_, err := io.Copy(hash, content)
	return SentFile{Name: name, SHA256: [sha256.Size]byte(hash.Sum(nil))}, err
}
