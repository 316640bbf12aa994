package setup

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	// Signal's server ends a code after about 90 s. Fresh ones are shown for ScanTimeout, up to maxCodes in all.
	ScanTimeout = 10 * time.Minute
	maxCodes    = 10

	uriPrefix = "sgnl://linkdevice?"
	// maxLine is over ten times a link's URI, and still fits a QR code.
	maxLine = 2048
	// maxKeptLines is how much of the end of signal-cli's log is searched for why it failed.
	maxKeptLines = 200
)

// provision runs `signal-cli link` on l's folder and shows its code, anew each time that one expires, until the phone scans one.
func provision(ctx context.Context, l label.Label, o LinkOptions) (label.Link, error) {
	ctx, cancel := context.WithTimeout(ctx, ScanTimeout)
	defer cancel()
	run := runLink(ctx, l, o, false)
	for codes := 1; codes < maxCodes && run.expired() && ctx.Err() == nil; codes++ {
		run = runLink(ctx, l, o, true)
	}
	if run.err != nil {
		return label.Link{}, errNotLinked(ctx, run, run.err)
	}
	made, err := l.Link()
	if err != nil {
		return label.Link{}, errNotLinked(ctx, run, err)
	}
	if made.State != label.Linked {
		return label.Link{}, errNotLinked(ctx, run, errors.New("it saved no keys"))
	}
	return made, nil
}

// linkRun is how one run of `signal-cli link` went.
type linkRun struct {
	showedCode bool
	// log is the end of signal-cli's, with no phone number.
	log string
	err error
}

func (r linkRun) scanned() bool { return strings.Contains(r.log, "Received link information") }

// expired reports whether the run ended because nobody scanned its code. With no network,
// signal-cli logs the same closed connection, but it has got no code from the server.
func (r linkRun) expired() bool {
	if r.err == nil || !r.showedCode || r.scanned() {
		return false
	}
	return strings.Contains(r.log, "Link request timed out") || strings.Contains(r.log, "Link request error: Connection closed!")
}

// runLink runs signal-cli to its end. renewed says that its code takes the place of one that expired.
func runLink(ctx context.Context, l label.Label, o LinkOptions, renewed bool) linkRun {
	args := []string{"link", "-n", o.DeviceName}
	if strings.HasPrefix(o.DeviceName, "-") {
		// As an argument of its own, signal-cli would take this name for a flag.
		args = []string{"link", "--name=" + o.DeviceName}
	}
	cmd, err := o.Program.CommandOn(ctx, l.ConfigDir(), signalcli.PlainText, args...)
	if err != nil {
		return linkRun{err: err}
	}
	var run linkRun
	var logged []string
	cmd.WaitDelay = time.Second
	cmd.Stdout = &lineWriter{handle: func(line string) {
		if strings.HasPrefix(line, uriPrefix) {
			run.showedCode = true
			o.Show(strings.TrimSpace(line), renewed)
		}
	}}
	cmd.Stderr = &lineWriter{handle: func(line string) {
		if signalcli.EchoesJavaOptions(line) {
			return
		}
		line = text.RedactPhones(line)
		if o.Log != nil {
			fmt.Fprintln(o.Log, line)
		}
		logged = append(logged[max(0, len(logged)-maxKeptLines):], line)
	}}
	run.err = cmd.Run()
	run.log = strings.Join(logged, "\n")
	return run
}

// errNotLinked explains a failed attempt. It gives cause only if signal-cli logged nothing.
func errNotLinked(ctx context.Context, run linkRun, cause error) error {
	again := "Nothing was changed. Run `wigwag link` again."
	if run.scanned() {
		again = "Nothing was changed. Run `wigwag link` again; if the phone lists the device, unlink it there first."
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		return fault.New(fault.Declined, "Linking was cancelled. %s", again)
	}
	if ctx.Err() != nil || run.expired() {
		return fault.New(fault.Upstream, "The code was not scanned in time. %s", again)
	}
	if known := signalcli.DiagnoseStart(run.log); known != nil {
		return fault.New(fault.Upstream, "Cannot link: %v\n%s", known, again)
	}
	reason := cmp.Or(signalcli.LastLogLine(run.log), cause.Error())
	if run.scanned() {
		again += " Signal allows 5 linked devices."
	}
	return fault.New(fault.Upstream, "signal-cli could not link: %s\n%s --verbose shows signal-cli's log.", reason, again)
}

// lineWriter calls handle with each complete line that is written to it, cut at [maxLine] bytes.
type lineWriter struct {
	handle func(string)
	line   []byte
}

func (w *lineWriter) Write(p []byte) (int, error) {
	for part := range bytes.Lines(p) {
		content, ended := bytes.CutSuffix(part, []byte("\n"))
		room := maxLine - len(w.line)
		w.line = append(w.line, content[:min(len(content), room)]...)
		if ended {
			w.handle(string(w.line))
			w.line = w.line[:0]
		}
	}
	return len(p), nil
}
