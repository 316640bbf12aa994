package runner_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"testing/iotest"

	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/runner"
	"github.com/wigwag-mcp/wigwag/internal/runner/acptest"
	"github.com/wigwag-mcp/wigwag/internal/runner/received"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// A brokenLine cuts off every transfer after its first bytes, until it is mended.
type brokenLine struct {
	runner.Hub
	cuts   atomic.Int32
	mended atomic.Bool
}

func (l *brokenLine) cut(body io.Reader) io.Reader {
	if l.mended.Load() {
		return body
	}
	l.cuts.Add(1)
	return io.MultiReader(io.LimitReader(body, 3), iotest.ErrReader(io.ErrUnexpectedEOF))
}

func (l *brokenLine) Download(ctx context.Context, fileID string) (io.ReadCloser, error) {
	body, err := l.Hub.Download(ctx, fileID)
	return io.NopCloser(l.cut(body)), err
}

func (l *brokenLine) Upload(ctx context.Context, upload attachment.Upload) (attachment.File, error) {
	if l.mended.Load() {
		return l.Hub.Upload(ctx, upload)
	}
	_, _ = io.Copy(io.Discard, l.cut(upload.Body))
	return attachment.File{}, errors.New("the connection was reset")
}

func (b *bench) runOnBrokenLine() *brokenLine {
	line := &brokenLine{}
	b.through = func(direct runner.Hub) runner.Hub {
		line.Hub = direct
		return line
	}
	b.run(0)
	return line
}

func (l *brokenLine) awaitRetry(t *testing.T) {
	before := l.cuts.Load()
	testenv.Eventually(t, patience, "a transfer is tried again", func() bool { return l.cuts.Load() >= before+2 })
}

func (b *bench) write(text string, fileIDs ...string) {
	testenv.Must(b.Owner.Post(b.t.Context(), b.agent.ChatID, hub.Post{Text: text, Files: fileIDs}))
}

func TestADownloadIsTriedUntilItIsWholeOrStopped(t *testing.T) {
	const content = "all of the log"
	b := newBench(t)
	line := b.runOnBrokenLine()
	b.write("SAY first", b.Upload(b.Owner, "first.log", []byte(content)).ID)
	line.awaitRetry(t)
	b.write("/stop")
	b.awaitSaid("neither the message nor its files:\n\n- `first.log")

	b.write("SAY second", b.Upload(b.Owner, "second.log", []byte(content)).ID)
	line.awaitRetry(t)
	line.mended.Store(true)
	b.awaitSaid("second")
	copies := testenv.Must(filepath.Glob(filepath.Join(b.folder, received.FolderName, "*.log")))
	if len(copies) != 1 || string(testenv.Must(os.ReadFile(copies[0]))) != content {
		t.Errorf("the copies are %q", copies)
	}
	if prompts := acptest.Events(t, b.folder, "prompt"); len(prompts) != 1 {
		t.Errorf("the host got %+v", prompts)
	}
}

func TestAnUploadIsTriedUntilItIsWholeOrStopped(t *testing.T) {
	const content, send = "all of the report", `TOOL send_file {"path": "report.txt", "text": "The report."}`
	b := newBench(t)
	testenv.Check(t, os.WriteFile(filepath.Join(b.folder, "report.txt"), []byte(content), 0o600))
	line := b.runOnBrokenLine()
	b.write(send)
	line.awaitRetry(t)
	b.write("/stop")
	b.awaitSaid("Stopped.")

	b.write(send)
	line.awaitRetry(t)
	line.mended.Store(true)
	b.awaitSaid(`"posted":true`)
	var files []attachment.File
	for _, message := range testenv.Must(b.Owner.Messages(t.Context(), b.agent.ChatID, hub.Window{}, 0)).Messages {
		files = append(files, message.Files...)
	}
	if len(files) != 1 || string(b.Download(b.Owner, files[0].ID)) != content {
		t.Errorf("the chat has %+v", files)
	}
}
