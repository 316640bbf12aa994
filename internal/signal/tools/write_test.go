package tools_test

import (
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

func TestSend(t *testing.T) {
	f := newFixture(t)
	sent := f.call("message_send", `{"chat":"$alice","text":" one\r\ntwo "}`).has(`{"id":"~$me:","chat":"$alice","time":"~T","reached":"-","errors":"-"}`)
	f.wrote("send", `{"recipient":["$alice"],"message":"one\ntwo","groupId":"-","quoteTimestamp":"-"}`)
	f.call("chat_read", `{"method":"view","chat":"$alice"}`).has(`{"messages":[{"id":%q,"time":%q,"from":"me","text":"one\ntwo"}]}`, sent.text("id"), sent.text("time"))

	f.call("message_send", `{"chat":"$me","text":%q}`, strings.Repeat("😀", 4000)).has(`{"chat":"$me","reached":"-"}`)
	f.wrote("send", `{"noteToSelf":true,"recipient":"-"}`)

	quoted := f.receive(fake.From(fake.Bo).In(fake.TrailCrew).Text("🥾 \ufffc").Mentioning(fake.Alice, 3).Attaching("a:b.png", "image/png", []byte("x")))
	f.call("message_send", `{"chat":%q,"text":"yes","reply_to":%q}`, strings.TrimSuffix(crew, "="), quoted).has(`{"chat":"$crew","reached":4,"not_reached":"-"}`)
	f.wrote("send", `{"groupId":%q,"recipient":"-","quoteTimestamp":%d,"quoteAuthor":"$bo","quoteMessage":"🥾 \ufffc",
		"quoteMention":["3:1:$alice"],"quoteAttachment":["image/png:a_b.png"]}`, fake.TrailCrew.ID, sentOf(quoted))
	f.call("chat_read", `{"method":"search","query":"yes"}`).has(`{"messages":[{"reply_to":{"id":%q,"text":"🥾 @Alice Marsh"}}]}`, quoted)
	if calls := f.Calls(); len(calls) != 3 {
		t.Errorf("more than the three sends left: %v", calls)
	}
}

func TestAnIDFromCheckCanBeWrittenTo(t *testing.T) {
	f := newFixture(t)
	const greet = `{"chat":"$eve","text":"hello"}`
	f.call("message_send", greet).fails(fault.NotFound)
	f.call("contact_read", `{"method":"check","numbers":[%q]}`, fake.Eve.Number).has(`{"numbers":[{"chat":"$eve"}]}`)
	f.call("contact_read", `{"method":"list","query":"0105"}`).has(`{"contacts":[]}`)
	f.call("chat_read", `{"method":"view","chat":"$eve"}`).has(`{"chat":{"name":%q},"messages":[]}`, fake.Eve.Number)

	f.provider.Account.Filters.Exclude = []string{fake.Eve.UUID}
	f.call("message_send", greet).fails(fault.NotFound)
	f.call("chat_read", `{"method":"view","chat":"$eve"}`).fails(fault.NotFound)
	f.provider.Account.Filters.Exclude = nil
	f.call("message_send", greet).has(`{"chat":"$eve","errors":"-"}`)
	f.call("chat_read", `{"method":"view","chat":"$eve"}`).has(`{"messages":[{"text":"hello"}]}`)
	f.wantWrites(1)
}

func TestEdit(t *testing.T) {
	f := newFixture(t)
	quoted := f.receive(fake.From(fake.Alice).Text("when?"))
	id := f.call("message_send", `{"chat":"$alice","text":"v0","reply_to":%q}`, quoted).text("id")
	f.call("message_edit", `{"chat":"$alice","id":%q,"text":" v0 "}`, id).fails(fault.InvalidArgument)
	for i := 1; i <= 10; i++ {
		latest := f.AwaitCall("send").Sent.Timestamp
		f.call("message_edit", `{"chat":"$alice","id":%q,"text":"v%d"}`, id, i).has(`{"id":%q,"time":"~T","edits_left":%d}`, id, 10-i)
		f.wrote("send", `{"message":"v%d","editTimestamp":%d,"quoteMessage":"when?","quoteAuthor":"$alice"}`, i, latest)
	}
	f.call("message_edit", `{"chat":"$alice","id":%q,"text":"v11"}`, id).fails(fault.Forbidden, "10 times")
	f.call("chat_read", `{"method":"search","query":"v10"}`).has(`{"messages":[{"id":%q,"reply_to":{"text":"when?"}}]}`, id)
}

func TestDelete(t *testing.T) {
	f := newFixture(t)
	id := f.call("message_send", `{"chat":"$crew","text":"quokka"}`).text("id")
	const remove = `{"chat":"$crew","id":%q,"idempotency_key":%q}`
	f.call("message_delete", remove, id, "k").has(`{"id":%q,"chat":"$crew","deleted":true,"reached":4}`, id)
	f.wrote("remoteDelete", `{"groupId":%q,"targetTimestamp":%d}`, fake.TrailCrew.ID, sentOf(id))
	f.call("chat_read", `{"method":"view","chat":"$crew"}`).has(`{"messages":[{"deleted":true,"text":"-"}]}`)
	f.call("message_delete", remove, id, "k").has(`{"deleted":true,"repeated":true}`)
	f.call("message_delete", remove, id, "other").fails(fault.NotFound)
	f.wantWrites(2)
}

func TestReact(t *testing.T) {
	f := newFixture(t)
	id := f.receive(fake.From(fake.Alice).At(1_700_000_000_000).Text("old news"))
	react := func(args string) answer { return f.call("message_react", `{"chat":"$alice","id":%q%s}`, id, args) }
	react(``).fails(fault.InvalidArgument)
	react(`,"remove":true`).fails(fault.NotFound)
	for _, bad := range []string{"a", "1", "👍👍", "❤", "©", "🇯", "👍\u200d", "👍\u0301", "中", ":+1:", "👩" + strings.Repeat("\u200d👩", 22)} {
		react(`,"emoji":"` + bad + `"`).fails(fault.InvalidArgument)
	}
	f.wantWrites(0)
	for _, emoji := range []string{"❤️", "👍🏽", "☝🏽", "🇯🇵", "1️⃣", "👨‍👩‍👧‍👦", "🏳️‍🌈", "🏴\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F", "🫩", "👍"} {
		react(`,"emoji":"`+emoji+`"`).has(`{"id":%q,"emoji":"%s","removed":"-"}`, id, emoji)
	}
	f.wrote("sendReaction", `{"recipient":["$alice"],"emoji":"👍","targetAuthor":"$alice","targetTimestamp":%d,"remove":"-"}`, sentOf(id))
	f.call("chat_read", `{"method":"view","chat":"$alice"}`).has(`{"messages":[{"reactions":[{"from":"me","emoji":"👍"}]}]}`)
	react(`,"emoji":"👍"`).fails(fault.InvalidArgument)
	react(`,"emoji":"🎉","remove":true`).fails(fault.NotFound)
	react(`,"remove":true`).has(`{"emoji":"👍","removed":true}`)
	f.wrote("sendReaction", `{"emoji":"👍","remove":true}`)
	f.call("chat_read", `{"method":"view","chat":"$alice"}`).has(`{"messages":[{"reactions":"-"}]}`)
}

func TestRefusedWritesSendNothing(t *testing.T) {
	f := newFixture(t)
	mine := func() fake.Message { return fake.SentTo(fake.Alice) }
	theirs, elsewhere := f.receive(fake.From(fake.Alice).Text("hi")), f.receive(fake.SentTo(fake.Bo).Text("hi"))
	old := f.receive(mine().At(time.Now().Add(-25 * time.Hour).UnixMilli()).Text("old"))
	expired := f.receive(mine().At(time.Now().Add(-time.Hour).UnixMilli()).Text("gone").Expiring(time.Minute))
	timer := f.receive(mine().With(func(d *signalcli.DataMessage) { d.IsExpirationUpdate = true }))
	withFile := f.receive(mine().Text("see").Attaching("a.png", "image/png", []byte("x")))
	sticker := f.receive(mine().With(func(d *signalcli.DataMessage) { d.Sticker = &signalcli.Sticker{} }))
	left := crewOf(fake.Alice)
	left.Left = true
	f.storeGroup(left)

	for _, args := range []string{
		`"chat":"$alice"`, `"chat":"$alice","text":" \n"`, `"chat":"$alice","text":"` + strings.Repeat("x", 4001) + `"`, `"chat":"Alice","text":"x"`,
		`"chat":"+15555550101","text":"x"`, `"chat":"$alice","text":"x","reply_to":"1"`, `"chat":"$alice","text":"x","reply_to":"` + sticker + `"`,
		`"chat":"$alice","text":"x","idempotency_key":"` + strings.Repeat("k", 201) + `"`,
	} {
		f.call("message_send", `{%s}`, args).fails(fault.InvalidArgument)
	}
	f.call("message_send", `{"chat":"$unknown","text":"x"}`).fails(fault.NotFound)
	f.call("message_send", `{"chat":"$crew","text":"x"}`).fails(fault.Forbidden)
	for _, id := range []string{"$me:5", elsewhere, expired, timer} {
		f.call("message_send", `{"chat":"$alice","text":"x","reply_to":%q}`, id).fails(fault.NotFound)
		f.call("message_edit", `{"chat":"$alice","id":%q,"text":"x"}`, id).fails(fault.NotFound)
		f.call("message_delete", `{"chat":"$alice","id":%q}`, id).fails(fault.NotFound)
		f.call("message_react", `{"chat":"$alice","id":%q,"emoji":"👍"}`, id).fails(fault.NotFound)
	}
	for _, id := range []string{theirs, old} {
		f.call("message_edit", `{"chat":"$alice","id":%q,"text":"x"}`, id).fails(fault.Forbidden)
		f.call("message_delete", `{"chat":"$alice","id":%q}`, id).fails(fault.Forbidden)
	}
	for _, id := range []string{withFile, sticker} {
		f.call("message_edit", `{"chat":"$alice","id":%q,"text":"x"}`, id).fails(fault.InvalidArgument)
	}
	f.wantWrites(0)
}
