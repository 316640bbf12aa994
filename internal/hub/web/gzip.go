package web

import (
	"compress/gzip"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
)

// gzipWriters are reused because each takes about a megabyte.
var gzipWriters = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}

// writeGzip writes content compressed. It reports no error, since a client that has gone cannot be told so.
func writeGzip(w io.Writer, content []byte) {
	writer := gzipWriters.Get().(*gzip.Writer)
	defer gzipWriters.Put(writer)
	writer.Reset(w)
	_, _ = writer.Write(content)
	_ = writer.Close()
}

// acceptsGzip reports whether Accept-Encoding lists gzip, other than with the weight 0.
func acceptsGzip(r *http.Request) bool {
	offers := strings.ToLower(strings.ReplaceAll(r.Header.Get("Accept-Encoding"), " ", ""))
	for offer := range strings.SplitSeq(offers, ",") {
		coding, weightText, _ := strings.Cut(offer, ";q=")
		if coding != "gzip" {
			continue
		}
		weight, err := strconv.ParseFloat(weightText, 64)
		if err != nil {
			return true // An offer without a weight has full weight.
		}
		return weight > 0
	}
	return false
}
