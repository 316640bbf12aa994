package livetest

import (
	"net/http"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/hosts/livetest/model"
	"github.com/wigwag-mcp/wigwag/internal/hub"
)

// Each host gives work once, and takes it once.
func TestAHandOffInAGroup(t *testing.T) {
	t.Parallel()
	for _, pair := range [][2]hosts.Host{
		{hosts.ClaudeCode, hosts.Codex}, {hosts.Codex, hosts.GeminiCLI}, {hosts.GeminiCLI, hosts.OpenCode}, {hosts.OpenCode, hosts.ClaudeCode},
	} {
		t.Run(pair[0].Name+" to "+pair[1].Name, func(t *testing.T) { handOff(newDesk(t), pair[0], pair[1]) })
	}
}

func handOff(d *desk, writerHost, reviewerHost hosts.Host) {
	const task, handed, review = "Write it, then have it reviewed.", "Please review cart.py for me.", "The review found no fault."
	o := d.up(writerHost, "--name", "writer")
	d.run(d.api, "wigwag", "up", reviewerHost.Command, "--name", "reviewer")
	var reviewer hub.AgentInfo
	o.call(http.MethodGet, "/agents/reviewer", nil, &reviewer)
	var group struct {
		ChatID string `json:"chat_id"`
	}
	o.call(http.MethodPost, "/chats", object{"name": "Release", "agent_ids": []string{o.agent.ID, reviewer.ID}}, &group)
	o.chatID = group.ChatID

	d.model.On(task, model.Call("hand_off", object{"agent": "reviewer", "text": handed}), model.Say("It is written and handed on."))
	d.model.On(handed, model.Say(review))
	d.model.On(review, model.Say("Thanks for the review."))
	o.say("@writer " + task)
	o.approveUntil("the hand-off", func() bool { return len(d.model.Requests(handed)) > 0 })

	if from := o.awaitAnswer("It is written and handed on.").From; from != "writer" {
		o.fatalf("the task was answered by %s", from)
	}
	if from := o.awaitAnswer(review).From; from != "reviewer" {
		o.fatalf("the review came from %s", from)
	}
	if got := o.awaitModel(handed); !got.Has(model.Heard, task) {
		o.fatalf("the reviewer was not told what the owner wrote: %.300q", got.Entries)
	}
}
