package signalcli

import (
	"bytes"
	"encoding/base64"
	"errors"
	"io"
	"net/url"
	"strings"
	"sync"
)

// Upload is a file that travels in the request, for a daemon over HTTP that shares no disk with us.
type Upload struct {
	Name, Type string
	Data       io.ReaderAt
	Size       int64
}

// uploads is the value of the parameter "attachment" for files that travel in the request.
// [requestBody] writes each as a data URI while it is sent, so that none is ever whole in memory.
type uploads []Upload

// MarshalJSON is reached only on a socket, since [requestBody] takes uploads out first.
func (uploads) MarshalJSON() ([]byte, error) { return nil, errors.New("uploads need HTTP") }

// requestBody returns the body of a call over HTTP, and its length in bytes. It may change params.
func requestBody(method string, params Params) (io.Reader, int64, error) {
	files, _ := params["attachment"].(uploads)
	if len(files) > 0 {
		params["attachment"] = []string{} // The files are spliced into this empty list.
	}
	request, err := encodeRequest(1, method, params)
	if err != nil {
		return nil, 0, err
	}
	if len(files) == 0 {
		return bytes.NewReader(request), int64(len(request)), nil
	}
	body, length := spliceUploads(request, files)
	return body, length, nil
}

// spliceUploads returns an encoded request with files in its empty list of attachments.
func spliceUploads(request []byte, files uploads) (body io.Reader, length int64) {
	// Within a string these quotes would be escaped, so this can only be the parameter.
	const listStart = `"attachment":[`
	insertAt := bytes.Index(request, []byte(listStart)) + len(listStart)

	parts := []io.Reader{bytes.NewReader(request[:insertAt])}
	length = int64(len(request))
	for i, file := range files {
		opening := `"` + file.uriHead()
		if i > 0 {
			opening = "," + opening
		}
		const closing = `"`
		content := newBase64Reader(io.NewSectionReader(file.Data, 0, file.Size))
		parts = append(parts, strings.NewReader(opening), content, strings.NewReader(closing))
		length += int64(len(opening) + base64.StdEncoding.EncodedLen(int(file.Size)) + len(closing))
	}
	parts = append(parts, bytes.NewReader(request[insertAt:]))
	return io.MultiReader(parts...), length
}

// uriHead is all of a file's data URI that comes before its content.
// signal-cli decodes the name as a form value, which leaves nothing for JSON to escape.
func (u Upload) uriHead() string {
	return "data:" + safeMediaType(u.Type) + ";filename=" + url.QueryEscape(u.Name) + ";base64,"
}

// safeMediaType replaces a type that is malformed, or that would break out of a data URI or a JSON string.
func safeMediaType(mediaType string) string {
	isUnsafe := func(r rune) bool { return r <= ' ' || strings.ContainsRune(`"\;,`, r) }
	if !strings.Contains(mediaType, "/") || strings.ContainsFunc(mediaType, isUnsafe) {
		return "application/octet-stream"
	}
	return mediaType
}

// base64Reader encodes its source as it is read. The standard library has only a writer for that.
type base64Reader struct {
	source  io.Reader
	encoder io.WriteCloser // It writes to encoded.
	encoded bytes.Buffer
}

func newBase64Reader(source io.Reader) *base64Reader {
	r := &base64Reader{source: source}
	r.encoder = base64.NewEncoder(base64.StdEncoding, &r.encoded)
	return r
}

func (r *base64Reader) Read(p []byte) (int, error) {
	if r.encoded.Len() == 0 {
		const chunkBytes = 768 << 10 // This is 1 MiB once it is encoded.
		_, err := io.CopyN(r.encoder, r.source, chunkBytes)
		if errors.Is(err, io.EOF) {
			_ = r.encoder.Close() // This writes the padding, and writing to a buffer cannot fail.
		} else if err != nil {
			return 0, err
		}
	}
	return r.encoded.Read(p)
}

// sealableBody is a request's body that can tell for sure that its end never left.
type sealableBody struct {
	mu     sync.Mutex
	source io.Reader
	unread int64
	sealed bool
}

func (b *sealableBody) Read(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.sealed {
		return 0, io.ErrClosedPipe
	}
	n, err := b.source.Read(p)
	b.unread -= int64(n)
	return n, err
}

// seal fails every later read, since net/http may go on reading after it has given up. It returns how many bytes were never read.
func (b *sealableBody) seal() (unread int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.sealed = true
	return b.unread
}
