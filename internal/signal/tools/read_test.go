package tools_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

func TestAccountsAndTheirLabels(t *testing.T) {
	f := newFixture(t)
	f.call("account_read", `{}`).has(`{"accounts":[{"label":"default","linked":"linked","service":"~run","receiving":false,
		"last_received_at":null,"subscribed_at":null,"refreshed_at":"~T","error":null,"action":"start_service","hint":"~wigwag"}]}`)

	work := f.LinkedLabel("a_work")
	f.call("account_read", `{}`).has(`{"accounts":[{"label":"a_work","service":"never run"},{"label":"default"}]}`)
	f.call("account_read", `{"account":" Default "}`).has(`{"accounts":[{"label":"default"}]}`)
	f.call("chat_read", `{"method":"list"}`).fails(fault.InvalidArgument, "a_work, default")
	f.call("chat_read", `{"method":"list","account":"a_work"}`).fails(fault.NotFound, "wigwag service install")
	f.call("chat_read", `{"method":"list","account":"home"}`).fails(fault.NotFound)
	for _, malformed := range []string{"../default", "grants", "_x", strings.Repeat("x", 25)} {
		f.call("account_read", `{"account":%q}`, malformed).fails(fault.InvalidArgument)
	}

	f.ok(os.WriteFile(work.MirrorPath(), []byte(strings.Repeat("not a database ", 100)), 0o600))
	f.call("account_read", `{}`).has(`{"accounts":[{"service":"failed"},{"label":"default","error":null}]}`)
	f.call("chat_read", `{"method":"list","account":"a_work"}`).fails(fault.Upstream, "a_work")

	f.provider.Home.Dir = t.TempDir()
	f.call("account_read", `{}`).has(`{"accounts":[],"hint":"~wigwag link"}`)
	f.call("chat_read", `{"method":"list"}`).fails(fault.NotFound, "wigwag link")
}

func TestChatList(t *testing.T) {
	f := newFixture(t)
	f.receive(fake.From(fake.Alice).Text("one"), fake.From(fake.Alice).Text("two"), fake.SentTo(fake.Bo).Text("three"))
	f.daemon.Stop()
	f.call("chat_read", `{"method":"list","last":true}`).has(`{"note":"~data","next":"-","messages":"-","chats":[
		{"id":"$bo","unread":0,"last_message":{"from":"me","from_id":"-","text":"three"}},
		{"id":"$alice","kind":"person","name":"Alice Marsh","number":"+15555550101","unread":2,"last_activity_at":"~T","left":"-"},
		{"id":"$me","name":"Note to Self","number":"-","last_activity_at":"-","last_message":null},
		{"id":"$crew","kind":"group","name":"Trail Crew 🥾"}]}`)
	for _, filter := range []string{`"unread":true`, `"query":"ＭＡＲＳＨ"`, `"query":"(555) 555-0101"`} {
		f.call("chat_read", `{"method":"list",%s}`, filter).has(`{"chats":[{"id":"$alice","last_message":"-"}]}`)
	}
	f.call("chat_read", `{"method":"list","query":"5550100"}`).has(`{"chats":[]}`)

	group := crewOf(fake.Alice)
	group.Name, group.Left = strings.Repeat("名", 1001), true
	f.storeGroup(group)
	f.call("chat_read", `{"method":"list","query":"名"}`).has(`{"chats":[{"name":%q,"name_cut":true,"left":true}]}`, strings.Repeat("名", 1000))
}

func TestViewShowsEachKindOfMessage(t *testing.T) {
	f := newFixture(t)
	from := func(p fake.Person) fake.Message { return fake.From(p).In(fake.TrailCrew) }
	first, regretted := from(fake.Alice).Text("draft"), from(fake.Bo).Text("oops")
	withFile := from(fake.Dee).Attaching("map.pdf", "application/pdf", []byte("12345"))
	mine := fake.SentIn(fake.TrailCrew).Text("fleeting").Expiring(time.Hour)
	id := f.receive(first, regretted, withFile, mine,
		from(fake.Alice).Editing(first.Timestamp()).Text("🥾 \ufffc and \ufffc").Mentioning(fake.Bo, 3).Mentioning(fake.Robin, 9),
		from(fake.Bo).Reacting("👍", fake.Alice, first.Timestamp()), from(fake.Bo).Deleting(regretted.Timestamp()),
		fake.From(fake.Bo).ReadReceipt(mine.Timestamp()),
		from(fake.Person{Name: "Me", UUID: unknownUUID}).Text("yes").Quoting(fake.Alice, first.Timestamp(), "draft"),
		from(fake.Chen).Expiring(time.Minute).With(func(d *signalcli.DataMessage) { d.IsExpirationUpdate = true }))

	view := f.call("chat_read", `{"method":"view","chat":"$crew"}`).has(`{"chat":{"id":"$crew"},"chats":"-","next":"-","messages":[
		{"id":%q,"from":"Alice Marsh","from_id":"$alice","text":"🥾 @Bo Lindqvist and @me","edited_at":"~T","chat":"-",
			"earlier_versions":[{"text":"draft"}],"reactions":[{"from_id":"$bo","emoji":"👍"}]},
		{"deleted":true,"text":"-"},
		{"from":"Dee","files":[{"name":"map.pdf","type":"application/pdf","size":5}]},
		{"from":"me","text":"fleeting","disappears_after_seconds":3600,"disappears_at":"~T","private_note":"~disappear","read_by":1},
		{"from":"Me (not the user)","reply_to":{"id":%[1]q,"text":"draft"}},
		{"from_id":"$chen","timer_set_seconds":60,"private_note":"-"}]}`, id)
	if members := view.column("members", "name"); len(members) != 5 || !slices.Contains(members, "me") {
		t.Errorf("members: %q", members)
	}
	if strings.Contains(view.json, withFile.Data().Attachments[0].ID) {
		t.Error("an attachment's id is shown")
	}
	shown := view.column("messages", "time")[0]
	if at, err := time.Parse("2006-01-02T15:04:05.000-07:00", shown); err != nil || at.UnixMilli() != first.Timestamp() {
		t.Errorf("time %s: %v", shown, err)
	}

	f.ahead.Store(int64(2 * time.Hour))
	f.call("chat_read", `{"method":"view","chat":"$crew"}`).has(`{"messages":[{},{},{},{"expired":true,"text":"-"},{},{}]}`)
	f.call("chat_read", `{"method":"search","query":"fleeting"}`).has(`{"messages":[]}`)
	f.provider.Account.KeepExpired = true
	f.call("chat_read", `{"method":"search","query":"fleeting"}`).has(`{"messages":[{"expired":true,"text":"fleeting"}]}`)
}

func TestEveryRecordedEnvelopeCanBeShown(t *testing.T) {
	f := newFixture(t)
	_, err := f.mirror.Ingest(t.Context(), fake.RecordedEnvelopes(), 0)
	f.ok(err)
	shown := 0
	for _, chat := range f.call("chat_read", `{"method":"list","last":true}`).column("chats", "id") {
		shown += len(f.call("chat_read", `{"method":"view","chat":%q}`, chat).has(`{}`).column("messages", "id"))
	}
	if shown < 20 {
		t.Errorf("only %d messages", shown)
	}
}

func TestSearch(t *testing.T) {
	f := newFixture(t)
	f.receive(fake.From(fake.Chen).Text("明天下午开会讨论预算"), fake.From(fake.Chen).Text("修改nginx配置"),
		fake.From(fake.Alice).Text("Café budget is late"), fake.SentIn(fake.TrailCrew).Text("late budget"))
	for args, want := range map[string]string{
		`"query":"预算"`:                      `{"text":"明天下午开会讨论预算","chat":{"id":"$chen","name":"陈 美玲"}}`,
		`"query":"会"`:                       `{"text":"明天下午开会讨论预算"}`,
		`"query":"NGINX"`:                   `{"text":"修改nginx配置"}`,
		`"query":"cafe"`:                    `{"from_id":"$alice"}`,
		`"query":" late  budg"`:             `{"from":"me"},{"from_id":"$alice"}`,
		`"query":"\"late budget\""`:         `{"from":"me"}`,
		`"query":"budget","from":"Me"`:      `{"from":"me"}`,
		`"query":"budget","from":"$alice"`:  `{"from_id":"$alice"}`,
		`"query":"budget","chat":"$crew"`:   `{"from":"me"}`,
		`"query":"budget OR nginx* NEAR(%"`: ``,
	} {
		f.call("chat_read", `{"method":"search",%s}`, args).has(`{"messages":[%s],"scanned_to":"-","next":"-"}`, want)
	}
}

func TestTimesAreExclusiveAndReadInEachSpelling(t *testing.T) {
	f := newFixture(t)
	midnight := time.Date(2025, 3, 4, 0, 0, 0, 0, time.Local)
	for i, text := range []string{"before", "at", "after"} {
		f.receive(fake.From(fake.Alice).At(midnight.UnixMilli() + int64(i-1)).Text(text))
	}
	for _, spelled := range []string{"2025-03-04", " 2025-03-04 00:00 ", "2025-03-04t00:00:00.0", "２０２５-０３-０４",
		midnight.UTC().Format(time.RFC3339), midnight.In(time.FixedZone("", 9*3600)).Format("2006-01-02T15:04-07:00")} {
		f.call("chat_read", `{"method":"view","chat":"$alice","after":%q}`, spelled).has(`{"messages":[{"text":"after"}]}`)
		f.call("chat_read", `{"method":"view","chat":"$alice","before":%q}`, spelled).has(`{"messages":[{"text":"before"}]}`)
	}
	f.call("chat_read", `{"method":"view","chat":"$alice","before":"1960-01-01"}`).has(`{"messages":[]}`)
}

func TestBadReads(t *testing.T) {
	f := newFixture(t)
	id := f.receive(fake.From(fake.Alice).Text("hi"))
	for _, args := range []string{
		``, `"method":"fetch"`, `"method":"list","colour":1`, `"method":"list","chat":"$alice"`, `"method":"list","limit":-1`,
		`"method":"list","limit":"many"`, `"method":"list","cursor":"garbage"`, `"method":"list","query":"` + strings.Repeat("x", 1001) + `"`,
		`"method":"view"`, `"method":"view","chat":"Alice Marsh"`, `"method":"view","chat":"+15555550101"`, `"method":"view","chat":"group:abc"`,
		`"method":"view","chat":"$alice","unread":true`, `"method":"view","chat":"$alice","after":"2025-02-30"`,
		`"method":"view","chat":"$alice","before":"3/4/2025"`, `"method":"search"`, `"method":"search","query":" "`,
		`"method":"search","query":"hi","from":"Alice"`, `"method":"around","chat":"$alice"`, `"method":"around","chat":"$alice","id":"$alice:0"`,
		`"method":"around","chat":"$alice","id":"$alice:1","before_count":-1`, `"method":"around","chat":"$alice","id":"$alice:1","limit":5`,
	} {
		f.call("chat_read", `{%s}`, args).fails(fault.InvalidArgument)
	}
	for _, args := range []string{
		`"method":"view","chat":"$unknown"`, `"method":"search","query":"hi","chat":"$unknown"`, `"method":"view","chat":"` + strings.ToLower(crew) + `"`,
		`"method":"around","chat":"$alice","id":"$alice:1"`, `"method":"around","chat":"$crew","id":"` + id + `"`,
	} {
		f.call("chat_read", `{%s}`, args).fails(fault.NotFound)
	}
	for _, args := range []string{
		`"method":"list","numbers":["+15555550101"]`, `"method":"check"`, `"method":"check","numbers":["5555550101"]`,
		`"method":"check","numbers":["+15555550101"],"limit":1`, `"method":"check","numbers":["+15555550101","+15555550102","+15555550103","+15555550104"]`,
	} {
		f.call("contact_read", `{%s}`, args).fails(fault.InvalidArgument)
	}
	f.call("chat_read", `{"method":" View ","chat":" %s "}`, strings.ToUpper(fake.Alice.UUID)).has(`{"messages":[{"text":"hi"}]}`)
}

func TestContacts(t *testing.T) {
	f := newFixture(t)
	bo := mirror.Contact{ID: fake.Bo.UUID, Number: fake.Bo.Number, Name: "aaron", ProfileName: "Bo", Username: "bo.42", Blocked: true}
	f.ok(f.mirror.Refresh(t.Context(), []mirror.Contact{bo}, nil))
	f.call("contact_read", `{"method":"list"}`).has(`{"numbers":"-","note":"~data","contacts":[
		{"chat":"$bo","name":"aaron","profile_name":"Bo","username":"bo.42","blocked":true},
		{"chat":"$alice","name":"Alice Marsh","number":"+15555550101","profile_name":"-","blocked":"-"},
		{"chat":"$dee","name":"Dee","number":"-"},{"chat":"$chen"}]}`)
	f.call("contact_read", `{"method":"list","query":"BO.4"}`).has(`{"contacts":[{"chat":"$bo"}]}`)

	f.call("contact_read", `{"method":"check","numbers":["+1 (555) 555-0101","+15555550101","+15555550199"]}`).has(`{"contacts":"-","numbers":[
		{"number":"+15555550101","on_signal":true,"chat":"$alice"},{"number":"+15555550199","on_signal":false,"chat":"-"}]}`)
	const check = `{"method":"check","numbers":["+15555550101"]}`
	f.HangUpNext("getUserStatus")
	f.call("contact_read", check).fails(fault.Upstream)
	f.SetOffline(true)
	f.call("contact_read", check).fails(fault.Upstream)
	f.daemon.Stop()
	f.call("contact_read", check).fails(fault.Upstream, "wigwag service install")
}

// The fixture looks for the number in every answer.
func TestTheUsersNumberIsNeverReturned(t *testing.T) {
	f := newFixture(t)
	f.ok(f.mirror.Apply(t.Context(), mirror.Event{
		Kind: mirror.Posted, Chat: fake.Alice.UUID, Sent: time.Now().UnixMilli(),
		Content: mirror.Content{Cards: []mirror.Card{{Name: "Robin", Phones: []string{"(555) 555-0100", fake.Robin.Number, fake.Bo.Number}}}},
	}))
	f.call("chat_read", `{"method":"view","chat":"$alice"}`).has(`{"messages":[{"contact_cards":[{"phones":["[number]","[number]",%q]}]}]}`, fake.Bo.Number)
	f.call("contact_read", `{"method":"check","numbers":[%q]}`, fake.Robin.Number).has(`{"numbers":[{"number":"[number]"}]}`)
	f.call("contact_read", `{"method":"list","query":"5550100"}`).has(`{"contacts":[]}`)
	f.call("chat_read", `{"method":"view","chat":%q}`, fake.Robin.Number).fails(fault.InvalidArgument)
	for _, code := range []int{signalcli.CodeUser, signalcli.CodeInternal} {
		f.FailNext("send", code, fmt.Sprintf("User %s is not registered.", fake.Robin.Number))
		if a := f.call("message_send", `{"chat":"$me","text":"hi"}`); !strings.Contains(a.json, "[number]") {
			t.Error(a.json)
		}
	}
}
