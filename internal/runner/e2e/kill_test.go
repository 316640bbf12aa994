package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

var killSeed = flag.Uint64("seed", 1, "the seed of the tests that act at random")

// The seed fixes the order of the kills. What the owner finds to answer, and so the rest, also depends on the machine's timing.
func TestKillingAnythingLosesAndRepeatsNothing(t *testing.T) {
	t.Parallel()
	for i, tt := range []struct {
		name     string
		site     func(*testing.T, string) *killSite
		database func(testing.TB) string
	}{
		{"one process, sqlite", killSiteInOneProcess, hubtest.SQLite},
		{"one process, postgres", killSiteInOneProcess, hubtest.Postgres},
		{"serve, sqlite", killSiteWithServe, hubtest.SQLite},
		{"serve, postgres", killSiteWithServe, hubtest.Postgres},
		{"replicas", killSiteWithReplicas, hubtest.Postgres},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			testenv.Slow(t)
			load := startKillLoad(tt.site(t, tt.database(t)), rand.New(rand.NewPCG(*killSeed, uint64(i))))
			load.killAtRandom()
			load.drain()
			for _, lane := range load.lanes {
				load.audit(lane)
			}
			load.checkThatKillsLanded()
			load.leaveRunnerOff()
		})
	}
}

// A killLane is one agent in one chat.
type killLane struct {
	*chat
	agent, folder string
	steers        bool
	// partner is the other agent's lane, in a group.
	partner *killLane
	// tags are those of the owner's posts and notes for it, and of hand-offs that may or may not have been made.
	tags []killTag
}

// A killTag marks one message. Its script ends by saying the tag, and so does a host that is steered with it.
type killTag struct {
	text              string
	isNote, isHandOff bool
	isLong            bool
}

// killLongLines of killLineBytes make an answer of three parts.
const killLongLines, killLineBytes = 30, 1500

// A killLoad is an owner who keeps three agents busy.
type killLoad struct {
	*killSite
	t      *testing.T
	random *rand.Rand
	// The first lane's host cannot be steered, so it does all that a message says.
	lanes          []*killLane
	tags, handOffs int
	// approved has the commands that the owner has approved.
	approved map[string]bool
	// withdrawn counts the requests that were pending when their host or runner was killed.
	withdrawn int
}

func startKillLoad(site *killSite, random *rand.Rand) *killLoad {
	l := &killLoad{killSite: site, t: site.owner.t, random: random, approved: map[string]bool{}}
	for _, agent := range []struct{ project, flag string }{{"shop", "-load-only"}, {"api", "-steer"}, {"mule", "-stubborn"}} {
		own := site.add(agent.project, agent.flag)
		l.lanes = append(l.lanes, &killLane{chat: own, agent: agent.project + "-agent", folder: own.project, steers: agent.flag == "-steer"})
	}
	shop, api := *l.lanes[0], *l.lanes[1]
	team := site.owner.group(shop.agent, api.agent)
	shop.chat, shop.partner = team, &api
	api.chat, api.partner = team, &shop
	l.lanes = append(l.lanes, &shop, &api)
	return l
}

// killAtRandom kills each kind of process while a request is pending, and twice at any moment.
func (l *killLoad) killAtRandom() {
	victims := []func(*killLane){l.killRunner, l.killHosts}
	if l.killHub != nil {
		victims = append(victims, func(*killLane) { l.killHub(l.random) })
	}
	const killsOfEach = 3
	for _, round := range l.random.Perm(len(victims) * killsOfEach) {
		for range 4 + l.random.IntN(5) {
			l.send(l.anyLane())
			time.Sleep(time.Duration(l.random.IntN(40)) * time.Millisecond)
			l.answerPending(l.random.IntN(3))
		}
		lane := l.anyLane()
		if inMidRequest := round < len(victims); inMidRequest {
			lane = l.lanes[0]
			l.awaitRequestIn(lane)
		} else {
			l.send(lane)
			time.Sleep(time.Duration(l.random.IntN(20_000)) * time.Microsecond)
		}
		victims[round%len(victims)](lane)
	}
}

func (l *killLoad) anyLane() *killLane { return l.lanes[l.random.IntN(len(l.lanes))] }

// newTag returns the line that says the tag.
func (l *killLoad) newTag(lane *killLane, tag killTag) (line string) {
	l.tags++
	tag.text = fmt.Sprintf("[m%d]", l.tags)
	lane.tags = append(lane.tags, tag)
	return "SAY " + tag.text
}

func (l *killLoad) send(lane *killLane) {
	var tag killTag
	script := ""
	switch kind := l.random.IntN(6); {
	case kind == 0:
		script = fmt.Sprint("SLEEP ", l.random.IntN(400))
	case kind == 1:
		tag.isLong = true
		script = fmt.Sprintf("STREAM %d %d 1", killLongLines, killLineBytes)
	case kind == 2:
		script = fmt.Sprint("RUN make-", l.tags)
	case kind == 3:
		script = fmt.Sprintf("RUN make-%d\nRUN test-%[1]d", l.tags)
	case lane.partner != nil && l.handOffs < hub.HandOffBudget:
		l.handOffs++
		script = fmt.Sprintf(`TOOL hand_off {"agent": %q, "text": %q}`, lane.partner.agent, l.newTag(lane.partner, killTag{isHandOff: true}))
	}
	if lane.partner != nil {
		script = "@" + lane.agent + "\n" + script
	}
	lane.write(script + "\n" + l.newTag(lane, tag))
}

func (l *killLoad) allPending() []hub.RequestInfo {
	return api[hub.RequestPage](l.owner, "GET", "/requests?status=pending", nil).Requests
}

func (l *killLoad) answerPending(atMost int) {
	pending := l.allPending()
	for _, asked := range pending[:min(len(pending), atMost)] {
		l.answer(asked)
	}
}

func (l *killLoad) answer(asked hub.RequestInfo) {
	lane := l.lanes[slices.IndexFunc(l.lanes, func(lane *killLane) bool { return lane.id == asked.ChatID && lane.agent == asked.Agent })]
	// A hand-off is held if the hub died as the runner asked whether its sender still has its key.
	isHandOff := asked.ToolCall == nil
	approves := isHandOff || l.random.IntN(3) > 0
	answer := object{"decision": "decline"}
	if approves {
		answer["decision"] = "approve"
	}
	tagsBefore := lane.tags
	if l.random.IntN(3) == 0 {
		answer["note"] = l.newTag(lane, killTag{isNote: true})
	}
	status, err := l.owner.try("POST", "/requests/"+asked.ID+"/answer", answer, nil)
	check(l.t, err)
	if status == http.StatusConflict {
		lane.tags = tagsBefore // It has just been withdrawn.
		return
	}
	equal(l.t, status, http.StatusOK)
	if approves && !isHandOff {
		l.approved[asked.ToolCall.Command] = true
	}
}

// awaitRequestIn asks again if need be, since a host that was just killed may take a message with it.
func (l *killLoad) awaitRequestIn(lane *killLane) {
	testenv.Eventually(l.t, patience, "a request is pending", func() bool {
		hasWork := len(lane.undone(lane.history())) > 0
		if !hasWork {
			script := fmt.Sprint("RUN make-", l.tags)
			lane.write(script + "\n" + l.newTag(lane, killTag{}))
		}
		return len(lane.pending()) > 0
	})
}

func (l *killLoad) killRunner(*killLane) {
	orphans := l.allPending()
	l.restartRunner()
	l.awaitWithdrawn(orphans)
}

func (l *killLoad) killHosts(lane *killLane) {
	orphans := slices.DeleteFunc(l.allPending(), func(asked hub.RequestInfo) bool { return asked.Agent != lane.agent || asked.ToolCall == nil })
	l.worker.killHostsIn(lane.folder)
	l.awaitWithdrawn(orphans)
	if len(orphans) > 0 {
		// The runner is killed only later, or its notice would take the place of this one.
		testenv.Eventually(l.t, patience, "a chat tells of a killed host", func() bool { return strings.Contains(l.notices(), "signal: killed") })
	}
}

// awaitWithdrawn comes before the owner answers anything, since that would hide a request that nobody hears.
func (l *killLoad) awaitWithdrawn(orphans []hub.RequestInfo) {
	for _, orphan := range orphans {
		l.owner.crashAwaitWithdrawn(orphan)
		l.withdrawn++
	}
}

// drain answers requests until every agent has dealt with all its messages.
func (l *killLoad) drain() {
	const everyOne = 1000
	defer l.checkNoneIsLost() // It names them if the wait fails.
	testenv.Eventually(l.t, patience, "every message is dealt with", func() bool {
		l.answerPending(everyOne)
		time.Sleep(100 * time.Millisecond) // Reading all chats is costly, and the agents need the processor.
		return !slices.ContainsFunc(l.lanes, func(lane *killLane) bool { return !lane.isDrained() })
	})
}

func (l *killLoad) checkNoneIsLost() {
	for _, lane := range l.lanes {
		history := lane.history()
		if lost := lane.lost(history, lane.fates(history)); len(lost) > 0 {
			l.t.Errorf("%s has neither answered nor reported %v", lane.agent, lost)
		}
	}
}

// notices joins what all chats say of turns that were cut short.
func (l *killLoad) notices() string {
	var said strings.Builder
	for _, lane := range l.lanes {
		for _, post := range lane.history() {
			if lane.isPost(post) && killIsNotice(post) {
				said.WriteString(post.Text)
			}
		}
	}
	return said.String()
}

func (l *killLoad) checkThatKillsLanded() {
	notices := l.notices()
	contains(l.t, notices, "interrupted, because wigwag up ended", "signal: killed")
	if l.withdrawn < 2 {
		l.t.Errorf("only %d requests were pending at a kill", l.withdrawn)
	}
	l.t.Logf("%d messages, %d turns interrupted, %d requests withdrawn", l.tags, strings.Count(notices, "was interrupted"), l.withdrawn)
}

// leaveRunnerOff kills it for good, while the host that ignores SIGTERM is asking.
func (l *killLoad) leaveRunnerOff() {
	stubborn := l.lanes[2]
	l.awaitRequestIn(stubborn)
	l.runner.kill()
	l.worker.awaitNoHosts()
	// A test of its own covers a hub that died too, as that gives the runner longer to come back.
	if l.killHub != nil {
		testenv.Eventually(l.t, 2*patience, "no request is pending", func() bool { return len(l.allPending()) == 0 })
		equal(l.t, api[hub.RequestPage](l.owner, "GET", "/requests", nil).Requests[0].Status, request.Cancelled)
	}
}
