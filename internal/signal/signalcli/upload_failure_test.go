package signalcli_test

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

func TestADaemonThatHangsUpOnALargeFileSentNothing(t *testing.T) {
	daemon := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.CopyN(io.Discard, r.Body, 1<<20)
		panic(http.ErrAbortHandler)
	}))
	defer daemon.Close()
	send := func(size int) error {
		file := signalcli.Upload{Name: "a.bin", Data: bytes.NewReader(make([]byte, size)), Size: int64(size)}
		_, err := signalcli.OverHTTP(daemon.URL, "").Send(t.Context(), signalcli.To{NoteToSelf: true}, signalcli.Message{Uploads: []signalcli.Upload{file}})
		return err
	}

	// This is more than the buffers of a connection hold.
	err := send(64 << 20)
	if upload, ok := errors.AsType[*signalcli.UploadError](err); !ok || !upload.TooLarge {
		t.Errorf("a large file gave %v", err)
	}
	if err := send(10); !errors.Is(err, signalcli.ErrNoReply) {
		t.Errorf("a call that left whole gave %v", err)
	}
}
