package acp

import (
	"cmp"
	"context"
	"slices"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/wigwag-mcp/wigwag/internal/work"
)

// State is what a host has said of its session.
type State struct {
	SessionID   string
	Mode, Model Setting
	Commands    []work.Command
}

// Setting is a session's mode or model. It has no Values if the host offers no choice.
type Setting struct {
	// Current is the id of one of Values, as a rule.
	Current string
	Values  []Value
	// configID is set if it is changed as a config option, and not with a method of its own.
	configID string
	// told counts the times that the host has said which value is current.
	told int
}

func (s *Setting) tell(current string) {
	s.Current = current
	s.told++
}

// Value is one value of a [Setting].
type Value struct{ ID, Name, Description string }

// Offers reports whether one of the values has that id.
func (s Setting) Offers(id string) bool {
	return slices.ContainsFunc(s.Values, func(value Value) bool { return value.ID == id })
}

// CurrentName is what the host calls the current value.
func (s Setting) CurrentName() string {
	for _, value := range s.Values {
		if value.ID == s.Current {
			return cmp.Or(value.Name, value.ID)
		}
	}
	return s.Current
}

// State returns the session's state as it is now.
func (h *Host) State() State {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.state
}

func (h *Host) change(edit func(*State)) {
	h.mu.Lock()
	edit(&h.state)
	h.mu.Unlock()
	h.client.Changed()
}

// sessionReply is what a host answers when it opens a session. It has up to three ways to offer settings.
type sessionReply struct {
	SessionID string `json:"sessionId"`
	Modes     struct {
		CurrentModeID  string  `json:"currentModeId"`
		AvailableModes []Value `json:"availableModes"`
	} `json:"modes"`
	Models struct {
		CurrentModelID  string                                        `json:"currentModelId"`
		AvailableModels []struct{ ModelID, Name, Description string } `json:"availableModels"`
	} `json:"models"`
	ConfigOptions []configOption `json:"configOptions"`
}

type configOption struct {
	ID       string `json:"id"`
	Category string `json:"category"`
	// CurrentValue is a string for a mode or a model, and may be a boolean for other options.
	CurrentValue any           `json:"currentValue"`
	Options      []configValue `json:"options"`
}

// A configValue is a value, or a group of them.
type configValue struct {
	Value, Name, Description string
	Options                  []configValue
}

func (s *State) applySession(reply sessionReply) {
	toldMeanwhile := s.Mode.Current
	s.Mode = Setting{Current: reply.Modes.CurrentModeID, Values: reply.Modes.AvailableModes}
	s.Model = Setting{Current: reply.Models.CurrentModelID}
	for _, model := range reply.Models.AvailableModels {
		s.Model.Values = append(s.Model.Values, Value{ID: model.ModelID, Name: model.Name, Description: model.Description})
	}
	s.applyConfig(reply.ConfigOptions)
	if toldMeanwhile != "" && toldMeanwhile != s.Mode.Current {
		s.Mode.Current = "" // An update says otherwise, and may be the older or the newer.
	}
}

// AssumeModes gives a session the modes that it had before, if its host has listed none this time. Which is current stays unknown.
func (h *Host) AssumeModes(modes []Value) {
	h.change(func(s *State) {
		if len(s.Mode.Values) == 0 {
			s.Mode = Setting{Values: modes}
		}
	})
}

func (s *State) applyConfig(options []configOption) {
	for _, option := range options {
		current, _ := option.CurrentValue.(string)
		values := flatten(option.Options)
		switch option.Category {
		case "model":
			s.Model.Values, s.Model.configID = values, option.ID
			s.Model.tell(current)
		case "mode":
			s.applyModeOption(option.ID, current, values)
		}
	}
}

// applyModeOption keeps the session's own list of modes, where a host offers both that and a config option.
func (s *State) applyModeOption(configID, current string, values []Value) {
	hasOwnModes := len(s.Mode.Values) > 0 && s.Mode.configID == ""
	if !hasOwnModes {
		s.Mode.Values, s.Mode.configID = values, configID
	}
	if !hasOwnModes || s.Mode.Offers(current) {
		s.Mode.tell(current)
	}
}

func flatten(options []configValue) []Value {
	var values []Value
	for _, option := range options {
		if option.Value != "" {
			values = append(values, Value{ID: option.Value, Name: option.Name, Description: option.Description})
		}
		values = append(values, flatten(option.Options)...)
	}
	return values
}

// SetMode changes the session's mode. The host may settle on another, so read [Host.State] afterwards.
func (h *Host) SetMode(ctx context.Context, id string) error {
	return h.set(ctx, func(s *State) *Setting { return &s.Mode }, sdk.AgentMethodSessionSetMode, "modeId", id)
}

// SetModel is [Host.SetMode] for the model.
func (h *Host) SetModel(ctx context.Context, id string) error {
	return h.set(ctx, func(s *State) *Setting { return &s.Model }, "session/set_model", "modelId", id)
}

// set changes the setting that pick returns. method and argument are its own, for a host that does not make it a config option.
func (h *Host) set(ctx context.Context, pick func(*State) *Setting, method, argument, id string) error {
	before := h.State()
	params := object{"sessionId": before.SessionID, argument: id}
	if configID := pick(&before).configID; configID != "" {
		method = sdk.AgentMethodSessionSetConfigOption
		params = object{"sessionId": before.SessionID, "configId": configID, "value": id}
	}
	reply, err := call[sessionReply](ctx, h, method, params)
	if err != nil {
		return err
	}
	h.change(func(s *State) {
		// An update that came meanwhile knows better.
		if setting := pick(s); setting.told == pick(&before).told {
			setting.Current = id
		}
		s.applyConfig(reply.ConfigOptions)
	})
	return nil
}
