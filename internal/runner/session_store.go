package runner

// This file keeps a run's copy of its stored sessions.

import (
	"reflect"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/runner/store"
)

// session returns what is stored of a chat's session, which may be nothing but the chat's id.
func (r *run) session(chatID string) store.Session {
	r.sessionsMu.Lock()
	defer r.sessionsMu.Unlock()
	return r.sessionLocked(chatID)
}

func (r *run) sessionLocked(chatID string) store.Session {
	for _, session := range r.sessions {
		if session.ChatID == chatID {
			return session
		}
	}
	return store.Session{ChatID: chatID}
}

// hasSession reports whether any of the agent's chats has the session with that id.
func (r *run) hasSession(id string) bool {
	r.sessionsMu.Lock()
	defer r.sessionsMu.Unlock()
	return slices.ContainsFunc(r.sessions, func(s store.Session) bool { return s.ID == id })
}

// editSession changes a chat's session, and stores it if that made a difference.
func (r *run) editSession(chatID string, edit func(*store.Session)) error {
	r.sessionsMu.Lock()
	defer r.sessionsMu.Unlock()
	before := r.sessionLocked(chatID)
	after := before
	edit(&after)
	if reflect.DeepEqual(after, before) {
		return nil
	}
	if err := r.store.SaveSession(r.shutdownCtx, r.id, after); err != nil {
		return err
	}
	others := slices.DeleteFunc(r.sessions, func(s store.Session) bool { return s.ChatID == chatID })
	r.sessions = slices.Insert(others, 0, after)
	if after.ModeName != before.ModeName || after.Unattended != before.Unattended {
		loop.Nudge(r.workplaceChanged)
	}
	return nil
}
