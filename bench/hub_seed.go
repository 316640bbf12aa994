package main

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/channels"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

const hubFile = "hub.db"

// hubSeed is one owner with connected agents.
type hubSeed struct {
	Token  string
	Agents []agent
}

type agent struct{ ID, Key, ChatID string }

// fillHub makes a hub whose agents have dealt with all that they were sent.
func fillHub(ctx context.Context, dir string, agents, messages int) (seed hubSeed, err error) {
	s, err := store.Open(ctx, filepath.Join(dir, hubFile))
	if err != nil {
		return seed, err
	}
	defer s.Close()
	h := channels.NewHub(s, hub.Options{}, channels.Config{})
	owner, err := h.LocalOwner(ctx, "Owner")
	if err != nil {
		return seed, err
	}
	token, err := owner.NewToken(ctx, "bench")
	if err != nil {
		return seed, err
	}
	seed = hubSeed{token.Token, make([]agent, agents)}
	err = together(agents, func(i int) (err error) {
		seed.Agents[i], err = connect(ctx, h, owner, fmt.Sprint("Agent ", i))
		return err
	})
	if err != nil {
		return seed, err
	}
	profile, err := owner.Profile(ctx)
	if err != nil {
		return seed, err
	}
	return seed, addHistory(ctx, s, profile.ID, seed.Agents, messages)
}

func connect(ctx context.Context, h *hub.Hub, owner *hub.Owner, name string) (agent, error) {
	setup, err := owner.AddAgent(ctx, hub.NewAgent{Name: name})
	if err != nil {
		return agent{}, err
	}
	a, err := h.SignInAgent(ctx, setup.Key)
	if err != nil {
		return agent{}, err
	}
	if _, err := a.NewMessages(ctx, "", 0); err != nil {
		return agent{}, err
	}
	_, err = a.MarkRead(ctx, setup.ChatID)
	return agent{a.ID(), setup.Key, setup.ChatID}, err
}

// addHistory writes to the store itself, since a million posts would take too long.
func addHistory(ctx context.Context, s *store.Store, ownerID string, agents []agent, messages int) error {
	const perCommit = 20_000
	talk, began := newTalk(), time.Now().Add(-time.Duration(messages)*time.Second)
	for first := 0; first < messages; first += perCommit {
		err := s.Update(ctx, ownerID, func(tx *store.Tx) error {
			for n := first; n < min(first+perCommit, messages); n += 2 {
				if err := addExchange(ctx, tx, talk, agents[n/2%len(agents)], n, began.Add(time.Duration(n)*time.Second)); err != nil {
					return err
				}
			}
			for _, a := range agents {
				if _, err := tx.ClearShown(ctx, a.ID, a.ChatID); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// addExchange stores messages n and n+1: the owner's, which the agent was shown, and its reply.
func addExchange(ctx context.Context, tx *store.Tx, talk *talk, a agent, n int, at time.Time) error {
	asked := store.Message{ID: historyID(n), ChatID: a.ChatID, SentAt: at.UnixMilli(), Role: store.RoleOwner, Text: talk.text()}
	if err := tx.AddMessage(ctx, &asked, ""); err != nil {
		return err
	}
	if err := tx.Deliver(ctx, a.ID, asked, true); err != nil {
		return err
	}
	if err := tx.MarkShown(ctx, a.ID, asked.Seq); err != nil {
		return err
	}
	reply := store.Message{ID: historyID(n + 1), ChatID: a.ChatID, SentAt: asked.SentAt, Role: store.RoleAgent, AgentID: a.ID, Text: talk.text()}
	return tx.AddMessage(ctx, &reply, reply.ID)
}
