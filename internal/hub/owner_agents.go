package hub

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/secret"
)

// NewAgent describes an agent to add. Only Name is required.
type NewAgent struct {
	Name         string `json:"name"`
	Platform     string `json:"platform"`
	Description  string `json:"description"`
	Instructions string `json:"instructions"`
}

// AddAgent makes an agent, its one-on-one and its key.
func (o *Owner) AddAgent(ctx context.Context, n NewAgent) (Setup, error) {
	addresses, err := o.hub.Addresses(ctx)
	if err != nil {
		return Setup{}, err
	}
	key := secret.New(secret.AgentKey)
	agent := store.Agent{
		ID: newID("agt"), ChatID: newID("cht"), KeyDigest: secret.Digest(key),
		Name: n.Name, Platform: n.Platform, Description: n.Description, Instructions: n.Instructions,
	}
	var setup Setup
	err = o.update(ctx, func(tx *store.Tx) (err error) {
		if err := o.checkAgent(ctx, tx, &agent); err != nil {
			return err
		}
		if limit := o.hub.limits.MaxAgents; limit > 0 {
			if count, err := tx.CountAgents(ctx, o.id); err != nil {
				return err
			} else if count >= int64(limit) {
				return fault.New(fault.Forbidden, "You have %d agents, and this hub allows %d. Remove one, or raise --max-agents.", count, limit)
			}
		}
		if err := tx.SaveAgent(ctx, agent); err != nil {
			return err
		}
		if err := tx.SaveChat(ctx, store.Chat{ID: agent.ChatID, Kind: OneOnOne, Name: agent.Name}); err != nil {
			return err
		}
		if setup, err = o.hub.newSetup(ctx, tx, agent, key, addresses.Agent); err != nil {
			return err
		}
		return tx.AddMember(ctx, agent.ChatID, agent.ID)
	})
	if err != nil {
		return Setup{}, err
	}
	return setup, nil
}

// checkAgent cleans what the owner wrote about an agent.
func (o *Owner) checkAgent(ctx context.Context, tx *store.Tx, a *store.Agent) error {
	var in input
	a.Name = in.handle(a.Name)
	a.Platform = in.line("platform", a.Platform, MaxName)
	a.Description = in.line("description", a.Description, MaxLine)
	a.Instructions = in.optionalText("instructions", a.Instructions, MaxText)
	if in.err != nil {
		return in.err
	}
	switch namesake, err := tx.AgentByName(ctx, o.id, a.Name); {
	case err == nil && namesake.ID != a.ID:
		return fault.New(fault.Conflict, "You already have an agent named %s. Choose another name, or give that one a new key.", namesake.Name)
	case errors.Is(err, store.ErrNotFound):
		return nil
	default:
		return err
	}
}

// agent is the one check that an owner may reach an agent. ref is its id or name.
func (o *Owner) agent(ctx context.Context, r store.Reader, ref string) (store.Agent, error) {
	var in input
	if in.plain("An agent's name or id", ref, MaxLine); in.err != nil {
		return store.Agent{}, in.err
	}
	agent, err := r.Agent(ctx, o.id, strings.TrimSpace(ref))
	if errors.Is(err, store.ErrNotFound) {
		agent, err = r.AgentByName(ctx, o.id, mentionKey(ref))
	}
	return agent, orMissing(err, fault.New(fault.NotFound, "You have no agent %q. List your agents for their names and ids.", ref))
}

func (o *Owner) changeAgent(ctx context.Context, ref string, edit func(*store.Tx, *store.Agent) error) (agent store.Agent, err error) {
	err = o.update(ctx, func(tx *store.Tx) (err error) {
		if agent, err = o.agent(ctx, tx.Reader, ref); err != nil {
			return err
		}
		if err := edit(tx, &agent); err != nil {
			return err
		}
		return tx.SaveAgent(ctx, agent)
	})
	return agent, err
}

// Agents lists the owner's agents, oldest first.
func (o *Owner) Agents(ctx context.Context) ([]AgentInfo, error) {
	agents, err := o.hub.store.Agents(ctx, o.id)
	return convert(agents, o.agentInfo), err
}

// Agent returns one agent. Here and below, ref is an agent's id or name.
func (o *Owner) Agent(ctx context.Context, ref string) (AgentInfo, error) {
	agent, err := o.agent(ctx, o.hub.store.Reader, ref)
	return o.agentInfo(agent), err
}

// AgentChange changes the fields that are not nil.
type AgentChange struct {
	Name         *string `json:"name"`
	Platform     *string `json:"platform"`
	Description  *string `json:"description"`
	Instructions *string `json:"instructions"`
}

// UpdateAgent changes what the owner wrote about an agent. Its one-on-one follows its name.
func (o *Owner) UpdateAgent(ctx context.Context, ref string, change AgentChange) (AgentInfo, error) {
	agent, err := o.changeAgent(ctx, ref, func(tx *store.Tx, a *store.Agent) error {
		setIf(&a.Name, change.Name)
		setIf(&a.Platform, change.Platform)
		setIf(&a.Description, change.Description)
		setIf(&a.Instructions, change.Instructions)
		if err := o.checkAgent(ctx, tx, a); err != nil || change.Name == nil {
			return err
		}
		// Every chat that it is in now looks different, so each gets an event.
		chats, err := tx.JoinedChats(ctx, a.ID)
		for _, chat := range chats {
			if chat.ID == a.ChatID {
				chat.Name = a.Name
			}
			if err := tx.SaveChat(ctx, chat); err != nil {
				return err
			}
		}
		return err
	})
	return o.agentInfo(agent), err
}

// RotateKey gives an agent a new key, also when it is disabled. The old one stops at once.
func (o *Owner) RotateKey(ctx context.Context, ref string) (Setup, error) {
	setups, err := o.RotateKeys(ctx, []string{ref})
	if err != nil {
		return Setup{}, err
	}
	return setups[0], nil
}

// RotateKeys is [Owner.RotateKey] for all of these agents, or for none.
func (o *Owner) RotateKeys(ctx context.Context, refs []string) (setups []Setup, err error) {
	if len(refs) == 0 || len(refs) > MaxSetups {
		return nil, fault.Invalid("agent_ids has %d agents. Give 1 to %d.", len(refs), MaxSetups)
	}
	addresses, err := o.hub.Addresses(ctx)
	if err != nil {
		return nil, err
	}
	err = o.update(ctx, func(tx *store.Tx) error {
		setups = nil
		for _, ref := range refs {
			agent, err := o.agent(ctx, tx.Reader, ref)
			if err != nil {
				return err
			}
			// A second key would void the first.
			if slices.ContainsFunc(setups, func(s Setup) bool { return s.AgentID == agent.ID }) {
				continue
			}
			key := secret.New(secret.AgentKey)
			agent.KeyDigest, agent.KeyUsed = secret.Digest(key), false
			leaveMail(&agent)
			if err := tx.SaveAgent(ctx, agent); err != nil {
				return err
			}
			setup, err := o.hub.newSetup(ctx, tx, agent, key, addresses.Agent)
			if err != nil {
				return err
			}
			setups = append(setups, setup)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return setups, nil
}

// DisableAgent ends an agent's key and its wake calls. Its messages go on waiting.
func (o *Owner) DisableAgent(ctx context.Context, ref string) (AgentInfo, error) {
	agent, err := o.changeAgent(ctx, ref, func(tx *store.Tx, a *store.Agent) error {
		a.KeyDigest = ""
		leaveMail(a)
		return tx.DeleteDelivery(ctx, wakeCallTo(a.ID))
	})
	return o.agentInfo(agent), err
}

// RemoveAgent ends an agent and cancels its pending requests. What it wrote
// stays, and its one-on-one is closed until the owner deletes it.
func (o *Owner) RemoveAgent(ctx context.Context, ref string) error {
	return o.update(ctx, func(tx *store.Tx) error {
		agent, err := o.agent(ctx, tx.Reader, ref)
		if err != nil {
			return err
		}
		chats, err := tx.JoinedChats(ctx, agent.ID)
		if err != nil {
			return err
		}
		for _, chat := range chats {
			if err := o.dismiss(ctx, tx, chat.ID, agent.ID); err != nil {
				return err
			}
			if err := tx.SaveChat(ctx, chat); err != nil {
				return err
			}
		}
		o.hub.meters.forget(agent.ID)
		return tx.DeleteAgent(ctx, agent.ID)
	})
}

func (o *Owner) agentInfo(a store.Agent) AgentInfo {
	info := AgentInfo{
		ID: a.ID, Name: a.Name, ChatID: a.ChatID, Platform: a.Platform, Description: a.Description, Instructions: a.Instructions,
		LastSeenAt: o.hub.sightings.latest(sighting{ownerID: o.id, agentID: a.ID}, a.LastSeenAt),
		Method:     a.Method, CheckEverySeconds: a.CheckEverySeconds, Mail: mailInfo(a),
	}
	switch {
	case a.KeyDigest == "":
		info.State, info.StateLabel = AgentDisabled, "Key turned off"
	case a.KeyIsOff():
		info.State, info.StateLabel = AgentDisabled, "Key off since a restore"
	case a.KeyUsed:
		info.State, info.StateLabel = AgentConnected, "Connected directly"
	case a.Mail.Address != "":
		info.State, info.StateLabel = AgentConnected, "Connected by email"
	default:
		info.State, info.StateLabel = AgentWaiting, "Waiting to connect"
	}
	if link, err := url.Parse(a.Wake.URL); err == nil {
		info.WakeHost = link.Host
	}
	if a.Wake.LastAt != 0 {
		info.LastWake = &WakeResult{OK: a.Wake.LastOK, Detail: a.Wake.LastDetail, At: timeOf(a.Wake.LastAt)}
	}
	return info
}
