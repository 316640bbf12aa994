package tools_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

func TestARateLimitedKeyNeverSendsTwice(t *testing.T) {
	f := newFixture(t)
	f.SetOutcome(fake.Alice, signalcli.RateLimitFailure)
	first := f.call("message_send", keyedSend).fails(fault.RateLimited, "may have arrived")
	if strings.Contains(first.json, "Nothing was sent") || !strings.Contains(first.json, `"may_have_arrived":true`) {
		t.Errorf("it claims too much: %s", first.json)
	}
	f.SetOutcome(fake.Alice, signalcli.Success)
	f.call("message_send", keyedSend).fails(fault.Uncertain, "sent nothing")
	f.wantWrites(1)
}

func TestARateLimitedGroupSendGivesAdvice(t *testing.T) {
	f := newFixture(t)
	const send = `{"chat":"$crew","text":"hi","idempotency_key":"k"}`
	f.RateLimitNext()
	f.call("message_send", send).fails(fault.Uncertain, "Wait a while")
	f.call("message_send", send).fails(fault.Uncertain, "sent nothing")
	f.wantWrites(1)
}

func TestAFailedUploadSurelyDidNotLeave(t *testing.T) {
	d := newDisk(t)
	d.write("work/a.txt", "a")
	const file = `{"chat":"$alice","files":[{"path":"a.txt"}],"idempotency_key":"k"}`
	d.SetOffline(true)
	d.call("file_send", file).fails(fault.Upstream, "Nothing was sent")
	d.call("message_send", `{"chat":"$alice","text":%q}`, strings.Repeat("long ", 500)).fails(fault.Upstream, "Nothing was sent")
	// To a group, the same line can follow a send that some members got.
	d.call("file_send", `{"chat":"$crew","files":[{"path":"a.txt"}]}`).fails(fault.Uncertain)
	d.SetOffline(false)

	d.FailNext("send", signalcli.CodeInternal, "Failed to send message: data:text/plain;base64,YQ==: Closed unexpectedly (AttachmentInvalidException) (UnexpectedErrorException)")
	if refused := d.call("file_send", `{"chat":"$crew","files":[{"path":"a.txt"}]}`).fails(fault.Upstream, "Nothing was sent"); strings.Contains(refused.json, "YQ==") {
		t.Errorf("the error quotes the file: %s", refused.json)
	}
	d.RateLimitNext()
	d.call("file_send", file).fails(fault.RateLimited, "Nothing was sent")
	d.call("file_send", file).has(`{"repeated":"-"}`)
}

func TestAFileTooLargeForAnExistingDaemonSurelyDidNotLeave(t *testing.T) {
	d := newDisk(t)
	d.useExistingDaemon()
	d.write("work/big.txt", strings.Repeat("a line of text.\n", 1<<20))
	d.call("file_send", `{"chat":"$crew","files":[{"path":"big.txt"}]}`).fails(fault.InvalidArgument, "Nothing was sent", "14 MiB")

	// For a small file, that answer says nothing.
	d.write("work/small.txt", "a")
	d.FailNext("send", signalcli.CodeInternal, "An internal server error has occurred.")
	d.call("file_send", `{"chat":"$alice","files":[{"path":"small.txt"}]}`).fails(fault.Uncertain)
}

const (
	pdf = "%PDF-1.4\n%%EOF\n"
	png = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"
)

// writeAll writes PDFs and pictures into the working folder, and returns them as the argument files.
func (d disk) writeAll(fileNames ...string) string {
	var named []string
	for _, name := range fileNames {
		content := pdf
		if strings.HasSuffix(name, ".png") {
			content = png
		}
		d.write("work/"+name, content+name)
		named = append(named, fmt.Sprintf(`{"path":%q}`, name))
	}
	return "[" + strings.Join(named, ",") + "]"
}

func TestEachDocumentIsItsOwnMessage(t *testing.T) {
	d := newDisk(t)
	asked := d.receive(fake.From(fake.Alice).Text("the papers?"))
	result := d.call("file_send", `{"chat":"$alice","text":"here","reply_to":%q,"files":%s}`, asked, d.writeAll("a.pdf", "b.png", "c.pdf", "d.png"))

	var shown, ids []string
	for _, call := range d.Calls("send") {
		line := call.Text("message") + "/" + call.Text("quoteMessage")
		for _, file := range call.Files {
			line += " " + file.Name
		}
		shown = append(shown, line)
		ids = append(ids, fmt.Sprint(fake.Robin.UUID, ":", call.Sent.Timestamp))
	}
	if got, want := strings.Join(shown, "|"), "here/the papers? a.pdf|/ b.png d.png|/ c.pdf"; got != want {
		t.Fatalf("sent %q, want %q", got, want)
	}
	result.has(`{"id":%[1]q,"errors":"-","files":[{"id":%[1]q},{"id":%[2]q},{"id":%[3]q},{"id":%[2]q}]}`, ids[0], ids[1], ids[2])
	d.call("file_save", `{"chat":"$alice","id":%q}`, ids[2]).has(`{"files":[{"name":"c.pdf","sha256":%q}]}`, hashOf(pdf+"c.pdf"))
}

func TestEachDocumentHasAnHonestResult(t *testing.T) {
	d := newDisk(t)
	args := fmt.Sprintf(`{"chat":"$alice","files":%s,"idempotency_key":"k"}`, d.writeAll("a.pdf", "b.pdf", "c.pdf"))
	const want = `{"files":[{"name":"a.pdf"}],"note":"~Only some files",
		"errors":{"send:files[1]":"~uncertain: ","send:files[2]":"~It was not sent"}}`
	d.SucceedNext("send")
	d.FailNext("send", signalcli.CodeIO, "cannot read b.pdf")
	d.call("file_send", "%s", args).has(want)
	if repeat := d.call("file_send", "%s", args).has(want).has(`{"repeated":true}`); strings.Contains(repeat.json, "b.pdf") {
		t.Errorf("the journal kept a file's name: %s", repeat.json)
	}
	d.wantWrites(2)
	d.wantEntries(d.label.AttachmentsDir(), 1)
	d.wantEntries(d.label.OutboxDir(), 0)

	d.HangUpNext("send")
	d.call("file_send", `{"chat":"$alice","files":%s}`, d.writeAll("a.pdf", "b.pdf")).fails(fault.Uncertain, "a.pdf", "The other files were not sent")
	d.wantWrites(3)

	d.SetOutcome(fake.Bo, signalcli.IdentityFailure)
	d.call("file_send", `{"chat":"$crew","files":%s}`, d.writeAll("a.pdf", "b.pdf")).
		has(`{"reached":3,"not_reached":[{"id":"$bo","messages":["~:","~:"]}]}`)
}

func TestALongQuoteIsCut(t *testing.T) {
	f := newFixture(t)
	text := "\ufffc " + strings.Repeat("🥪", 1000) + " \ufffc"
	long := fake.From(fake.Alice).Text(text).Mentioning(fake.Bo, 0).Mentioning(fake.Chen, 2003)
	f.call("message_send", `{"chat":"$alice","text":"yes","reply_to":%q}`, f.receive(long)).has(`{}`)
	call := f.Calls("send")[0]
	quote := call.Text("quoteMessage")
	if len(quote) != 2000 || !utf8.ValidString(quote) || !strings.HasPrefix(text, quote) {
		t.Errorf("the quote has %d bytes", len(quote))
	}
	f.wrote("send", `{"quoteMention":["0:1:$bo"]}`)
}

func TestNothingIsWrittenToSomebodyBlocked(t *testing.T) {
	d := newDisk(t)
	id := d.receive(fake.From(fake.Alice).Text("hi"))
	alice := contactOf(fake.Alice)
	alice.Blocked = true
	d.ok(d.mirror.Refresh(t.Context(), []mirror.Contact{alice}, nil))

	d.call("message_send", keyedSend).fails(fault.Forbidden, "blocked")
	d.call("message_react", `{"chat":"$alice","id":%q,"emoji":"👍"}`, id).fails(fault.Forbidden, "blocked")
	d.call("file_send", `{"chat":"$alice","files":%s}`, d.writeAll("a.pdf")).fails(fault.Forbidden, "blocked")
	d.call("send_message", `{"text":"hi","recipient":%q}`, fake.Alice.Number).fails(fault.Forbidden, "blocked")
	d.call("send_question", `{"question":"Well?","recipient":"$alice"}`).fails(fault.Forbidden, "blocked")
	d.wantWrites(0)

	d.ok(d.mirror.Refresh(t.Context(), []mirror.Contact{contactOf(fake.Alice)}, nil))
	d.call("message_send", keyedSend).has(`{"chat":"$alice"}`)
}

func TestAnAgentSeesThatItsRequestIsNotConfirmed(t *testing.T) {
	f := newFixture(t)
	f.SetOffline(true)
	failure := f.call("send_permission_request", `{"action":"Deploy","context":"It is green"}`).fails(fault.Uncertain, "wigwag does that by itself").failure
	f.call("request_read", `{"request_id":%q}`, failure.Details["request_id"]).
		has(`{"status":"pending","code":%q,"unconfirmed":true,"next_step":"~may not be on the phone"}`, failure.Details["code"])
}
