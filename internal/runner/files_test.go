package runner_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/runner"
	"github.com/wigwag-mcp/wigwag/internal/runner/acptest"
	"github.com/wigwag-mcp/wigwag/internal/runner/received"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// A brokenLine cuts off transfers after their first bytes. Other calls get through.
type brokenLine struct {
	runner.Hub
	// fates says of each transfer in turn whether it is cut off. One waits until it is told.
	fates chan bool
}

const cutOff, whole = true, false

func (l *brokenLine) cuts(ctx context.Context) bool {
	select {
	case fate := <-l.fates:
		return fate
	case <-ctx.Done():
		return true
	}
}

func (l *brokenLine) Download(ctx context.Context, fileID string) (io.ReadCloser, error) {
	if l.cuts(ctx) {
		return io.NopCloser(io.MultiReader(strings.NewReader("all"), iotest.ErrReader(io.ErrUnexpectedEOF))), nil
	}
	return l.Hub.Download(ctx, fileID)
}

func (l *brokenLine) Upload(ctx context.Context, upload attachment.Upload) (attachment.File, error) {
	if l.cuts(ctx) {
		_, _ = io.CopyN(io.Discard, upload.Body, 3)
		return attachment.File{}, errors.New("the connection was reset")
	}
	return l.Hub.Upload(ctx, upload)
}

func (b *bench) runOnBrokenLine() *brokenLine {
	line := &brokenLine{fates: make(chan bool)}
	b.through = func(direct runner.Hub) runner.Hub {
		line.Hub = direct
		return line
	}
	b.run(0)
	return line
}

// expect returns once a transfer has begun for each of the fates.
func (l *brokenLine) expect(t *testing.T, fates ...bool) {
	t.Helper()
	for _, fate := range fates {
		select {
		case l.fates <- fate:
		case <-time.After(patience):
			t.Fatal("no transfer began")
		}
	}
}

func (b *bench) write(text string, fileIDs ...string) {
	testenv.Must(b.Owner.Post(b.t.Context(), b.agent.ChatID, hub.Post{Text: text, Files: fileIDs}))
}

func TestADownloadIsTriedUntilItIsWholeOrStopped(t *testing.T) {
	const content = "all of the log"
	b := newBench(t)
	line := b.runOnBrokenLine()
	b.write("SAY first", b.Upload(b.Owner, "first.log", []byte(content)).ID)
	line.expect(t, cutOff, cutOff)
	b.write("/stop")
	b.awaitSaid("neither the message nor its files:\n\n- `first.log")

	b.write("SAY second", b.Upload(b.Owner, "second.log", []byte(content)).ID)
	line.expect(t, cutOff, whole)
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
	line.expect(t, cutOff, cutOff)
	b.write("/stop")
	b.awaitSaid("Stopped.")

	b.write(send)
	line.expect(t, cutOff, whole)
	b.awaitSaid(`"posted":true`)
	var files []attachment.File
	for _, message := range testenv.Must(b.Owner.Messages(t.Context(), b.agent.ChatID, hub.Window{}, 0)).Messages {
		files = append(files, message.Files...)
	}
	if len(files) != 1 || string(b.Download(b.Owner, files[0].ID)) != content {
		t.Errorf("the chat has %+v", files)
	}
}

// A proxy may pass on the hub's tools, and not its files.
func TestAFileThatNeverGetsThroughDoesNotHoldUpTheChat(t *testing.T) {
	for name, start := range map[string]func(*bench){
		"to the agent": func(b *bench) { b.write("Look.", b.Upload(b.Owner, "build.log", []byte("all of the log")).ID) },
		"in an answer": func(b *bench) {
			testenv.Check(b.t, os.WriteFile(filepath.Join(b.folder, "chart.png"), testenv.PNG(4, 4), 0o600))
			b.write("SHOW chart.png")
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			line := b.runOnBrokenLine()
			start(b)
			b.write("SAY next")
			line.expect(t, slices.Repeat([]bool{cutOff}, 7)...)
			b.awaitSaid("did not get through")
			b.awaitSaid("next")
		})
	}
}
