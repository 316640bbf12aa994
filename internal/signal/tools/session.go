package tools

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"strings"
	"sync"
	"unicode"

	"github.com/gofrs/flock"

	"github.com/wigwag-mcp/wigwag/internal/tool"
)

const (
	maxSessionPart = 24
	suffixBytes    = 3
	callerIDBytes  = 8
)

// identity is who calls the tools.
type identity struct {
	// session is the id that the owner sees when the agent gives none.
	session string
	// place stands for the host and the project folder. callerID starts with it.
	place, callerID string
	// isServer is false on the command line, where all calls from one folder are one caller.
	isServer bool
}

// processSession is the identity that a process makes up at its first need.
type processSession struct {
	mu   sync.Mutex
	self identity
	// running is the lock that shows other servers that this one has not ended.
	running *flock.Flock
}

func (p *Provider) ownSession(ctx context.Context) (string, error) {
	self, err := p.identify(ctx)
	return self.session, err
}

// identify names the caller by its host, its project folder and a suffix. The suffix is random under
// MCP. The command line is a new process for each call, so there it comes from the folder's path.
func (p *Provider) identify(ctx context.Context) (identity, error) {
	p.session.mu.Lock()
	defer p.session.mu.Unlock()
	if p.session.self.session != "" {
		return p.session.self, nil
	}
	dir, err := p.WorkingDir(ctx)
	if err != nil {
		return identity{}, err
	}
	resolved, _ := filepath.EvalSymlinks(dir)
	resolved = cmp.Or(resolved, dir)

	host := tool.HostIn(ctx)
	hostName, folderName, seed := "run", filepath.Base(resolved), resolved
	if host != nil {
		hostName, folderName, seed = host.Name(), filepath.Base(dir), rand.Text()
	}
	place := digest(hostName+"\x00"+resolved, callerIDBytes)
	p.session.self = identity{
		session:  cmp.Or(slug(hostName), "agent") + "-" + cmp.Or(slug(folderName), "root") + "-" + digest(seed, suffixBytes),
		place:    place,
		callerID: place + "-" + digest(seed, callerIDBytes),
		isServer: host != nil,
	}
	return p.session.self, nil
}

func digest(text string, bytes int) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:bytes])
}

func slug(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) })
	return strings.TrimSuffix(cut(strings.Join(words, "-"), maxSessionPart), "-")
}
