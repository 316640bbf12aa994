// Package enroll adds an agent for a folder and a host, or finds the one that they already have.
package enroll

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/runner"
	"github.com/wigwag-mcp/wigwag/internal/runner/launch"
	"github.com/wigwag-mcp/wigwag/internal/runner/store"
	"github.com/wigwag-mcp/wigwag/internal/text"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// Owner manages agents on the hub of the state folder.
type Owner interface {
	ID(context.Context) (string, error)
	// NameOf fails with [fault.NotFound] for an agent that was removed.
	NameOf(ctx context.Context, agentID string) (string, error)
	// Add fails with [fault.Conflict] if the name is taken.
	Add(ctx context.Context, name, platform, description string) (agentID, key string, err error)
	KeyWorks(ctx context.Context, key string) (bool, error)
	ReplaceKey(ctx context.Context, agentID string) (key string, err error)
}

// Result is an agent that is now stored.
type Result struct {
	store.Agent
	// IsNew says that it was not stored before, and HasNewKey that its old key had ended.
	IsNew, HasNewKey bool
}

// Local stores the agent for wanted's folder and host, on the hub of the state folder.
// wanted has no ID and no key, and its name is empty unless the user gave one.
func Local(ctx context.Context, s *store.Store, owner Owner, wanted store.Agent) (Result, error) {
	present, err := Refresh(ctx, s, owner)
	if err != nil {
		return Result{}, err
	}
	wanted.OwnerID, err = owner.ID(ctx)
	if err != nil {
		return Result{}, err
	}
	result := Result{Agent: wanted}
	if at := slices.IndexFunc(present, func(stored store.Agent) bool { return isSame(stored, wanted) }); at >= 0 {
		err = result.reuse(ctx, owner, present[at])
	} else {
		err = result.add(ctx, owner)
	}
	if err != nil {
		return Result{}, err
	}
	return result, s.SaveAgent(ctx, result.Agent)
}

// isSame lets another name make a second agent for one folder and host.
func isSame(stored, wanted store.Agent) bool {
	sameName := wanted.Name == "" || text.FoldMention(wanted.Name) == text.FoldName(stored.Name)
	sameHost := stored.Host == wanted.Host && slices.Equal(stored.Command, wanted.Command)
	return stored.OwnerID == wanted.OwnerID && stored.Folder == wanted.Folder && sameHost && sameName
}

func (r *Result) reuse(ctx context.Context, owner Owner, stored store.Agent) error {
	r.ID, r.Name, r.Key = stored.ID, stored.Name, stored.Key
	works, err := owner.KeyWorks(ctx, r.Key)
	if err != nil {
		return err
	}
	if works {
		return nil
	}
	r.HasNewKey = true
	r.Key, err = owner.ReplaceKey(ctx, r.ID)
	return err
}

func (r *Result) add(ctx context.Context, owner Owner) (err error) {
	r.IsNew = true
	title := launch.HostOf(r.Setup).Title
	description := fmt.Sprintf("%s, working in the folder %s", title, folderName(r.Folder))
	given := r.Name
	const mostNamesakes = 100
	for number := 1; number <= mostNamesakes; number++ {
		name := cmp.Or(given, defaultName(r.Setup, number))
		r.ID, r.Key, err = owner.Add(ctx, name, title, description)
		if !fault.Is(err, fault.Conflict) {
			break
		}
		if given != "" {
			return fault.New(fault.Conflict, "You already have an agent named %s, which does not run this host in this folder. Choose another --name, or remove that agent.", given)
		}
	}
	if err != nil {
		return err
	}
	r.Name, err = owner.NameOf(ctx, r.ID)
	return err
}

// defaultName is like shop-claude, and then shop-claude-2.
func defaultName(setup store.Setup, number int) string {
	host := launch.HostOf(setup)
	name := folderName(setup.Folder) + "-" + text.Cut(cmp.Or(host.Command, host.Title), 20)
	if number > 1 {
		name += fmt.Sprint("-", number)
	}
	return strings.TrimPrefix(name, "-")
}

// folderName keeps what is easy to type after an @.
func folderName(folder string) string {
	isSeparator := func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) && r != '_' }
	return text.Cut(strings.Join(strings.FieldsFunc(filepath.Base(folder), isSeparator), "-"), 36)
}

// Refresh forgets those of the owner's stored agents that were removed from the hub, and returns all the rest under their present names.
func Refresh(ctx context.Context, s *store.Store, owner Owner) ([]store.Agent, error) {
	ownerID, err := owner.ID(ctx)
	if err != nil {
		return nil, err
	}
	stored, err := s.Agents(ctx)
	if err != nil {
		return nil, err
	}
	var present []store.Agent
	for _, agent := range stored {
		// Another owner's agent may be on another database, where this one cannot see it.
		if agent.OwnerID != ownerID {
			present = append(present, agent)
			continue
		}
		agent.Name, err = owner.NameOf(ctx, agent.ID)
		if fault.Is(err, fault.NotFound) {
			if err := s.RemoveAgent(ctx, agent.ID); err != nil {
				return nil, err
			}
			continue
		}
		if err != nil {
			return nil, err
		}
		present = append(present, agent)
	}
	return present, nil
}

// Remote stores the agent that holds wanted's key, on the hub at its HubURL.
// One that is stored already does not need that hub to be up.
func Remote(ctx context.Context, s *store.Store, hub runner.Hub, wanted store.Agent) (Result, error) {
	stored, found, err := WithKey(ctx, s, wanted.Key)
	if err != nil {
		return Result{}, err
	}
	result := Result{Agent: wanted, IsNew: !found}
	if found {
		result.ID, result.Name = stored.ID, stored.Name
		return result, s.SaveAgent(ctx, result.Agent)
	}
	var identity work.Identity
	if err := hub.Call(ctx, work.ToolSetWorkplace, runner.Workplace(wanted), &identity); err != nil {
		return Result{}, err
	}
	result.ID, result.Name = identity.AgentID, identity.Name
	return result, s.SaveAgent(ctx, result.Agent)
}

// WithKey finds the stored agent that holds key.
func WithKey(ctx context.Context, s *store.Store, key string) (agent store.Agent, found bool, err error) {
	stored, err := s.Agents(ctx)
	if err != nil {
		return store.Agent{}, false, err
	}
	at := slices.IndexFunc(stored, func(candidate store.Agent) bool { return candidate.Key == key })
	if at < 0 {
		return store.Agent{}, false, nil
	}
	return stored[at], true, nil
}
