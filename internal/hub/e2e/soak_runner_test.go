//go:build linux

package e2e

// This file is the soak's load on `wigwag up`, which runs the scripted ACP agent.

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/runner/acptest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// A soakRunner is a `wigwag up` with one agent, as its owner sees it.
type soakRunner struct {
	name, chatID string
	process      *hubtest.Serving
	owner        caller
}

var chart = testenv.PNG(300, 200)

// startNearRunner starts the hub too, and returns its owner.
func startNearRunner(t *testing.T, location string) (soakRunner, caller) {
	install := hubtest.NewInstall(t, location)
	process := upScripted(t, install, append([]string{"--name=Near", withMetrics, "--wake-allow=127.0.0.1"}, unlimited...)...)
	owner := caller{base: process.Listening, secret: newToken(install)}
	return awaitRunner(t, owner, "Near", process), owner
}

func startFarRunner(t *testing.T, owner caller) soakRunner {
	var setup hub.Setup
	check(t, owner.json("POST", "/api/v1/agents", object{"name": "Far"}, &setup))
	install := hubtest.NewInstall(t, "")
	install.Setenv("WIGWAG_URL", owner.base)
	install.Setenv("WIGWAG_KEY", setup.Key)
	return awaitRunner(t, owner, "Far", upScripted(t, install))
}

func upScripted(t *testing.T, install *hubtest.Install, flags ...string) *hubtest.Serving {
	project := filepath.Join(install.Home, "shop")
	check(t, os.Mkdir(project, 0o700))
	check(t, os.WriteFile(filepath.Join(project, "chart.png"), chart, 0o600))
	return install.Up(project, append(flags, "--", acptest.Program(t))...)
}

func awaitRunner(t *testing.T, owner caller, name string, process *hubtest.Serving) soakRunner {
	var agent hub.AgentInfo
	eventually(t, name+" to be run", func() bool {
		check(t, owner.json("GET", "/api/v1/agents/"+name, nil, &agent))
		return agent.Status == hub.StatusIdle
	})
	return soakRunner{name: name, chatID: agent.ChatID, process: process, owner: owner}
}

// job takes six turns, and leaves no host running and no file in the hub.
func (r soakRunner) job() error {
	for _, step := range []func() error{r.answer, r.approve, r.stop, r.crash, r.exchangeFiles} {
		if err := step(); err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
	}
	return nil
}

func (r soakRunner) answer() error {
	words := rand.Text()
	return r.ask(words, "You said: "+words)
}

func (r soakRunner) approve() error {
	asked, err := r.askForPermission(r.chatID)
	if err != nil {
		return err
	}
	if err := r.owner.json("POST", "/api/v1/requests/"+asked.Request.ID+"/answer", object{"decision": "approve"}, &object{}); err != nil {
		return err
	}
	_, err = r.awaitMessage(r.chatID, "after="+asked.ID, saying("ran: make"))
	return err
}

// stop ends a turn that waits for permission.
func (r soakRunner) stop() error {
	if _, err := r.askForPermission(r.chatID); err != nil {
		return err
	}
	return r.ask("/stop", "Stopped.")
}

// crash has the host exit in mid-turn. The next turn starts another, which resumes the session.
func (r soakRunner) crash() error { return r.ask("CRASH", "out of memory") }

// exchangeFiles sends a picture each way in a new group, and deletes that in mid-turn.
// Only then does the runner learn of it: an idle host would stay for its ten minutes.
func (r soakRunner) exchangeFiles() error {
	var group hub.ChatInfo
	if err := r.owner.json("POST", "/api/v1/chats", object{"name": rand.Text(), "agent_ids": []string{r.name}}, &group); err != nil {
		return err
	}
	if _, err := postFile(r.owner, group.ID, `TOOL send_file {"paths": ["chart.png"]}`, "bug.png", chart); err != nil {
		return err
	}
	sent, err := r.awaitMessage(group.ID, "", func(m hub.ChatMessage) bool { return len(m.Files) == 1 })
	if err != nil {
		return err
	}
	if err := compareDownload(r.owner, "/api/v1/files/"+sent.Files[0].ID, chart); err != nil {
		return err
	}
	if _, err := r.askForPermission(group.ID); err != nil {
		return err
	}
	return r.owner.json("DELETE", "/api/v1/chats/"+group.ID, nil, &object{})
}

func (r soakRunner) ask(text, answer string) error {
	id, err := r.owner.post(r.chatID, text)
	if err != nil {
		return err
	}
	_, err = r.awaitMessage(r.chatID, "after="+id, saying(answer))
	return err
}

func (r soakRunner) askForPermission(chatID string) (hub.ChatMessage, error) {
	id, err := r.owner.post(chatID, "RUN make")
	if err != nil {
		return hub.ChatMessage{}, err
	}
	return r.awaitMessage(chatID, "after="+id, func(m hub.ChatMessage) bool { return m.Request != nil })
}

func saying(text string) func(hub.ChatMessage) bool {
	return func(m hub.ChatMessage) bool { return strings.Contains(m.Text, text) }
}

// awaitMessage waits for an agent's message on the page that query picks. It runs beside the test, and so returns its failure.
func (r soakRunner) awaitMessage(chatID, query string, wanted func(hub.ChatMessage) bool) (hub.ChatMessage, error) {
	var page hub.ChatPage
	for giveUp := time.Now().Add(time.Minute); time.Now().Before(giveUp); time.Sleep(20 * time.Millisecond) {
		page = hub.ChatPage{}
		if err := r.owner.json("GET", "/api/v1/chats/"+chatID+"/messages?"+query, nil, &page); err != nil {
			return hub.ChatMessage{}, err
		}
		found := slices.IndexFunc(page.Messages, func(m hub.ChatMessage) bool { return m.FromRole == "agent" && wanted(m) })
		if found >= 0 {
			return page.Messages[found], nil
		}
	}
	return hub.ChatMessage{}, fmt.Errorf("the awaited message is not among %+v", page.Messages)
}
