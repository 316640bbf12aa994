//go:build unix

package signalclitest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

func TestReplayFailedSends(t *testing.T) {
	offline := func(w *World) { w.SetOffline(true) }
	limited := func(w *World) { w.SetOutcome(Alice, signalcli.RateLimitFailure) }
	// What the stand-in for Signal's server did, by row.
	stage := map[string]func(*World){
		"send while the server refuses connections":                           offline,
		"ask to Note to Self, offline":                                        offline,
		"file, offline (fails at the upload form, before any message exists)": offline,
		"429 direct": limited,
		"recipient accepted (200); the copy to our own devices got 429": limited,
		"429 group":              (*World).RateLimitNext,
		"429 on the upload form": (*World).RateLimitNext,
		"428 direct": func(w *World) {
			w.SetResult(Alice, signalcli.Result{Type: signalcli.RateLimitFailure, Token: "07af0d73-e05d-42c3-9634-634922061966", RetryAfterSeconds: 86400})
		},
	}
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "résumé 報告.txt"), []byte("text"), 0o600))
	// That recording gave its people other uuids.
	asHere := strings.NewReplacer("00000000-0000-4000-8000-000000000100", Robin.UUID, "00000000-0000-4000-8000-000000000101", Alice.UUID, "/RIG/proj", dir)
	for _, recorded := range RecordedLines("failures.jsonl") {
		line := []byte(asHere.Replace(string(recorded)))
		var named struct{ Name string }
		must(t, decode(line, &named))
		prepare := stage[named.Name]
		if prepare == nil {
			continue
		}
		delete(stage, named.Name)
		var r row
		must(t, decode(line, &r))
		w := recordedWorld(t)
		conn := connect(t, "unix", w.Serve(Options{}).Socket)
		prepare(w)
		conn.send(t, r.Request+"\n")
		conn.expect(t, r)
	}
	if len(stage) > 0 {
		t.Errorf("not in the recording: %v", stage)
	}
}
