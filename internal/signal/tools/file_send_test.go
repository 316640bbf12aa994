package tools_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/files"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
	"github.com/wigwag-mcp/wigwag/internal/signal/tools"
)

func TestASentFileIsKeptAsLongAsItsMessage(t *testing.T) {
	d := newDisk(t)
	notes, plan := d.write("work/docs/notes.png", png), d.write("shared/plan.png", png+"plan")
	d.ok(os.Symlink(plan, d.at("work/link")))
	id := d.call("file_send", `{"chat":"$alice","files":[{"path":"docs/../docs/notes.png","sha256":%q},{"path":"link"}]}`, strings.ToUpper(hashOf(png))).
		has(`{"files":[{"path":%q,"name":"notes.png","size":16,"sha256":%q},{"path":%q,"name":"plan.png"}]}`, notes, hashOf(png), plan).text("id")
	sent := d.Calls("send")[0].List("attachment")
	if !regexp.MustCompile(`^` + regexp.QuoteMeta(d.label.OutboxDir()) + `/[0-9a-f]{32}/1/plan\.png$`).MatchString(sent[1]) {
		t.Errorf("signal-cli was given %q, not the copies", sent)
	}
	d.wantEntries(d.label.OutboxDir(), 0)
	d.call("chat_read", `{"method":"view","chat":"$alice"}`).has(`{"messages":[{"files":[{"name":"notes.png","type":"image/png","size":16},{}]}]}`)

	d.ok(os.Remove(notes))
	d.call("file_save", `{"chat":"$alice","id":%q}`, id).has(`{"files":[{"name":"notes.png"},{"name":"plan.png"}]}`)
	d.wantPrivate(filepath.Join(d.folderOf(id), "notes.png"), png)

	d.wantEntries(d.label.AttachmentsDir(), 2)
	d.call("message_delete", `{"chat":"$alice","id":%q}`, id).has(`{"deleted":true}`)
	d.call("file_save", `{"chat":"$alice","id":%q}`, id).fails(fault.NotFound)
	receiver, err := mirror.Open(t.Context(), d.label.MirrorPath(), mirror.Options{AttachmentsDir: d.label.AttachmentsDir()})
	d.ok(err)
	defer receiver.Close()
	_, err = receiver.Scrub(t.Context())
	d.ok(err)
	d.wantEntries(d.label.AttachmentsDir(), 0)
}

func TestARefusedSendLeavesNothing(t *testing.T) {
	d := newDisk(t)
	d.write("work/fine.txt", "fine")
	outside := d.write("diary.txt", "dear diary")
	d.write("workshop/near.txt", "near")
	for name, content := range map[string]string{
		"state/db.txt": "x", ".ssh/config": "x", ".env": "A=1", "empty.txt": "", "notes.txt": privateKey, "cat.png": program, "big.txt": "",
		"keys.zip": zipOf("a/notes.txt", privateKey),
	} {
		d.write("work/"+name, content)
	}
	d.ok(os.Truncate(d.at("work/big.txt"), 100<<20))
	d.ok(os.Symlink(outside, d.at("work/out.txt")))
	d.ok(os.Symlink(d.at("workshop"), d.at("work/link-out")))
	d.ok(os.Symlink(".env", d.at("work/plain.txt")))
	d.ok(os.Link(d.write("other.txt", "other"), d.at("work/hard.txt")))

	for _, c := range []struct {
		path   string
		code   fault.Code
		saying string
	}{
		{"../diary.txt", fault.Forbidden, "outside"}, {outside, fault.Forbidden, "outside"}, {"../workshop/near.txt", fault.Forbidden, "outside"},
		{"out.txt", fault.Forbidden, "outside"}, {"link-out/near.txt", fault.Forbidden, "outside"}, {"link-out/../diary.txt", fault.Forbidden, "outside"},
		{"hard.txt", fault.Forbidden, "hard-linked"}, {"state/db.txt", fault.Forbidden, "wigwag's own"},
		{d.label.MirrorPath(), fault.Forbidden, "wigwag's own"}, {".ssh/config", fault.Forbidden, ".ssh"}, {"plain.txt", fault.Forbidden, ".env"},
		{"empty.txt", fault.Forbidden, "empty"}, {"notes.txt", fault.Forbidden, "notes.txt"}, {"keys.zip", fault.Forbidden, "notes.txt"},
		{"cat.png", fault.Forbidden, "cat.png"}, {"~/diary.txt", fault.NotFound, "~"}, {"fine.txt/x", fault.NotFound, "no file"},
		{".", fault.InvalidArgument, "regular"}, {"./fine.txt", fault.InvalidArgument, "twice"}, {"big.txt", fault.InvalidArgument, "100 MiB"},
		{" ", fault.InvalidArgument, "files[1].path"},
	} {
		a := d.call("file_send", `{"chat":"$alice","files":[{"path":"fine.txt"},{"path":%q}]}`, c.path).fails(c.code, c.saying)
		if strings.Contains(a.json, "notreallyakey") {
			t.Errorf("the refusal has the secret: %s", a.json)
		}
	}
	d.call("file_send", `{"chat":"$alice","files":[{"path":"fine.txt","sha256":%q}]}`, hashOf("other")).fails(fault.Stale)
	d.call("file_send", `{"chat":"$alice","files":[{"path":"fine.txt","sha256":"abc"}]}`).fails(fault.InvalidArgument, "64 hex")
	d.call("file_send", `{"chat":"$alice","files":[],"text":"x"}`).fails(fault.InvalidArgument, "1 to 10")
	d.call("file_send", `{"chat":"$alice","files":[%s{"path":"a"}]}`, strings.Repeat(`{"path":"a"},`, 10)).fails(fault.InvalidArgument, "1 to 10")
	d.call("file_send", `{"chat":"$unknown","files":[{"path":"fine.txt"}]}`).fails(fault.NotFound)
	for _, d.provider.Dir = range []string{d.home, filepath.Dir(d.home), "/"} {
		d.call("file_send", `{"chat":"$alice","files":[{"path":%q}]}`, outside).fails(fault.Forbidden, "outside")
	}
	d.wantWrites(0)

	d.FailNext("send", signalcli.CodeUser, "no")
	d.call("file_send", `{"chat":"$alice","files":[{"path":%q}]}`, d.write("shared/a.txt", "a")).fails(fault.InvalidArgument, "refused")
	d.wantEntries(d.label.OutboxDir(), 0)
	d.wantEntries(d.label.AttachmentsDir(), 0)
}

func TestARepeatedFileSendSendsNothing(t *testing.T) {
	d := newDisk(t)
	path := d.write("work/a.txt", "one")
	const args = `{"chat":"$alice","files":[{"path":"a.txt"}],"idempotency_key":"k"}`
	id := d.call("file_send", args).has(`{"repeated":"-"}`).text("id")
	first := `{"id":%q,"repeated":true,"files":[{"path":%q,"name":"a.txt","size":3,"sha256":%q}]}`
	d.call("file_send", args).has(first, id, path, hashOf("one"))
	d.write("work/a.txt", "two")
	d.call("file_send", args).fails(fault.InvalidArgument, "idempotency_key")
	d.ok(os.Remove(path))
	d.call("file_send", args).has(first, id, path, hashOf("one"))
	d.call("file_send", strings.Replace(args, "a.txt", "b.txt", 1)).fails(fault.InvalidArgument, "idempotency_key")
	d.wantWrites(1)
	d.wantEntries(d.label.OutboxDir(), 0)
}

func (d disk) target(name, args string) (*tools.Tool, json.RawMessage, tools.Target) {
	d.t.Helper()
	tool, err := tools.Find(d.provider.All(), name)
	d.ok(err)
	raw := json.RawMessage(names.Replace(args))
	target, err := d.provider.Target(d.t.Context(), tool, raw, tools.English)
	d.ok(err)
	return tool, raw, target
}

func TestAPinHoldsTheFilesHashes(t *testing.T) {
	d := newDisk(t)
	path := d.write("work/a.txt", "one")
	tool, args, target := d.target("signal_file_send", `{"chat":"$alice","files":[{"path":"a.txt"}]}`)
	if !slices.Equal(target.Resources, []string{path, "default/" + fake.Alice.UUID}) || !strings.Contains(target.Description.String(), "a.txt, 3 bytes") {
		t.Errorf("the target is %s", jsonOf(target))
	}
	d.wantEntries(d.label.OutboxDir(), 0)
	d.write("work/a.txt", "two")
	if _, failure := d.provider.CallPinned(t.Context(), d.log(), tool, args, target.Pin); failure == nil || failure.Code != fault.Stale {
		t.Errorf("a changed file gave %v", failure)
	}
	d.wantWrites(0)
	d.write("work/a.txt", "one")
	if _, failure := d.provider.CallPinned(t.Context(), d.log(), tool, args, target.Pin); failure != nil {
		t.Error(failure)
	}
	d.wantWrites(1)
}

type approverFunc func(*account.Plan)

func (f approverFunc) Approve(_ context.Context, p *account.Plan) (account.Spend, error) {
	f(p)
	return nil, nil
}

func TestWhatWasApprovedIsWhatLeaves(t *testing.T) {
	d := newDisk(t)
	d.useExistingDaemon()
	a, err := account.Open(t.Context(), d.label, d.provider.Account)
	d.ok(err)
	defer a.Close()
	request := files.Request{Files: []files.Named{{Path: d.write("shared/a.txt", "fine")}}}
	_, err = a.Write(t.Context(), account.Write{Action: account.Send, Chat: fake.Alice.UUID, Attach: &request}, approverFunc(func(p *account.Plan) {
		d.write("shared/a.txt", privateKey)
		if p.Files[0].SHA256 != hashOf("fine") {
			t.Errorf("the plan has %v", p.Files)
		}
	}))
	d.ok(err)
	d.wrote("send", `{"attachment":["data:text/plain;filename=a.txt;base64,ZmluZQ=="]}`)
}

func TestFilesOnADaemonThatSharesNoDisk(t *testing.T) {
	d := newDisk(t)
	d.useExistingDaemon()
	long := strings.Repeat("a line of text?\n", 50_001)
	d.write("work/a+b; é,=.png", png+long)
	d.write("work/b.png", png)
	id := d.call("file_send", `{"chat":"$alice","text":"\"attachment\":[","files":[{"path":"a+b; é,=.png"},{"path":"b.png"}]}`).has(`{}`).text("id")
	d.wrote("send", `{"message":"\"attachment\":[","attachment":[%q,"data:image/png;filename=b.png;base64,iVBORw0KGgoAAAANSUhEUg=="]}`,
		"data:image/png;filename=a%2Bb%3B+%C3%A9%2C%3D.png;base64,"+base64.StdEncoding.EncodeToString([]byte(png+long)))
	d.call("file_save", `{"chat":"$alice","id":%q}`, id).has(`{"files":[{"sha256":%q},{}]}`, hashOf(png+long))

	m := fake.From(fake.Alice).Attaching("log.txt", "text/plain", []byte(long)).
		AttachingAs(signalcli.Attachment{ID: "failed.txt", Filename: "failed.txt", Size: 9}, nil)
	d.Deliver(m)
	d.AwaitReceived()
	id = d.receive(m.AttachingAs(signalcli.Attachment{ID: "unknown.txt", Filename: "unknown.txt", Size: 9}, nil))
	d.call("file_save", `{"chat":"$alice","id":%q}`, id).has(`{"files":[{"name":"log.txt"}],"missing":[{"name":"failed.txt"},{"name":"unknown.txt"}]}`)
	d.wantPrivate(filepath.Join(d.folderOf(id), "log.txt"), long)

	d.FailNext("getAttachment", signalcli.CodeIO, "disk")
	d.call("file_save", `{"chat":"$alice","id":%q}`, id).has(`{"files":[],"errors":{"save:log.txt":"~upstream_error: "}}`)
	d.wantEntries(d.label.OutboxDir(), 0)
}

func TestFilesAreSentFromTheClientsRoot(t *testing.T) {
	d := newDisk(t)
	path := d.write("project/a.txt", "a")
	for _, protocol := range []string{oldProtocol, newestProtocol} {
		client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
		client.AddRoots(&mcp.Root{URI: "file://" + d.at("project")}) //nolint:staticcheck // hosts still use roots
		d.serve(d.provider.Server("test", d.log()), client, protocol)
		d.call("file_send", `{"chat":"$alice","files":[{"path":"a.txt"}]}`).has(`{"files":[{"path":%q}]}`, path)
	}
	d.wantWrites(2)
}
