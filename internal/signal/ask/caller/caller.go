// Package caller identifies the process that calls the asking tools, so that each
// agent reads its own replies, and a restarted agent those of the one before it.
//
// A session id cannot do that, since any agent may pass any. A [Process] is safe for concurrent use.
package caller

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	// maxSessionPart is the most characters of the host's name, and of the folder's, in a session id.
	maxSessionPart     = 24
	sessionSuffixBytes = 3
	idPartBytes        = 8
	// commandHost takes the place of a host's name on the command line.
	commandHost = "run"
)

// startedAt is when this process started.
var startedAt = time.Now()

// Process is this process as a caller.
type Process struct {
	// Session is the id that the owner sees when the agent gives none. It is made of the host, the project folder and a suffix.
	Session string

	// id is the [ask.Caller.ID]. It starts with idPrefix, which all callers of one host in one folder share.
	id, idPrefix string
	isServer     bool
	running      runningLocks
}

// NewServer returns the caller for an MCP server that a host runs in a project's folder. Each is another caller.
func NewServer(stateDir, host, projectDir string) *Process {
	process := newProcess(stateDir, host, projectDir, rand.Text())
	process.isServer = true
	return process
}

// NewCommand returns the caller for the command line. That is a new process
// for each call, so all calls from one folder count as one caller.
func NewCommand(stateDir, projectDir string) *Process {
	resolved := resolve(projectDir)
	return newProcess(stateDir, commandHost, resolved, resolved)
}

// newProcess takes the suffixes of the session and of the id from seed.
func newProcess(stateDir, host, projectDir, seed string) *Process {
	hostPart := cmp.Or(slug(host), "agent")
	folderPart := cmp.Or(slug(filepath.Base(projectDir)), "root")
	idPrefix := digest(host+"\x00"+resolve(projectDir), idPartBytes)
	return &Process{
		Session:  hostPart + "-" + folderPart + "-" + digest(seed, sessionSuffixBytes),
		id:       idPrefix + "-" + digest(seed, idPartBytes),
		idPrefix: idPrefix,
		running:  runningLocks{dir: filepath.Join(stateDir, runningFolder)},
	}
}

// ForSending returns asks as this caller's, once other servers can see that it is running.
func (p *Process) ForSending(asks *ask.Service) (*ask.Service, error) {
	if p.isServer {
		if err := p.running.hold(p.id); err != nil {
			return nil, fmt.Errorf("nothing was sent, since the state folder cannot be written to: %w", err)
		}
	}
	return asks.As(ask.Caller{ID: p.id}), nil
}

// ForReading returns asks as this caller's. A server takes over from those that the same host ran in
// the same folder, and that had ended their work before it started: that is how a restart looks.
func (p *Process) ForReading(ctx context.Context, asks *ask.Service) (*ask.Service, error) {
	earlier, err := asks.IdleCallers(ctx, p.idPrefix, startedAt.UnixMilli())
	if err != nil {
		return nil, err
	}
	self := ask.Caller{ID: p.id, Session: p.Session}
	for _, id := range earlier {
		if !p.running.isHeld(id) {
			self.Predecessors = append(self.Predecessors, id)
		}
	}
	return asks.As(self), nil
}

// resolve follows symbolic links, so that a folder is the same under each of its names. One that cannot be resolved stays as it is.
func resolve(dir string) string {
	resolved, _ := filepath.EvalSymlinks(dir)
	return cmp.Or(resolved, dir)
}

// digest is the first size bytes of a hash, in hex.
func digest(input string, size int) string {
	sum := sha256.Sum256([]byte(input))
	return hex.EncodeToString(sum[:size])
}

// slug is a name's words in lower case, joined by dashes.
func slug(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) })
	return strings.TrimSuffix(text.Cut(strings.Join(words, "-"), maxSessionPart), "-")
}
