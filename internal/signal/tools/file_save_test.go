package tools_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
	"github.com/wigwag-mcp/wigwag/internal/signal/tools"
)

const saveArgs = `{"chat":"$alice","id":%q,"unpack":true}`

func TestSavingOverwritesNothing(t *testing.T) {
	d := newDisk(t)
	id := d.receiveFiles(fake.From(fake.Alice).Expiring(time.Hour), "a.txt", "one", "a.txt", "two", "../../up.txt", "up", "cat.png", program)
	folder := d.folderOf(id)
	d.call("file_save", saveArgs, id).has(`{"folder":%q,"private_note":"~disappear","errors":"-","refused":[{"name":"cat.png"}],"files":[
		{"name":"a.txt","path":%q,"size":3,"sha256":%q,"already_saved":"-","unpacked":"-"},{"name":"a (2).txt"},{"name":"_.._.._up.txt"}]}`,
		folder, filepath.Join(folder, "a.txt"), hashOf("one"))
	d.wantPrivate(filepath.Join(folder, "a (2).txt"), "two")
	d.wantEntries(folder, 3)

	d.ok(os.Remove(filepath.Join(folder, "a.txt")))
	d.ok(os.Symlink(d.write("mine.txt", "one"), filepath.Join(folder, "a.txt")))
	d.call("file_save", saveArgs, id).has(`{"files":[{"name":"a (3).txt","already_saved":"-"},{"name":"a (2).txt","already_saved":true},{"already_saved":true}]}`)
	d.wantEntries(folder, 4)
	d.wantEntries(d.label.OutboxDir(), 0)
}

func TestUnpacking(t *testing.T) {
	d := newDisk(t)
	id := d.receiveFiles(fake.From(fake.Alice), "a.zip", zipOf("docs/a.txt", "one"), "slip.zip", zipOf("a.txt", "a", "../b.txt", "b"))
	unpacked := filepath.Join(d.folderOf(id), "a.zip.unpacked")
	d.call("file_save", `{"chat":"$alice","id":%q}`, id).has(`{"refused":[{"name":"slip.zip"}],
		"files":[{"unpacked":"-","archive":{"format":"zip","files":1,"total_size":3,"entries":[{"name":"docs/a.txt","size":3}],"entries_cut":"-"}}]}`)

	d.ok(os.Symlink(d.at("work"), unpacked))
	d.call("file_save", saveArgs, id).has(`{"files":[{"unpacked":"-"}],"errors":{"unpack:a.zip":"~in the way"}}`)
	d.wantEntries(d.at("work"), 0)
	d.ok(os.Remove(unpacked))

	d.call("file_save", saveArgs, id).has(`{"files":[{"unpacked":%q,"already_unpacked":"-"}]}`, unpacked)
	d.call("file_save", saveArgs, id).has(`{"files":[{"unpacked":%q,"already_unpacked":true}]}`, unpacked)
	d.wantPrivate(filepath.Join(unpacked, "docs/a.txt"), "one")
	d.wantEntries(d.folderOf(id), 2)

	var entries []string
	for i := range 400 {
		entries = append(entries, fmt.Sprint(i, strings.Repeat("n", 200)), "x")
	}
	id = d.receiveFiles(fake.From(fake.Alice), "many.zip", zipOf(entries...))
	d.call("file_save", `{"chat":"$alice","id":%q}`, id).has(`{"files":[{"archive":{"files":400,"entries_cut":true}}]}`)
}

func TestWhatCannotBeSavedLeavesNothing(t *testing.T) {
	d := newDisk(t)
	alice := func() fake.Message { return fake.From(fake.Alice) }
	once := d.receiveFiles(alice().With(func(m *signalcli.DataMessage) { m.ViewOnce = true }), "a.txt", "a")
	d.call("file_save", saveArgs, once).fails(fault.Forbidden, "once")
	d.call("file_save", saveArgs, d.receive(alice().Text("hi"))).fails(fault.NotFound, "no files")
	d.call("file_save", saveArgs, d.receiveFiles(alice(), "setup.exe", "x")).has(`{"files":[],"refused":[{"name":"setup.exe"}]}`)

	failed := alice()
	for id, content := range map[string]string{"empty": "", "short": "abc"} {
		d.ok(os.WriteFile(filepath.Join(d.label.AttachmentsDir(), id), []byte(content), 0o600))
	}
	for _, id := range []string{"empty", "short", "absent", "../data/accounts.json"} {
		failed = failed.AttachingAs(signalcli.Attachment{ID: id, Filename: "a.txt", Size: 4}, nil)
	}
	d.call("file_save", saveArgs, d.receive(failed)).has(`{"files":[],"missing":[{},{},{},{}]}`)

	own := d.receiveFiles(fake.SentTo(fake.Alice).Expiring(time.Hour), "a.txt", "a")
	d.ahead.Store(int64(2 * time.Hour))
	d.call("file_save", saveArgs, own).fails(fault.NotFound, "expired")
	d.wantEntries(d.at("Downloads"), 0)
	d.wantEntries(d.label.OutboxDir(), 0)
}

func TestTheDownloadFolderIsGuarded(t *testing.T) {
	d := newDisk(t)
	id := d.receiveFiles(fake.From(fake.Alice), "a.txt", "a")
	d.write("Downloads/wigwag/other/x", "")
	d.ok(os.Symlink("other", d.at("Downloads/wigwag/default")))
	d.call("file_save", saveArgs, id).fails(fault.InvalidArgument, "link")
	d.wantEntries(d.at("Downloads/wigwag/other"), 1)

	d.ok(os.Symlink(d.StateDir, d.at("to-state")))
	d.provider.Account.Places.DownloadDir = d.at("to-state/new")
	d.call("file_save", saveArgs, id).fails(fault.InvalidArgument, "download_dir")

	d.ok(os.Symlink(d.at("work"), d.at("to-work")))
	d.provider.Account.Places.DownloadDir = d.at("to-work")
	d.call("file_save", saveArgs, id).has(`{"files":[{"name":"a.txt"}]}`)
}

func TestTheTargetAndFiltersOfASave(t *testing.T) {
	d := newDisk(t, func(p *tools.Provider) { p.Account.Filters.Send = []string{fake.Bo.UUID} })
	id := d.receiveFiles(fake.From(fake.Alice), "a.txt", "a")
	tool, args, target := d.target("signal_file_save", fmt.Sprintf(saveArgs, id))
	if !slices.Equal(target.Resources, []string{d.folderOf(id)}) || !strings.Contains(target.Description.String(), "a.txt") {
		t.Errorf("the target is %s", jsonOf(target))
	}
	d.wantEntries(d.at("Downloads"), 0)
	if _, failure := d.provider.CallPinned(t.Context(), d.log(), tool, args, target.Pin); failure != nil {
		t.Error(failure)
	}
	d.call("file_send", `{"chat":"$alice","files":[{"path":%q}]}`, d.write("work/a.txt", "a")).fails(fault.Forbidden, "send_chats")

	d.provider.Account.Filters.Exclude = []string{fake.Alice.UUID}
	d.call("file_save", saveArgs, id).fails(fault.NotFound, "no such chat")
	if _, err := d.provider.Target(t.Context(), tool, args, tools.English); !fault.Is(err, fault.NotFound) {
		t.Errorf("the target in a hidden chat gave %v", err)
	}
}
