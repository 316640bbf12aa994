package livetest

import (
	"context"
	"encoding/base64"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
	"github.com/wigwag-mcp/wigwag/internal/hosts/livetest/model"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/runner/acptest"
	"github.com/wigwag-mcp/wigwag/internal/runner/received"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

const salesTable = "month,sales\nMay,31415\n"

func (o *owner) upload(name string, content []byte) string {
	o.t.Helper()
	return acptest.Upload(o.t, o.url, o.token, name, content)
}

// promptWith is [owner.prompt] with files.
func (o *owner) promptWith(fileIDs []string, text string, steps ...model.Step) {
	o.t.Helper()
	o.model.On(text, steps...)
	o.call(http.MethodPost, "/chats/"+o.chatID+"/messages", object{"text": text, "files": fileIDs}, nil)
}

// readCopy has the host read the copy of a file, if the model was told its path.
func (o *owner) readCopy(name string) model.Step {
	return func(ctx context.Context, request model.Request) model.Reply {
		copies, _ := filepath.Glob(filepath.Join(o.shop, received.FolderName, "*-"+name))
		if len(copies) != 1 || !request.Has(model.Heard, copies[0]) {
			return model.Reply{Text: "I was told of no " + name}
		}
		return model.Read(copies[0])(ctx, request)
	}
}

// lastRequest is the latest that the model got for a cue.
func (o *owner) lastRequest(cue string) model.Request {
	requests := o.model.Requests(cue)
	return requests[len(requests)-1]
}

// showsPicture wants the bytes in a part that the vendor's API takes for a picture, and not in a text.
func showsPicture(request model.Request, png []byte) bool {
	return slices.ContainsFunc(request.Entries, func(entry model.Entry) bool {
		isPicture := slices.ContainsFunc([]string{`"type":"image"`, `"type":"input_image"`, `"type":"image_url"`, `"inlineData":`},
			func(mark string) bool { return strings.Contains(entry.Text, mark) })
		return isPicture && strings.Contains(entry.Text, base64.StdEncoding.EncodeToString(png))
	})
}

func (o *owner) expectPicture(cue string, png []byte) {
	o.t.Helper()
	if got := o.lastRequest(cue); !showsPicture(got, png) {
		o.fatalf("the model did not see the picture with %q: %.400q", cue, got.Entries)
	}
}

func TestFilesGoBothWays(t *testing.T) {
	eachHost(t, func(_ *testing.T, d *desk, host hosts.Host) {
		o := d.up(host)
		aScreenshotAndATable(o)
		aChartAndATableInReturn(o)
		aPictureInMidTurn(o, host)
	})
}

// The hosts never meet the database, so one of them is enough here.
func TestFilesGoBothWaysOnPostgres(t *testing.T) {
	d := newDesk(t)
	location := hubtest.StartPostgres(t, "").URL
	d.env = append(d.env, "WIGWAG_DB="+location)
	o := d.up(hosts.WithACP()[0])
	aScreenshotAndATable(o)
	aChartAndATableInReturn(o)
	if files := hubtest.Dump(t, location)["files"]; len(files) != 4 {
		t.Errorf("PostgreSQL holds %d files, want 4", len(files))
	}
}

func aScreenshotAndATable(o *owner) {
	const prompt = "Why is this total wrong?"
	screenshot := testenv.PNG(64, 48)
	files := []string{o.upload("bug.png", screenshot), o.upload("sales.csv", []byte(salesTable))}
	o.promptWith(files, prompt, o.readCopy("sales.csv"), model.Say("May is counted twice."))
	o.awaitAnswer("May is counted twice.")
	o.expectPicture(prompt, screenshot)
	if got := o.lastRequest(prompt); !got.Has(model.Heard, "May,31415") {
		o.fatalf("the host did not read the table: %.400q", got.Entries)
	}
	if status := o.run(o.shop, "git", "status", "--porcelain"); len(status) > 0 {
		o.fatalf("Git sees %s", status)
	}
}

func aChartAndATableInReturn(o *owner) {
	chart := string(testenv.PNG(80, 40))
	o.write("shop/chart.png", chart)
	o.write("shop/fixed.csv", salesTable)
	o.prompt("Draw it.", model.Call("send_file", object{"paths": []string{"chart.png", "fixed.csv"}, "text": "The right figures."}), model.Say("Both are sent."))
	o.approveUntil("the files", func() bool { return len(o.postsWith("Both are sent.")) > 0 })
	var got, ids []string
	for _, message := range o.postsWith("The right figures.") {
		for _, file := range message.Files {
			got = append(got, file.Name, string(acptest.Download(o.t, o.url, o.token, file.ID)))
			ids = append(ids, file.ID)
		}
	}
	if !slices.Equal(got, []string{"chart.png", chart, "fixed.csv", salesTable}) {
		o.fatalf("the owner got %.100q", got)
	}

	const again = "Check the chart that you sent."
	// The result of read_chat holds the cue, so the script starts over after it.
	fetchChart := func(ctx context.Context, request model.Request) model.Reply {
		if !request.Has(model.Heard, ids[0]) {
			return model.Call("read_chat", object{})(ctx, request)
		}
		return model.Call("get_file", object{"file_id": ids[0]})(ctx, request)
	}
	o.prompt(again, fetchChart, model.Say("It looks right."))
	o.approveUntil("the check", func() bool { return len(o.postsWith("It looks right.")) > 0 })
	o.expectPicture(again, []byte(chart))
}

// Whether the host is steered or the message is queued, the model sees it.
func aPictureInMidTurn(o *owner, host hosts.Host) {
	const first, second = "Restyle the page.", "Make it look like this."
	sketch, gate := testenv.PNG(32, 72), make(chan struct{})
	o.prompt(first, model.After(gate, model.Say("It is restyled.")))
	o.awaitModel(first)
	o.promptWith([]string{o.upload("sketch.png", sketch)}, second, model.Say("It looks like the sketch."))
	steers := host.Name == hosts.ClaudeCode.Name || host.Name == hosts.Codex.Name
	o.await("the runner to take the sketch", func() bool {
		copies, _ := filepath.Glob(filepath.Join(o.shop, received.FolderName, "*-sketch.png"))
		return len(copies) > 0 || !steers
	})
	close(gate)
	o.awaitPost("It looks like the sketch.")
	o.expectPicture(second, sketch)
}

// readInHub calls the hub's read_file, and not the one that Gemini CLI has itself.
func readInHub(fileID string) model.Step {
	return func(ctx context.Context, request model.Request) model.Reply {
		request.Tools = slices.DeleteFunc(slices.Clone(request.Tools), func(name string) bool { return name == "read_file" })
		return model.Call("read_file", object{"file_id": fileID})(ctx, request)
	}
}

func TestAPictureFromReadFileReachesTheModel(t *testing.T) {
	eachHost(t, func(_ *testing.T, d *desk, host hosts.Host) {
		const cue = "Answer your new wigwag messages."
		o, agent := d.serve()
		o.installOnHub(host, agent)
		screenshot := testenv.PNG(64, 48)
		id := o.upload("bug.png", screenshot)
		o.model.On(cue, model.Call("get_new_messages", object{}), readInHub(id),
			model.Call("reply", object{"chat_id": o.chatID, "text": "I see it."}), model.Say("Answered."))
		o.startInBackground(o.command(d.shop, "sh", "-c", "exec "+o.watchExample(host)))
		o.call(http.MethodPost, "/chats/"+o.chatID+"/messages", object{"files": []string{id}}, nil)
		o.awaitPost("I see it.")
		o.expectPicture(cue, screenshot)
	})
}
