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

// provision runs `signal-cli link` on l's folder, shows the code, and waits for the phone to scan it.
func provision(ctx context.Context, l label.Label, o LinkOptions) (label.Link, error) {
	ctx, cancel := context.WithTimeout(ctx, scanTimeout)
	defer cancel()
	lastLogLine, err := runLink(ctx, l, o)
	if err != nil {
		return label.Link{}, errNotLinked(ctx, lastLogLine, err)
	}
	made, err := l.Link()
	if err != nil {
		return label.Link{}, errNotLinked(ctx, lastLogLine, err)
	}
	if made.State != label.Linked {
		return label.Link{}, errNotLinked(ctx, lastLogLine, errors.New("it saved no keys"))
	}
	return made, nil
}

// runLink runs signal-cli to its end. The last line of its log says why it failed, if it did.
func runLink(ctx context.Context, l label.Label, o LinkOptions) (lastLogLine string, err error) {
	nameFlag := []string{"-n", o.DeviceName}
	if strings.HasPrefix(o.DeviceName, "-") {
		// As an argument of its own, signal-cli would take this name for a flag.
		nameFlag = []string{"--name=" + o.DeviceName}
	}
	cmd := o.Program.Command(ctx, append([]string{"--config", l.ConfigDir(), "--scrub-log", "link"}, nameFlag...)...)
	cmd.WaitDelay = time.Second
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
		inStackTrace := strings.HasPrefix(line, "\t")
		if !inStackTrace && strings.TrimSpace(line) != "" {
			lastLogLine = strings.TrimSpace(line)
		}
	}}
	err = cmd.Run()
	return lastLogLine, err
}

// errNotLinked explains a failed attempt. It gives cause only if signal-cli logged nothing.
func errNotLinked(ctx context.Context, lastLogLine string, cause error) error {
	const again = "Nothing was changed. Run `wigwag link` again; if the phone lists the device, unlink it there first."
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return fault.New(fault.Declined, "Linking was cancelled. %s", again)
	case errors.Is(ctx.Err(), context.DeadlineExceeded), strings.Contains(lastLogLine, "Link request timed out"):
		return fault.New(fault.Upstream, "The code was not scanned in time. %s", again)
	}
	reason := cmp.Or(lastLogLine, cause.Error())
	return fault.New(fault.Upstream, "signal-cli could not link: %s\n%s Signal allows 5 linked devices, and --verbose shows signal-cli's log.", reason, again)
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
