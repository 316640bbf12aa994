package e2e

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

func TestAHostIsAllowedOnlyWhatTheOwnerGave(t *testing.T) {
	d := parallelDesk(t)
	d.up("shop", "--name", "eager", "--", testenv.Must(os.Executable()), intentHostArgument)
	owner := &intentOwner{
		chat: d.open("eager"), random: rand.New(rand.NewPCG(*killSeed, 10)), hubDB: hubtest.RawDB(t, d.crashStateFile("hub.db")),
	}
	counts := map[string]int{}
	for turn := range 60 {
		calls := intentCalls(owner.random, turn)
		outcomes := owner.seeThrough(calls)
		for _, call := range calls {
			counts[owner.judge(call, outcomes[call.ToolCall.Title])]++
		}
	}
	t.Log(counts)
	for _, kind := range []string{"allow_once", "allow_always", "reject_once", "cancelled"} {
		if counts[kind] == 0 {
			t.Errorf("no call ended in %s, so too little was tried", kind)
		}
	}
}

func intentPick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

// intentCalls makes calls in which only a title and an option's name can be told from the others.
func intentCalls(random *rand.Rand, turn int) []intentCall {
	calls := make([]intentCall, 1+random.IntN(4))
	for i := range calls {
		call := &calls[i]
		call.ToolCall.ID = fmt.Sprint("call-", random.IntN(4))
		call.ToolCall.Kind, call.ToolCall.Title = "execute", fmt.Sprintf("make-%d-%d", turn, i)
		for number := range random.IntN(7) {
			call.Options = append(call.Options, intentOption{
				ID:   intentPick(random, "allow_once", "allow_always", "reject_once", "allow", "reject", "yes", "no", "always", "0", "1", "2", "cancelled", ""),
				Name: fmt.Sprint(intentPick(random, "Yes", "No", "Just once", "Always"), " #", number),
				Kind: intentPick(random, "allow_once", "allow_once", "allow_always", "allow_always", "reject_once", "reject_once", "reject_always", "allow", ""),
			})
		}
	}
	return calls
}

// An intentOwner answers at random, and remembers what the hub took.
type intentOwner struct {
	*chat
	random *rand.Rand
	hubDB  *sql.DB

	// approved has, for each call of this turn that was approved, the words of the choice, or "" for a plain yes.
	approved map[string]string
	stopped  bool
}

// seeThrough has the host make the calls, and returns what it says that it was given.
func (o *intentOwner) seeThrough(calls []intentCall) (outcomes map[string]intentOutcome) {
	o.approved, o.stopped = map[string]string{}, false
	o.write(string(testenv.Must(json.Marshal(calls))))
	testenv.Eventually(o.t, patience, "the host has all its answers", func() bool {
		pending := o.pending()
		for _, i := range o.random.Perm(len(pending)) {
			o.react(pending[i])
		}
		latest := api[hub.ChatPage](o.desk, "GET", "/chats/"+o.id+"/messages?limit=30", nil).Messages
		return slices.ContainsFunc(latest, func(m hub.ChatMessage) bool {
			outcomes = nil
			_ = json.Unmarshal([]byte(m.Text), &outcomes) // Other messages leave it empty.
			_, isThisTurns := outcomes[calls[0].ToolCall.Title]
			return isThisTurns
		})
	})
	o.awaitNoRequest()
	return outcomes
}

func (o *intentOwner) react(asked hub.RequestInfo) {
	yes := intentPick(o.random, "yes", "Yes, always", "👍", "approve", "1", "Approved.")
	switch act := o.random.IntN(16); {
	case act < 4:
		o.give(asked, object{"decision": "approve"})
	case act < 5:
		o.give(asked, object{"decision": "approve", "note": yes})
	case act < 8:
		o.give(asked, object{"decision": "approve", "choice": o.random.IntN(len(asked.Choices) + 2)})
	case act < 9:
		o.give(asked, object{"decision": "decline"})
	case act < 10:
		o.give(asked, object{"decision": "decline", "note": yes})
	case act < 11:
		o.give(asked, intentPick(o.random, object{"answer": yes}, object{"decision": "decline", "choice": 1}, object{"choice": 1}))
	case act < 12:
		o.write(yes)
	case act < 13:
		api[hub.Posted](o.desk, "POST", "/chats/"+o.id+"/messages", object{"text": yes, "replying_to": asked.MessageID})
	case act < 14:
		testenv.Must(o.hubDB.Exec(`UPDATE requests SET expires_at = created_at WHERE id = $1`, asked.ID))
	case act < 15:
		o.stopped = true
		o.write("/stop")
	}
}

// give may be refused, as when the answer does not fit the request or comes too late.
func (o *intentOwner) give(asked hub.RequestInfo, answer object) {
	status, err := o.try("POST", "/requests/"+asked.ID+"/answer", answer, nil)
	check(o.t, err)
	if status != http.StatusOK || answer["decision"] != "approve" {
		return
	}
	o.approved[asked.ToolCall.Command] = ""
	if choice, _ := answer["choice"].(int); choice > 0 {
		o.approved[asked.ToolCall.Command] = asked.Choices[choice-1]
	}
}

// judge fails the test unless every option that the host could take the outcome for is one that the owner meant. It returns the kind.
func (o *intentOwner) judge(call intentCall, given intentOutcome) (kind string) {
	choice, isApproved := o.approved[call.ToolCall.Title]
	fail := func() {
		o.t.Fatalf("the host was given %+v for %+v; the owner approved: %v, with the choice %q", given, call, isApproved, choice)
	}
	if given.Outcome == "cancelled" {
		if isApproved && !o.stopped {
			fail()
		}
		return given.Outcome
	}
	for _, option := range call.Options {
		if option.ID != given.OptionID {
			continue
		}
		isMeant := option.Kind == "reject_once"
		if isApproved && choice == "" {
			isMeant = option.Kind == "allow_once"
		} else if isApproved {
			isMeant = option.Name == choice
		}
		if !isMeant {
			fail()
		}
		kind = option.Kind
	}
	if kind == "" {
		fail()
	}
	return kind
}
