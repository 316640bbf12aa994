package daemon

import (
	"context"
	"fmt"
	"os"

	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// Start runs a daemon for the label's account, given by its number or UUID. No other may be running.
// It returns before the socket opens, which takes until the daemon has checked the account online.
func Start(l label.Label, account string) (*Daemon, error) {
	socket, err := l.Socket()
	if err != nil {
		return nil, err
	}
	program, err := signalcli.Find()
	if err != nil {
		return nil, err
	}
	// As JSON, each message becomes a line on stdout, which is the spool.
	cmd, err := program.CommandOn(context.Background(), l.ConfigDir(), signalcli.JSON,
		"-a", account,
		"daemon", "--socket", socket,
		"--receive-mode", "manual", // Nothing is fetched until somebody subscribes.
		"--ignore-stories", "--ignore-avatars", "--ignore-stickers",
	)
	if err != nil {
		return nil, err
	}
	if err := detach(cmd, pidPath(l)); err != nil {
		return nil, err
	}
	if err := removeLeftovers(l); err != nil {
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
