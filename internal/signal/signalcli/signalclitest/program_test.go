//go:build unix

package signalclitest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

type process struct {
	*exec.Cmd
	t   *testing.T
	dir string
}

func start(t *testing.T, w *World, args ...string) process {
	p := process{w.Program().Command(t.Context(), args...), t, t.TempDir()}
	stdout, err := os.Create(filepath.Join(p.dir, "stdout"))
	must(t, err)
	defer stdout.Close()
	stderr, err := os.Create(filepath.Join(p.dir, "stderr"))
	must(t, err)
	defer stderr.Close()
	p.Stdout, p.Stderr = stdout, stderr
	must(t, p.Start())
	t.Cleanup(func() { p.wait() })
	return p
}

func (p process) wait() int {
	_ = p.Wait()
	return p.ProcessState.ExitCode()
}

func (p process) output(name string) string {
	data, err := os.ReadFile(filepath.Join(p.dir, name))
	must(p.t, err)
	return string(data)
}

func (p process) stdout() string { return p.output("stdout") }
func (p process) stderr() string { return p.output("stderr") }

func (p process) expectExit(code int, stderr string) {
	p.t.Helper()
	if got := p.wait(); got != code || !strings.Contains(p.stderr(), stderr) {
		p.t.Fatalf("exit %d with %q, want %d with %q", got, p.stderr(), code, stderr)
	}
}

func startDaemon(t *testing.T, w *World, l label.Label, mode string) (process, *signalcli.Client) {
	socket, err := l.Socket()
	must(t, err)
	return start(t, w, "--config", l.ConfigDir(), "--scrub-log", "-a", Robin.Number, "-o", "json",
		"daemon", "--socket", socket, "--receive-mode", mode, "--ignore-stories"), signalcli.OverSocket(socket, "")
}

func expectLink(t *testing.T, l label.Label, want label.LinkState) {
	t.Helper()
	if link, err := l.Link(); err != nil || link.State != want {
		t.Fatalf("link is %+v, %v; want %s", link, err, want)
	}
}

func TestLinkUnlinkAndRelink(t *testing.T) {
	w := New(t)
	l := label.Label{Dir: filepath.Join(w.StateDir, "a")}
	link := func() process { return start(t, w, "--config", l.ConfigDir(), "link", "-n", "my laptop") }

	p := link()
	w.TimeOutLink()
	p.expectExit(3, Failure("link: no network").Log())
	expectLink(t, l, label.NotLinked)

	p = link()
	request := w.Scan(Robin)
	p.expectExit(0, "")
	if want := request.URI + "\nAssociated with: " + Robin.Number + "\n"; p.stdout() != want || request.DeviceName != "my laptop" {
		t.Errorf("printed %q for %+v", p.stdout(), request)
	}
	expectLink(t, l, label.Linked)

	p = link()
	w.Scan(Robin)
	p.expectExit(1, "already exists")

	p, _ = startDaemon(t, w, l, Manual)
	w.AwaitDaemons(1)
	w.Unlink(Robin)
	p.expectExit(0, "")
	expectLink(t, l, label.Unlinked)
	p, _ = startDaemon(t, w, l, Manual)
	p.expectExit(1, "is not registered")

	p = link()
	w.Scan(Robin)
	p.expectExit(0, "")
	w.Unlink(Robin)
	expectLink(t, l, label.Linked) // nothing has noticed yet
	p, _ = startDaemon(t, w, l, Manual)
	p.expectExit(3, "Authorization failed!")
	p, _ = startDaemon(t, w, l, Manual)
	p.expectExit(1, "is not registered")

	p = link()
	w.Scan(Alice)
	p.expectExit(0, "")
	if accounts, err := keyStore(l.ConfigDir()).list(); err != nil || len(accounts) != 2 {
		t.Errorf("after another phone's scan: %v, %v", accounts, err)
	}
}

func TestSecondDaemonWaitsForTheLockAndFindsTheLeftoverSocket(t *testing.T) {
	w := New(t)
	l := w.LinkedLabel("a")
	first, _ := startDaemon(t, w, l, Manual)
	w.AwaitDaemons(1)
	second, _ := startDaemon(t, w, l, Manual)
	for giveUp := time.Now().Add(waitTimeout); !strings.Contains(second.stderr(), "in use by another instance"); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatalf("the second daemon said %q", second.stderr())
		}
	}
	must(t, first.Process.Kill())
	second.expectExit(3, "address already in use")
}

func TestMessagesWaitForAReceiverAcrossRestarts(t *testing.T) {
	w := New(t)
	l := w.LinkedLabel("a")
	m := From(Alice).Attaching("a.txt", "text/plain", []byte("hello"))
	w.Deliver(m)
	p, _ := startDaemon(t, w, l, Manual)
	w.AwaitDaemons(1)
	must(t, p.Process.Signal(syscall.SIGTERM))
	p.expectExit(0, "")
	w.AwaitDaemons(0)
	if p.stdout() != "" || w.Waiting() != 1 {
		t.Fatalf("with no subscriber it printed %q and left %d", p.stdout(), w.Waiting())
	}

	p, _ = startDaemon(t, w, l, OnStart)
	w.AwaitReceived()
	file, err := os.ReadFile(filepath.Join(l.AttachmentsDir(), m.Data().Attachments[0].ID))
	if p.stdout() != string(m.Line())+"\n" || string(file) != "hello" {
		t.Errorf("printed %q, and saved %q, %v", p.stdout(), file, err)
	}
}

func TestOnlyUnsubscribingMakesStoppingSafe(t *testing.T) {
	for _, unsubscribes := range []bool{true, false} {
		w := New(t)
		p, client := startDaemon(t, w, w.LinkedLabel("a"), Manual)
		w.AwaitDaemons(1)
		const total = 100
		for range total {
			w.Deliver(From(Alice).Text(strings.Repeat("x", 60_000)))
		}
		first, stalled := make(chan struct{}, total), make(chan struct{})
		stream, err := client.Listen(t.Context(), func([]byte, error) {
			if first <- struct{}{}; !unsubscribes {
				<-stalled
			}
		})
		must(t, err)
		if unsubscribes {
			id, err := stream.Subscribe(t.Context())
			must(t, err)
			<-first
			must(t, stream.Unsubscribe(t.Context(), id))
		} else {
			go func() { _, _ = stream.Subscribe(t.Context()) }() // its reply may be stuck behind a message
			<-first
		}
		must(t, p.Process.Signal(syscall.SIGTERM))
		p.expectExit(0, "")
		close(stalled)
		stream.Close()
		w.AwaitDaemons(0)
		printed := strings.Count(p.stdout(), "\n")
		if lost := total - printed - w.Waiting(); (lost == 0) != unsubscribes || !unsubscribes && w.Waiting() == 0 {
			t.Errorf("unsubscribes %v: %d printed, %d waiting, %d lost", unsubscribes, printed, w.Waiting(), lost)
		}
		if (w.Lost() == 0) != unsubscribes {
			t.Errorf("unsubscribes %v: Lost is %d", unsubscribes, w.Lost())
		}
	}
}

func TestProgramIsFoundOnPathAndGetsFewVariables(t *testing.T) {
	w := New(t)
	w.SetVersion("0.14.5")
	w.PutOnPath()
	t.Setenv("WIGWAG_SECRET", "x")
	program, err := signalcli.Find()
	must(t, err)
	if version, err := program.Version(t.Context()); version != "0.14.5" || err != nil {
		t.Errorf("version %q, %v", version, err)
	}
	if env := strings.Join(program.Command(t.Context()).Env, "\n"); strings.Contains(env, "WIGWAG_SECRET") || !strings.Contains(env, "PATH=") {
		t.Errorf("its environment is %s", env)
	}
}
