package chattools

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/source"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

const report = "all of the report"

// sendTooSlowly sends a file in a call that has run out of time.
func sendTooSlowly(scope context.Context, t *testing.T, postFiles func(context.Context, string, []Outgoing) error) (posted, error) {
	folder := t.TempDir()
	testenv.Check(t, os.WriteFile(filepath.Join(folder, "report.txt"), []byte(report), 0o600))
	chat := Chat{Folder: folder, SendRules: source.Rules{SendDirs: []string{folder}}, PostFiles: postFiles}
	snapshots := testenv.Must(chat.snapshotAll(t.Context(), []string{"report.txt"}))
	call, endCall := context.WithCancel(t.Context())
	endCall()
	return chat.sendInBackground(call, scope, "", snapshots)
}

func TestAnUploadOutlastsItsCall(t *testing.T) {
	hubIsBack, uploaded := make(chan struct{}), make(chan string)
	result, err := sendTooSlowly(t.Context(), t, func(ctx context.Context, _ string, files []Outgoing) error {
		<-hubIsBack
		testenv.Check(t, ctx.Err())
		uploaded <- string(testenv.Must(io.ReadAll(files[0].Upload().Body)))
		return nil
	})
	testenv.Check(t, err)
	if result.Posted || !strings.Contains(result.Notice, "on their way") {
		t.Errorf("the agent is told %+v", result)
	}
	close(hubIsBack)
	if got := <-uploaded; got != report {
		t.Errorf("the hub got %q", got)
	}
}

func TestAStoppedUploadIsNotSaidToBeOnItsWay(t *testing.T) {
	scope, stop := context.WithCancel(t.Context())
	stop()
	result, err := sendTooSlowly(scope, t, func(ctx context.Context, _ string, _ []Outgoing) error { return ctx.Err() })
	if !fault.Is(err, fault.Declined) {
		t.Errorf("the agent is told %+v, %v", result, err)
	}
}
