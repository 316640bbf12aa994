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
	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	scanTimeout = 10 * time.Minute
	uriPrefix   = "sgnl://linkdevice?"
	// maxLine is over ten times a link's URI, and still fits a QR code.
	maxLine = 2048
)

// provision runs `signal-cli link` on l's folder.
func provision(ctx context.Context, l label.Label, o LinkOptions) (label.Link, error) {
	ctx, cancel := context.WithTimeout(ctx, scanTimeout)
	defer cancel()
	// signal-cli takes a name that starts with a dash for a flag, unless it is joined to its own.
	name := []string{"-n", o.DeviceName}
	if strings.HasPrefix(o.DeviceName, "-") {
		name = []string{"--name=" + o.DeviceName}
	}
	cmd := o.Program.Command(ctx, append([]string{"--config", l.ConfigDir(), "--scrub-log", "link"}, name...)...)
	cmd.WaitDelay = time.Second
	var lastWords string
	cmd.Stdout = &lineWriter{handle: func(line string) {
		if strings.HasPrefix(line, uriPrefix) {
			o.Show(strings.TrimSpace(line))
		}
	}}
	cmd.Stderr = &lineWriter{handle: func(line string) {
		line = text.RedactPhones(line)
		if o.Log != nil {
			fmt.Fprintln(o.Log, line)
		}
		if words := strings.TrimSpace(line); words != "" && line[0] != '\t' { // not part of a stack trace
			lastWords = words
		}
	}}
	runErr := cmd.Run()
	made, err := l.Link()
	if runErr == nil && made.State == label.Linked {
		return made, nil
	}

	const again = "Nothing was changed. Run `wigwag link` again; if the phone lists the device, unlink it there first."
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return made, fault.New(fault.Declined, "Linking was cancelled. %s", again)
	case ctx.Err() != nil || strings.Contains(lastWords, "Link request timed out"):
		return made, fault.New(fault.Upstream, "The code was not scanned in time. %s", again)
	}
	reason := cmp.Or(lastWords, cmp.Or(runErr, err, errors.New("it saved no keys")).Error())
	return made, fault.New(fault.Upstream, "signal-cli could not link: %s\n%s Signal allows 5 linked devices, and --verbose shows signal-cli's log.", reason, again)
}

// lineWriter hands on each line, cut at [maxLine].
type lineWriter struct {
	handle func(string)
	line   []byte
}

func (w *lineWriter) Write(p []byte) (int, error) {
	for part := range bytes.Lines(p) {
		text, ended := bytes.CutSuffix(part, []byte("\n"))
		w.line = append(w.line, text[:min(len(text), maxLine-len(w.line))]...)
		if ended {
			w.handle(string(w.line))
			w.line = w.line[:0]
		}
	}
	return len(p), nil
}
