package e2e

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"log/slog"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/botchat"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/hub/tools"
	"github.com/wigwag-mcp/wigwag/internal/hub/wake"
	"github.com/wigwag-mcp/wigwag/internal/hub/web"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
	wigwagtool "github.com/wigwag-mcp/wigwag/internal/tool"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// TestNobodyReachesWhatIsNotTheirs calls every tool and route, as the hub
// itself lists them, with random mixes of the caller's ids and other people's.
// No answer may show anything foreign or differ from that for an id that does
// not exist, and no foreign row may change.
func TestNobodyReachesWhatIsNotTheirs(t *testing.T) {
	testenv.Slow(t)
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		log := slog.New(slog.NewTextHandler(t.Output(), nil))
		mux := http.NewServeMux()
		agents := tools.Handler(h.Hub, "test", log)
		mux.Handle("/mcp", agents)
		mux.Handle("/mcp/", agents)
		mux.Handle("/files/", agents)
		mux.Handle("/", web.Handler(h.Hub, log))
		server := httptest.NewServer(mux)
		defer server.Close()
		h.Drain() // A runner's waits have no timeout to set, and now return at once.
		routes, succeeded := routeOperations(t, server.URL), map[string]bool{}
		toolOps := toolOperations()

		for seed := range uint64(6) {
			random := rand.New(rand.NewPCG(seed, 7))
			mine, theirs := newHousehold(t, h, fmt.Sprint("mine", seed)), newHousehold(t, h, fmt.Sprint("theirs", seed))
			everything := merge(theirs.ada, theirs.bob, theirs.rest, theirs.unposted)

			// Bob's request is in a group that Ada is in too.
			agent := trial{t, h, random, mine.ada, merge(mine.bob, mine.unposted, everything), succeeded}
			agent.run(toolOps, caller{base: server.URL, secret: mine.adaKey})
			for _, op := range routes {
				for _, key := range []string{mine.adaKey, mine.accessToken} {
					if answer, _ := op.call(caller{base: server.URL, secret: key}, agent.arguments(op, nil)); !strings.HasPrefix(answer, "401") {
						t.Errorf("%s with an agent's key: %s", op.name, answer)
					}
				}
			}
			requests, err := mine.owner.Requests(t.Context(), "", "", 0)
			check(t, err)
			for _, r := range requests.Requests {
				if r.Status != "pending" && r.Status != "cancelled" {
					t.Errorf("an agent settled %+v", r)
				}
			}

			mine = newHousehold(t, h, fmt.Sprint("owner", seed))
			if seed%2 == 0 {
				mine.offerLaunching("/shop")
			} else {
				theirs.offerLaunching("/" + theirs.ada["text"][0])
			}
			owner := trial{t, h, random, merge(mine.ada, mine.bob, mine.rest), merge(mine.unposted, everything), succeeded}
			owner.run(routes, caller{base: server.URL, secret: mine.token})
		}
		for _, op := range append(toolOps, routes...) {
			if !succeeded[op.name] {
				t.Errorf("%s never succeeded, so its refusals prove nothing", op.name)
			}
		}
	})
}

func TestEventStreamShowsOnlyTheOwnersEvents(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		stream, err := h.Owner.Follow(t.Context(), "")
		check(t, err)
		defer stream.Close()
		newHousehold(t, h, "theirs")
		setup, err := h.Owner.AddAgent(t.Context(), hub.NewAgent{Name: "Ada"})
		check(t, err)
		events, err := stream.Next(t.Context(), 0)
		if err != nil || len(events) != 2 || events[0].ID != setup.AgentID || events[1].ID != setup.ChatID {
			t.Errorf("got %+v, %v", events, err)
		}
	})
}

// things are ids and texts by kind.
type things map[string][]string

func merge(all ...things) things {
	merged := things{}
	for _, some := range all {
		for kind, values := range some {
			merged[kind] = append(merged[kind], values...)
		}
	}
	return merged
}

// A household is an owner with two agents. ada and bob hold what only that agent may reach.
type household struct {
	owner                      *hub.Owner
	token, adaKey, accessToken string
	ada, bob, rest             things
	// unposted is what not even the owner may reach.
	unposted things
}

func (house household) offerLaunching(folder string) {
	house.owner.OfferLaunching(&hubtest.Launcher{Folder: folder, AgentID: house.rest["agent"][0]})
}

func newHousehold(t *testing.T, h *hubtest.Hub, name string) household {
	ctx := t.Context()
	owner, err := h.AddOwner(ctx, name)
	check(t, err)
	profile, err := owner.Profile(ctx)
	check(t, err)
	token, err := owner.NewToken(ctx, "")
	check(t, err)
	spare, err := owner.NewToken(ctx, "label-"+name)
	check(t, err)
	// Signing in to subscribe would change the token's row up to 30 s later, in the middle of a trial.
	check(t, h.Store.Update(ctx, profile.ID, func(tx *store.Tx) error {
		return tx.SavePushSubscription(ctx, store.PushSubscription{
			CredentialID: spare.ID, Endpoint: subscription.Endpoint, P256dh: subscription.P256dh, Auth: subscription.Auth,
		})
	}))
	check(t, botchat.Of(owner).UseBot(ctx, 7, "bot_"+name))
	ada, bob := h.ConnectFor(owner, "ada-"+name), h.ConnectFor(owner, "bob-"+name)
	cloud := h.ConnectFor(owner, "cloud-"+name)
	connector := h.AddConnector(owner, cloud, "app-"+name)
	// Their inboxes are still empty. A listen that finds something marks it a little later, in the middle of a trial.
	for _, a := range []hubtest.Agent{ada, bob} {
		_, err = a.Listen(ctx, work.Listen{RunID: "run"})
		check(t, err)
	}
	shared, err := owner.AddGroup(ctx, "shared", []string{ada.ID(), bob.ID()})
	check(t, err)

	furnish := func(a hubtest.Agent) things {
		group, err := owner.AddGroup(ctx, "group-"+a.Name, []string{a.ID()})
		check(t, err)
		own := things{"chat": {a.ChatID, group}, "text": {"group-" + a.Name, "canary-" + a.Name, "wake-" + a.Name}}
		for _, chat := range own["chat"] {
			file := h.Upload(owner, "canary-"+a.Name+".png", testenv.PNG(2, 2))
			own["file"] = append(own["file"], file.ID)
			posted, err := owner.Post(ctx, chat, hub.Post{Text: "word canary-" + a.Name, Files: []string{file.ID}})
			check(t, err)
			own["message"] = append(own["message"], posted.MessageID)
			check(t, h.Store.Update(ctx, profile.ID, func(tx *store.Tx) error {
				return tx.SaveSentMail(ctx, store.SentMail{AgentID: a.ID(), MailID: chat, ChatID: chat, MessageID: posted.MessageID, Body: "canary-" + a.Name})
			}))
		}
		for _, chat := range []string{a.ChatID, shared} {
			asked, err := a.RequestApproval(ctx, "word", "", hub.Asking{ChatID: chat})
			check(t, err)
			own["request"] = append(own["request"], asked.ID)
		}
		own["key"] = []string{"key-" + a.Name}
		for _, chat := range []string{a.ChatID, group, shared} {
			check(t, a.Ask(ctx, work.Ask{Key: "key-" + a.Name, RunID: "run", ChatID: chat, Kind: "approval", Subject: "word canary-" + a.Name}))
			check(t, a.ReportProgress(ctx, work.Report{ChatID: chat, Text: "canary-" + a.Name}))
		}
		// This hub has no waker, so nothing is called.
		_, err = wake.SetLink(ctx, a.Agent, "https://wake-"+a.Name+".example", "")
		check(t, err)
		count, err := a.Check(ctx, "")
		check(t, err)
		own["cursor"] = []string{count.Cursor}
		return own
	}
	house := household{owner: owner, token: token.Token, adaKey: ada.Key, ada: furnish(ada), bob: furnish(bob)}
	// An upload is its sender's alone until it is posted.
	house.unposted = things{"file": {h.Upload(bob, "draft.txt", []byte("canary-"+bob.Name)).ID}}
	ownersDraft := h.Upload(owner, "draft.png", testenv.PNG(2, 2)).ID
	house.bob["file"] = append(house.bob["file"], ownersDraft)
	house.ada["agent"] = []string{bob.Name}
	house.ada["chat"] = append(house.ada["chat"], shared)
	house.rest = things{"agent": {ada.ID(), bob.ID(), ada.Name}, "credential": {spare.ID}, "text": {profile.ID, "label-" + name, "app-" + name}}
	house.rest["connector"], house.rest["cloud agent"] = []string{connector.ID}, []string{cloud.ID()}
	house.accessToken = connector.Access
	return house
}

// An operation is a tool or a route.
type operation struct {
	name     string
	args     []string
	required []string
	call     func(c caller, args object) (answer string, ok bool)
	// passesOver says that it succeeds with an id that it does not know, and does nothing with it.
	passesOver bool
}

func toolOperations() (ops []operation) {
	for _, path := range []string{"/mcp", "/mcp/shared", "/mcp/runner", "/mcp/desk"} {
		served := tools.All()
		if path == "/mcp/runner" {
			served = tools.ForRunners()
		}
		if path == "/mcp/desk" {
			// The others would hold each call open, or need a request that only they can make. Package hub tests those.
			tried := []string{work.ToolDeskPost, work.ToolDeskWithdraw, work.ToolDeskTake}
			served = slices.DeleteFunc(tools.ForDesks(), func(t *wigwagtool.Tool) bool { return !slices.Contains(tried, t.Name) })
		}
		for _, tool := range served {
			schema := tool.InputSchema()
			passesOver := slices.Contains([]string{work.ToolPost, work.ToolAsk, work.ToolWithdraw, work.ToolDeskTake}, tool.Name)
			ops = append(ops, operation{path + " " + tool.Name, slices.Sorted(maps.Keys(schema.Properties)), schema.Required,
				func(c caller, args object) (string, bool) {
					if args = maps.Clone(args); path == "/mcp/shared" {
						args["agent_key"], c.secret = c.secret, ""
					}
					_, answer, err := c.send("POST", path, toolCall(tool.Name, args))
					hasResult := strings.Contains(string(answer), `"content"`)
					return fmt.Sprint(string(answer), err), hasResult && !strings.Contains(string(answer), `"isError":true`)
				}, passesOver})
		}
	}
	download := func(c caller, args object) (string, bool) {
		status, answer, err := c.send("GET", "/files/"+args["file_id"].(string), nil)
		return fmt.Sprint(status, string(answer), err), status == http.StatusOK
	}
	return append(ops, operation{name: "/files", args: []string{"file_id"}, required: []string{"file_id"}, call: download})
}

func routeOperations(t *testing.T, base string) (ops []operation) {
	type ref struct {
		Ref string `json:"$ref"`
	}
	var api struct {
		Paths map[string]map[string]struct {
			Parameters  []ref
			RequestBody struct {
				Content map[string]struct{ Schema ref }
			}
		}
		Components struct {
			Schemas map[string]struct {
				Properties object
				Required   []string
			}
		}
	}
	check(t, caller{base: base}.json("GET", "/api/v1/openapi.json", nil, &api))
	last := func(r ref) string { return r.Ref[strings.LastIndex(r.Ref, "/")+1:] }
	for path, methods := range api.Paths {
		for method, spec := range methods {
			if path == "/openapi.json" {
				continue
			}
			method = strings.ToUpper(method)
			body := api.Components.Schemas[last(spec.RequestBody.Content["application/json"].Schema)]
			op := operation{name: method + " " + path, args: slices.Sorted(maps.Keys(body.Properties)),
				required: append([]string{"id", "query"}, body.Required...)}
			for _, parameter := range spec.Parameters {
				op.args = append(op.args, last(parameter))
			}
			op.call = func(c caller, args object) (string, bool) { return callRoute(c, method, path, body.Properties, args) }
			ops = append(ops, op)
		}
	}
	// What destroys comes last, and signing out last of all.
	rank := func(op operation) string {
		endsKey := strings.HasSuffix(op.name, "/rotate") || strings.HasSuffix(op.name, "/disable")
		return fmt.Sprint(strings.HasSuffix(op.name, "sign-out"), strings.HasPrefix(op.name, "DELETE"), endsKey, strings.HasSuffix(op.name, "agents/{id}"), op.name)
	}
	slices.SortFunc(ops, func(a, b operation) int { return strings.Compare(rank(a), rank(b)) })
	return ops
}

func callRoute(c caller, method, path string, bodyFields, args object) (string, bool) {
	query, body := url.Values{}, object{}
	for name, value := range args {
		if _, inBody := bodyFields[name]; inBody {
			body[name] = value
		} else if name == "id" {
			path = strings.Replace(path, "{id}", url.PathEscape(value.(string)), 1)
		} else if !slices.Contains([]string{"Last-Event-ID", "Range", "Wigwag-Upload-Size"}, name) {
			query.Set(strings.TrimSuffix(name, "_message"), fmt.Sprint(value))
		}
	}
	var payload any
	if len(bodyFields) > 0 {
		payload = body
	}
	if path == "/files" {
		payload = "a file"
	}
	if path == "/events" { // it never ends, so its content has a test of its own
		method = "HEAD"
	}
	status, answer, err := c.send(method, "/api/v1"+path+"?"+query.Encode(), payload)
	return fmt.Sprint(status, string(answer), err), status == http.StatusOK
}

type trial struct {
	t            *testing.T
	h            *hubtest.Hub
	random       *rand.Rand
	own, foreign things
	succeeded    map[string]bool
}

func (tr trial) run(ops []operation, c caller) {
	var marks []string
	for _, values := range tr.foreign {
		marks = append(marks, values...)
	}
	isForeign := func(text string) bool {
		return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(text, mark) })
	}
	foreignRows := func() (rows []string) {
		for _, table := range hubtest.Dump(tr.t, tr.h.Location) {
			rows = append(rows, slices.DeleteFunc(table, func(row string) bool { return !isForeign(row) })...)
		}
		slices.Sort(rows)
		return rows
	}
	before := foreignRows()

	for _, op := range ops {
		for attempt := range 5 {
			// Foreign ids go first, while there is still something for them to destroy.
			var borrowed []string
			source := &borrowed
			if attempt >= 3 {
				source = nil
			}
			args := tr.arguments(op, source)
			if attempt == 4 && op.name == "POST /consents/{id}/allow" { // it takes only one of its two fields
				args = object{"id": args["id"], "agent_id": tr.own["cloud agent"][0]}
			}
			if attempt == 4 && op.name == "GET /chats/{id}/messages" { // a random message is seldom in a random chat
				args = object{"id": args["id"]}
			}
			answer, ok := op.call(c, args)
			tr.succeeded[op.name] = tr.succeeded[op.name] || ok
			if len(borrowed) > 0 {
				answer = tr.compareWithUnknown(op, c, args, borrowed, answer, ok)
			}
			if isForeign(answer) {
				tr.t.Errorf("%s %v showed one of %q: %s", op.name, args, marks, answer)
			}
		}
	}
	if after := foreignRows(); !slices.Equal(before, after) || len(before) == 0 {
		tr.t.Errorf("foreign rows changed from\n%s\nto\n%s", strings.Join(before, "\n"), strings.Join(after, "\n"))
	}
}

// compareWithUnknown repeats a call with ids that nobody has, and returns the
// first answer without its echo of what was sent.
func (tr trial) compareWithUnknown(op operation, c caller, args object, borrowed []string, answer string, ok bool) string {
	var swaps []string
	for _, value := range borrowed {
		// Each has a stand-in of its own, since an earlier call may have stored one as its key.
		swaps = append(swaps, value, fmt.Sprint("nobodys", crc32.ChecksumIEEE([]byte(value))))
	}
	swap := strings.NewReplacer(swaps...)
	text, _ := json.Marshal(args)
	var unknown object
	check(tr.t, json.Unmarshal([]byte(swap.Replace(string(text))), &unknown))
	answer = swap.Replace(answer)
	if other, _ := op.call(c, unknown); ok && !op.passesOver || other != answer {
		tr.t.Errorf("%s %v gave\n%s\nbut for an unknown id\n%s", op.name, args, answer, other)
	}
	return answer
}

var kindOfArgument = map[string]string{
	"chat_id": "chat", "request_id": "request", "message_id": "message", "replying_to": "message", "before": "message",
	"after_message": "message", "around": "message", "since": "cursor", "after": "cursor", "agent_ids": "agent", "add_agent_ids": "agent", "remove_agent_ids": "agent", "ask_agents": "agent",
	"clears": "message", "ids": "message", "files": "file", "file_id": "file", "agent_id": "cloud agent",
}

var subscription = hubtest.NewBrowser("https://push.example").Subscription

// arguments draws a call. With borrowed, it may take foreign ids, and lists them there.
func (tr trial) arguments(op operation, borrowed *[]string) object {
	plain := object{
		"limit": 100, "timeout_seconds": 0, "wait_seconds": 0, "expires_in_seconds": 600, "check_every_seconds": 60, "peek": true,
		"query": "word", "method": "none", "url": "", "options": []string{"a"}, "status": "pending", "decision": "approve",
		"muted": true, "endpoint": "https://push.example", "p256dh": subscription.P256dh, "auth": subscription.Auth,
		"choice": 0, "done": false, "folder": "/shop", "host": "claude", "run_id": "run", "take_over": true, "kind": "question", "aside": false,
		"queued": []string{"msg_1"}, "running_seconds": 5, "silent_seconds": 1, "must_choose": false,
		"choices": nil, "chat_modes": nil, "commands": nil, "record": nil, "tool_call": nil, "session": "apples",
		"inline_files": []object{{"name": "a.txt", "text": "word"}},
	}
	args := object{}
	for _, name := range op.args {
		needed := slices.Contains(op.required, name) || name == "timeout_seconds" || name == "decision" || name == "subject" || name == "text"
		if name == "answer" || name == "Last-Event-ID" || !needed && tr.random.IntN(2) == 0 {
			continue
		}
		// A page takes only one of these.
		if anchors := []string{"before", "after_message", "around"}; slices.Contains(anchors, name) &&
			slices.ContainsFunc(anchors, func(other string) bool { return args[other] != nil }) {
			continue
		}
		kind := kindOfArgument[name]
		if name == "id" || op.name == "GET /requests" && name == "before" {
			kind = strings.TrimSuffix(strings.Split(op.name, "/")[1], "s")
		}
		if name == "key" && strings.HasPrefix(op.name, "/mcp/runner") {
			kind = "key"
		}
		if kind == "consent" { // It is nobody's until it is decided.
			args[name] = tr.h.OpenConsent("App").MatchCode
			continue
		}
		if value, fixed := plain[name]; fixed {
			args[name] = value
			continue
		} else if kind == "" {
			args[name] = fmt.Sprint("word ", tr.random.Uint32())
			continue
		}
		pool := tr.own[kind]
		foreign := borrowed != nil && tr.random.IntN(3) > 0 || len(pool) == 0
		if foreign {
			pool = tr.foreign[kind]
		}
		value := pool[tr.random.IntN(len(pool))]
		if foreign && borrowed != nil {
			*borrowed = append(*borrowed, value)
		}
		if args[name] = value; strings.HasSuffix(name, "agent_ids") || name == "ask_agents" || name == "clears" || name == "ids" || name == "files" {
			args[name] = []string{value}
		}
	}
	return args
}
