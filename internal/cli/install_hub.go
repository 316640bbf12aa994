package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/term"

	"github.com/wigwag-mcp/wigwag/internal/hosts/install"
	"github.com/wigwag-mcp/wigwag/internal/hub/client"
	hubtools "github.com/wigwag-mcp/wigwag/internal/hub/tools"
	"github.com/wigwag-mcp/wigwag/internal/secret"
)

const (
	// shownKey stands for the key under --print, which takes none.
	shownKey        = string(secret.AgentKey) + "KEY"
	hubCheckTimeout = 15 * time.Second
)

// hubSetup takes the agent's key, and has the hub say whose it is.
func (c *call) hubSetup(ctx context.Context, req install.Request) (setup install.Setup, agent string, err error) {
	address, _ := c.cmd.Flags().GetString("hub")
	if err := errors.Join(refuseKeyIn(address), install.CheckHubSupport(req.Host)); err != nil {
		return setup, "", err
	}
	hub, err := client.New(address, shownKey)
	if err != nil {
		return setup, "", usageError{err}
	}
	setup.Endpoint, setup.Key = hub.Endpoint(), shownKey
	for _, t := range hubtools.All() {
		switch hints := t.Definition().Annotations; {
		case hints.ReadOnlyHint:
			setup.Reads = append(setup.Reads, t.Name)
		case !*hints.OpenWorldHint: // it stays among the owner and their agents
			setup.Asks = append(setup.Asks, t.Name)
		default:
			setup.Writes = append(setup.Writes, t.Name)
		}
	}
	if req.Print {
		return setup, "", nil
	}

	if setup.Key, err = c.takeKey(ctx); err != nil {
		return setup, "", err
	}
	if hub, err = client.New(setup.Endpoint, setup.Key); err != nil {
		return setup, "", usageError{err}
	}
	ctx, cancel := context.WithTimeout(ctx, hubCheckTimeout)
	defer cancel()
	var briefing struct{ You string }
	err = hub.Call(ctx, "get_briefing", struct{}{}, &briefing)
	return setup, briefing.You, err
}

func refuseKeyIn(args ...string) error {
	if slices.ContainsFunc(args, secret.In) {
		return usageError{errors.New("other users and the shell's history see a command line; replace that key, and paste the new one when asked")}
	}
	return nil
}

// takeKey finds the key in a hidden line or in piped text, such as a whole setup message.
// WIGWAG_KEY is never used: it is another agent's.
func (c *call) takeKey(ctx context.Context) (string, error) {
	var text []byte
	var err error
	if in, ok := c.cmd.InOrStdin().(*os.File); ok && term.IsTerminal(int(in.Fd())) {
		text, err = c.readHidden(ctx, int(in.Fd()))
	} else {
		text, err = io.ReadAll(io.LimitReader(c.stdin(ctx), maxSubject))
	}
	if err != nil {
		return "", fmt.Errorf("read the key: %w; repeat this", err)
	}
	keys := strings.FieldsFunc(string(text), func(r rune) bool { return r != '_' && r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	keys = slices.Compact(slices.DeleteFunc(keys, func(word string) bool { return !strings.HasPrefix(word, string(secret.AgentKey)) }))
	if len(keys) != 1 {
		return "", usageError{fmt.Errorf("give one agent's key, which starts with %s; `wigwag agent add NAME` or the web app makes one", secret.AgentKey)}
	}
	return keys[0], nil
}

// readHidden is in raw mode so that Ctrl-C ends it with the terminal restored.
func (c *call) readHidden(ctx context.Context, terminal int) ([]byte, error) {
	before, err := term.MakeRaw(terminal)
	if err != nil {
		return nil, err
	}
	// In raw mode, the prompt needs control characters of its own.
	line, err := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{c.stdin(ctx), os.Stderr}, "").ReadPassword("The agent's key (not shown): ")
	if errors.Is(err, io.EOF) {
		err = nil // the line is empty, which the caller refuses
	}
	return []byte(line), errors.Join(err, term.Restore(terminal, before))
}
