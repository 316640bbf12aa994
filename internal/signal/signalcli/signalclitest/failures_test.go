//go:build unix

package signalclitest

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

func TestStartsFailAsRecorded(t *testing.T) {
	for row, stage := range map[string]func(*World){
		"stock 0.13.19 given":           func(w *World) { w.SetVersion("0.13.19") },
		"stock 0.13.19, linked account": func(w *World) { w.SetOffline(true) },
		"Java 17":                       func(w *World) { w.SetOldJava(true) },
		"server answers 499":            func(w *World) { w.SetOutdated(true) },
	} {
		w := New(t)
		l := w.LinkedLabel("a")
		stage(w)
		p := start(t, w, "--config", l.ConfigDir(), "-a", Robin.Number, "daemon", "--socket", filepath.Join(l.Dir, "s"), "--ignore-avatars")
		if p.wait() == 0 || p.stderr() != Failure(row).Log()+"\n" {
			t.Errorf("%s: logged %q", row, p.stderr())
		}
	}

	cmd := exec.Command(New(t).Program().Path, "--config", "/RIG/home/zoë/default/signal-cli", "listAccounts")
	cmd.Env = []string{"LANG=C.UTF-8", "LC_ALL=C"}
	if out, _ := cmd.CombinedOutput(); string(out) != Failure("state folder zoë").Log()+"\n" {
		t.Errorf("with no UTF-8 locale it logged %q", out)
	}
}

func (p process) awaitLog(text string) {
	p.t.Helper()
	for giveUp := time.Now().Add(waitTimeout); !strings.Contains(p.stderr(), text); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(giveUp) {
			p.t.Fatalf("it logged %q, and not %q", p.stderr(), text)
		}
	}
}

func subscribed(t *testing.T, client *signalcli.Client) *signalcli.Stream {
	stream, err := client.Listen(t.Context(), nil)
	must(t, err)
	t.Cleanup(stream.Close)
	_, err = stream.Subscribe(t.Context())
	must(t, err)
	return stream
}

func TestAnOfflineDaemonLogsAsRecorded(t *testing.T) {
	w := New(t)
	p, client := startDaemon(t, w, w.LinkedLabel("a"), Manual)
	w.AwaitDaemons(1)
	subscribed(t, client)
	w.SetOffline(true)
	p.awaitLog(strings.Join(Failure("daemon stderr while offline").Stderr[:2], "\n"))
}

func TestSubscribingToABusyDaemonLeavesAStrayThread(t *testing.T) {
	w := New(t)
	_, client := startDaemon(t, w, w.LinkedLabel("a"), Manual)
	w.AwaitDaemons(1)
	release := w.HoldDownloads()
	first := subscribed(t, client)
	w.Deliver(From(Alice).Attaching("a.txt", "text/plain", []byte("hello")))
	w.await("the download", func() bool { return len(w.mailbox) == 0 })
	first.Close()
	w.AwaitReceiving(false)

	second := subscribed(t, client)
	release()
	second.Close()
	w.Deliver(From(Alice).Text("fetched with nobody subscribed"))
	w.AwaitReceived()
	if !w.HasStrayThread() {
		t.Error("it has one thread")
	}
}
