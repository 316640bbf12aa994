package daemon

import (
	"context"
	"fmt"
	"os"

	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// Start runs a daemon for the label's account, whose number is given. No other may be running.
// It returns before the socket opens, which takes until the daemon has checked the account online.
func Start(l label.Label, number string) (*Daemon, error) {
	socket, err := l.Socket()
	if err != nil {
		return nil, err
	}
	program, err := signalcli.Find()
	if err != nil {
		return nil, err
	}
	cmd := program.Command(context.Background(),
		"--config", l.ConfigDir(), "--scrub-log", // Find knows a daemon by these, in this order.
		"-a", number,
		"-o", "json", // Each message becomes a line on stdout, which is the spool.
		"daemon", "--socket", socket,
		"--receive-mode", "manual", // Nothing is fetched until somebody subscribes.
		"--ignore-stories", "--ignore-avatars", "--ignore-stickers",
	)
	if err := detach(cmd, pidPath(l)); err != nil {
		return nil, err
	}
	if err := removePIDFileAndSocket(l); err != nil {
		return nil, err
	}

	spool, err := os.OpenFile(SpoolPath(l), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer spool.Close()
	if err := markWriter(spool); err != nil {
		return nil, fmt.Errorf("lock %s: %w", spool.Name(), err)
	}
	log, err := os.OpenFile(LogPath(l), os.O_WRONLY|os.O_CREATE|os.O_APPEND|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()

	cmd.Stdout, cmd.Stderr = spool, log
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("start %s: %w", program.Path, err)
	}
	// This only reaps the process. Nothing relies on the exit code, since that of an adopted daemon cannot be had.
	go func() { _ = cmd.Wait() }()
	return &Daemon{PID: cmd.Process.Pid, Spooled: true, label: l}, nil
}
