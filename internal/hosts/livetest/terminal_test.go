package livetest

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

const endLine = "The program has ended."

// A terminal is a window at the desk, in which a host's own interface runs. tmux draws it.
type terminal struct {
	*desk
	name string
}

// openTerminal runs a program in the project "shop". The window stays when that has ended.
func (d *desk) openTerminal(program string, args ...string) *terminal {
	d.t.Helper()
	w := &terminal{desk: d, name: rand.Text()}
	d.write("tmux.conf", "set -g escape-time 0\n")
	start := []string{"-f", filepath.Join(d.home, "tmux.conf"), "new-session", "-d", "-s", w.name, "-x", "160", "-y", "60", "-c", d.shop}
	// A shell is its parent, as at a real desk.
	start = append(start, "--", "sh", "-c", `"$@"; echo `+endLine+`; exec sleep 3600`, "-", program)
	w.tmux(append(start, args...)...)
	return w
}

func (w *terminal) tmux(args ...string) string {
	w.t.Helper()
	// Each window has a server of its own, which takes the desk's environment as it is by then.
	socket := filepath.Join(w.home, "tmp", w.name[:8])
	return string(w.run(w.home, "tmux", append([]string{"-u", "-S", socket}, args...)...))
}

func (w *terminal) screen() string {
	w.t.Helper()
	return w.tmux("capture-pane", "-p", "-J", "-t", w.name)
}

// press takes tmux's names for keys, such as Enter, Escape and Down.
func (w *terminal) press(keys ...string) {
	w.t.Helper()
	w.tmux(append([]string{"send-keys", "-t", w.name}, keys...)...)
}

// enter types a line and sends it.
func (w *terminal) enter(line string) {
	w.t.Helper()
	w.press("-l", line)
	w.awaitText(line)
	// Hosts take an Enter that follows other keys at once for part of a paste.
	time.Sleep(300 * time.Millisecond)
	w.press("Enter")
}

// awaitText returns the screen once it shows text.
func (w *terminal) awaitText(text string) string {
	w.t.Helper()
	return w.awaitScreen("show "+text, func(screen string) bool { return strings.Contains(screen, text) })
}

func (w *terminal) awaitScreen(what string, holds func(screen string) bool) string {
	w.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(100 * time.Millisecond) {
		screen := w.screen()
		if holds(screen) {
			return screen
		}
		if time.Now().After(deadline) {
			w.t.Fatalf("gave up waiting for the terminal to %s:\n%s", what, screen)
		}
	}
}

// awaitExit returns once the program has ended.
func (w *terminal) awaitExit() {
	w.t.Helper()
	w.awaitText(endLine)
}

// kill ends the program as kill -9 does, and leaves what it has started.
func (w *terminal) kill() {
	w.t.Helper()
	shell := strings.TrimSpace(w.tmux("display-message", "-p", "-t", w.name, "#{pane_pid}"))
	child := testenv.Must(os.ReadFile(filepath.Join("/proc", shell, "task", shell, "children")))
	pid := testenv.Must(strconv.Atoi(strings.TrimSpace(string(child))))
	testenv.Check(w.t, testenv.Must(os.FindProcess(pid)).Kill())
}

// answerDialog presses a key until text has left the screen. A host ignores keys for a moment after it has drawn a dialog.
func (w *terminal) answerDialog(key, text string) {
	w.t.Helper()
	w.awaitText(text)
	var pressedAt time.Time
	w.awaitScreen("close the dialog with "+text, func(screen string) bool {
		isOpen := strings.Contains(screen, text)
		if isOpen && time.Since(pressedAt) > 2*time.Second {
			w.press(key)
			pressedAt = time.Now()
		}
		return !isOpen
	})
}
