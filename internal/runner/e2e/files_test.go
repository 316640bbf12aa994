//go:build unix

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/client"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/runner/acptest"
	"github.com/wigwag-mcp/wigwag/internal/runner/received"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

type file struct {
	name    string
	content []byte
}

var (
	screenshot = file{"bug.png", testenv.PNG(40, 30)}
	table      = file{"sales.csv", []byte("month,sales\nMay,3\n")}
)

// send posts the owner's words with files, and returns the files' ids.
func (c *chat) send(text string, files ...file) (ids []string) {
	c.t.Helper()
	for _, sent := range files {
		ids = append(ids, acptest.Upload(c.t, c.url, c.token, sent.name, sent.content))
	}
	api[hub.Posted](c.desk, "POST", "/chats/"+c.id+"/messages", object{"text": text, "files": ids})
	return ids
}

// put writes files in the agent's folder.
func (c *chat) put(files ...file) {
	for _, written := range files {
		check(c.t, os.WriteFile(filepath.Join(c.project, written.name), written.content, 0o600))
	}
}

// expectFiles wants a message to carry exactly these files.
func (c *chat) expectFiles(message hub.ChatMessage, wanted ...file) {
	c.t.Helper()
	var got []file
	for _, carried := range message.Files {
		got = append(got, file{carried.Name, acptest.Download(c.t, c.url, c.token, carried.ID)})
	}
	equal(c.t, got, wanted)
}

// expectCopies wants a text to name a copy of each file, in the copies' folder of project. It returns their names.
func expectCopies(t *testing.T, text, project string, wanted ...file) (names []string) {
	t.Helper()
	for line := range strings.Lines(text) {
		var named received.Copy
		if err := json.Unmarshal([]byte(line), &named); err != nil {
			continue
		}
		equal(t, filepath.Dir(named.Path), filepath.Join(project, received.FolderName))
		equal(t, testenv.Must(os.ReadFile(named.Path)), wanted[len(names)].content)
		names = append(names, filepath.Base(named.Path))
	}
	equal(t, len(names), len(wanted))
	return names
}

func (c *chat) lastPrompt() acptest.Event {
	prompts := c.events("prompt")
	return prompts[len(prompts)-1]
}

func TestFilesGoToTheAgentAndComeBack(t *testing.T) {
	for name, hasServe := range map[string]bool{"in process": false, "beside serve": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			hubtest.EachLocation(t, func(t *testing.T, location string) {
				d := newDesk(t, location)
				if hasServe {
					d.serve()
				}
				_, c := d.start()

				photo := file{"photo.jpg", testenv.Photo(60, 20, 6)}
				c.send("What is wrong here?", screenshot, table, photo)
				c.next("You said: What is wrong here?")
				prompt := c.lastPrompt()
				equal(t, prompt.Last(), "What is wrong here?")
				expectCopies(t, prompt.Texts[0], c.project, screenshot, table, photo)
				equal(t, len(prompt.Pictures), 2)
				equal(t, prompt.Pictures[0], acptest.Picture{MIMEType: "image/png", Data: screenshot.content})
				upright, _, err := image.DecodeConfig(bytes.NewReader(prompt.Pictures[1].Data))
				check(t, err)
				equal(t, []int{upright.Width, upright.Height}, []int{20, 60})

				chart, log := file{"chart.png", testenv.PNG(50, 50)}, file{"build.log", bytes.Repeat([]byte("ok\n"), 100_000)}
				c.put(chart, log)
				c.expectFiles(c.ask(`TOOL send_file {"paths": ["chart.png", "build.log"], "text": "For May."}`, "For May."), chart, log)
				c.next(`"posted":true`)
			})
		})
	}
}

func TestANameIsOnlyEverDataAndNoCopyIsInGit(t *testing.T) {
	git := testenv.Program(t, "git")
	_, c := parallelDesk(t).start("-blind")
	check(t, exec.Command(git, "init", "--quiet", c.project).Run())
	files := []file{screenshot}
	for _, name := range []string{"/compact", "../../AGENTS.md", ".gitignore", `a" @.env $(x).txt`, "bug.png", strings.Repeat("é", 200) + ".txt"} {
		files = append(files, file{name, []byte("content of " + name)})
	}
	c.send("", files...)
	c.next("wrote nothing beside the files")

	prompt := c.lastPrompt()
	equal(t, len(prompt.Pictures), 0)
	var plain []string
	for _, name := range expectCopies(t, prompt.Texts[0], c.project, files...) {
		_, rest, _ := strings.Cut(name, "-")
		plain = append(plain, rest)
	}
	equal(t, plain, []string{"bug.png", "compact", "AGENTS.md", ".gitignore", "a___.env___x_.txt", "bug.png", strings.Repeat("é", 121) + ".txt"})
	status := testenv.Must(exec.Command(git, "-C", c.project, "status", "--porcelain", "--untracked-files=all", received.FolderName).Output())
	equal(t, string(status), "")
}

func TestAFileThatCannotBeSavedIsToldAndStartsNoTurn(t *testing.T) {
	_, c := parallelDesk(t).start("-steer")
	elsewhere := t.TempDir()
	check(t, os.Symlink(elsewhere, filepath.Join(c.project, received.FolderName)))
	c.send("Look.", table)
	c.next("could not start", "sales.csv", "could not be saved")
	equal(t, len(c.events("prompt")), 0)

	c.hang()
	c.send("And now.", table)
	c.progress("it is queued", func(p hub.Progress) bool { return len(p.Queued) == 1 })
	c.openGate()
	equal(t, c.next().Text, "working")
	c.next("could not start", "sales.csv")
	equal(t, len(testenv.Must(os.ReadDir(elsewhere))), 0)
}

func TestFilesSteerATurn(t *testing.T) {
	_, c := parallelDesk(t).start("-steer")
	c.hang()
	c.send("Like this.", screenshot)
	testenv.Eventually(t, patience, "the turn is steered", func() bool { return len(c.events("steer")) == 1 })
	steered := c.events("steer")[0]
	expectCopies(t, steered.Texts[0], c.project, screenshot)
	equal(t, []any{len(steered.Pictures), steered.Last()}, []any{1, "Like this."})
}

func TestQueuedFilesWaitAndACommandTakesNone(t *testing.T) {
	_, c := parallelDesk(t).start()
	c.hang()
	c.send("", screenshot)
	c.send("/stop", table)
	c.next("A command takes no files", "sales.csv")
	contains(t, c.next().Text+c.next().Text+c.next().Text, "Set aside", "File: bug.png", "Stopped.")

	c.send("/review it", table)
	c.next("A command takes no files", "sales.csv")
	c.next("You said: /review it")
	equal(t, c.lastPrompt().Texts, []string{"/review it"})

	c.hang()
	c.send("Then this.", table)
	c.openGate()
	c.next("working")
	c.next("You said: Then this.")
	expectCopies(t, c.lastPrompt().Texts[0], c.project, table)
}

func TestTheFilesOfOthersAreFetchedOnlyWhenWanted(t *testing.T) {
	d := parallelDesk(t)
	_, alone := d.start()
	var cloud hub.Setup
	check(t, json.Unmarshal([]byte(d.Run("agent", "add", "cloud", "--json")), &cloud))
	team := d.group("shop-agent", "cloud")
	team.project = alone.project
	getFile := func(id string) string { return fmt.Sprintf(`TOOL get_file {"file_id": %q}`, id) }

	// Overheard files are named, and a hand-off's wait for the owner.
	overheard := team.send("@cloud look", screenshot)[0]
	reply := object{"chat_id": team.id, "text": "SAY taken", "ask_agents": []string{"shop-agent"}, "inline_files": []object{{"name": table.name, "text": string(table.content)}}}
	check(t, testenv.Must(client.New(d.url, cloud.Key)).Call(t.Context(), "reply", reply, nil))
	team.next("SAY taken")
	contains(t, team.request().Action, "the file sales.csv")
	if _, err := os.Lstat(filepath.Join(team.project, received.FolderName)); err == nil {
		t.Fatal("a file was saved before the owner approved")
	}
	team.answer(approve)
	team.next("taken")
	prompt := team.lastPrompt()
	contains(t, prompt.Texts[0], overheard, "get_file")
	contains(t, prompt.Texts[1], "Another agent sent these files", "not your owner")
	expectCopies(t, prompt.Texts[1], team.project, table)
	expectCopies(t, team.ask("@shop-agent\n" + getFile(overheard)).Text[len("You said: @shop-agent"):], team.project, screenshot)

	// Another chat's file is out of reach, and an earlier one of this chat is found by read_chat.
	earlier := alone.send("SAY seen", table)[0]
	alone.next("seen")
	alone.ask("TOOL read_chat {}", earlier, "sales.csv")
	expectCopies(t, alone.ask(getFile(earlier)).Text, alone.project, table)
	alone.ask(getFile(overheard), "not_found")
}

func TestThePicturesOfAnAnswerArePostedAfterIt(t *testing.T) {
	_, c := parallelDesk(t).start()
	c.put(screenshot)
	c.ask("SAY Here:\nSHOW bug.png", "Here:[picture-1.png]")
	c.expectFiles(c.next(), file{"picture-1.png", screenshot.content})

	c.ask(strings.Repeat("SHOW bug.png\n", attachment.MaxPerMessage+1), "[picture-10.png][image, not shown]")
	equal(t, len(c.next().Files), attachment.MaxPerMessage)

	// What only claims to be a picture would get round the checks of send_file.
	c.put(file{".env", []byte("A=1\n")})
	equal(t, c.ask("SHOW .env").Text, "[image, not shown]")
	c.ask("SAY No file came between.", "No file came between.")
}

func TestFilesThatAKillLeftUnsentAreNamed(t *testing.T) {
	for name, script := range map[string]string{"sales.csv": `TOOL send_file {"path": "sales.csv"}`, "picture-1.png": "SHOW bug.png"} {
		t.Run(name, func(t *testing.T) {
			d := parallelDesk(t)
			serving := d.serve()
			runner, c := d.start()
			c.put(table, screenshot)
			c.ask("TOOL read_chat {}") // The first call of a tool would wait a while for the hub.
			c.write("GATE gate\n" + script)
			testenv.Eventually(t, patience, "the turn has begun", func() bool { return len(c.events("prompt")) == 2 })
			serving.Kill()
			c.openGate()
			d.crashAwaitAnswerKept("could not send")
			runner.kill()

			d.serve()
			d.up("shop")
			c.next() // It is the answer, or says that the turn was interrupted.
			c.next("could not send", name, "wigwag up ended")
			c.ask("SAY Nothing came twice.", "Nothing came twice.")
		})
	}
}

func TestTheAgentSendsOnlyHarmlessFilesFromItsFolder(t *testing.T) {
	_, c := parallelDesk(t).start()
	c.put(table, file{".env", []byte("A=1\n")}, file{"../../outside.txt", []byte("private")}, file{"empty.txt", nil}, file{"big.txt", nil},
		file{"log.txt", []byte("token ghp_" + strings.Repeat("a1B2", 9) + "\n")})
	check(t, os.Truncate(filepath.Join(c.project, "big.txt"), attachment.MaxBytes+1))
	check(t, os.Symlink("../../outside.txt", filepath.Join(c.project, "link.txt")))
	check(t, os.Link(filepath.Join(c.project, "../../outside.txt"), filepath.Join(c.project, "hard.txt")))

	for path, reason := range map[string]string{
		".env": "file of secrets", "../../outside.txt": "outside", "link.txt": "outside", "hard.txt": "hard-linked", "big.txt": "over 100 MiB",
		"log.txt": "holds what looks like", "empty.txt": "empty", ".": "not a regular file", "missing": "no file", "sales.csv": "twice",
	} {
		// One refusal keeps the other file back too.
		c.ask(fmt.Sprintf(`TOOL send_file {"paths": ["sales.csv", %q]}`, path), `{"error":`, reason)
	}
	c.ask(`TOOL send_file {"text": "Nothing."}`, "Name 1 to 10 files")
	c.expectFiles(c.ask(`TOOL send_file {"path": "sales.csv"}`), table)
}

func TestTheHubsDatabaseIsNotSentFromAProject(t *testing.T) {
	t.Parallel()
	project := t.TempDir()
	d := newDesk(t, filepath.Join(project, "chat.db"))
	check(t, os.MkdirAll(filepath.Join(d.Home, "code"), 0o700))
	check(t, os.Symlink(project, filepath.Join(d.Home, "code", "shop")))
	d.up("shop", append([]string{"--name", "shop-agent"}, d.scripted()...)...)
	d.open("shop-agent").ask(`TOOL send_file {"path": "chat.db"}`, "wigwag's own")
}

func TestFilesReachADeskSessionOfClaudeCode(t *testing.T) {
	hubtest.EachLocation(t, func(t *testing.T, location string) {
		c, _ := newDesk(t, location).startAtDesk("claude-code")
		c.up("elsewhere")
		c.put(screenshot)
		c.send("SHOW bug.png", screenshot, table)
		c.next("[picture-1.png]")
		c.next("could not send", "picture-1.png")
		expectCopies(t, c.lastPrompt().Texts[0], c.project, screenshot, table)
		equal(t, len(c.lastPrompt().Pictures), 1)
	})
}

func TestFilesReachADeskSessionOfCodex(t *testing.T) {
	c, _ := parallelDesk(t).startAtDesk("codex")
	c.up("elsewhere")
	c.put(file{received.FolderName, nil})
	c.send("", table)
	c.next("Not delivered", "could not be saved", "File: sales.csv")

	check(t, os.Remove(filepath.Join(c.project, received.FolderName)))
	c.send("Look.", screenshot)
	var queued []byte
	testenv.Eventually(t, patience, "Codex to have it", func() bool {
		queued, _ = os.ReadFile(filepath.Join(c.project, acptest.QueueLogName))
		return bytes.HasSuffix(queued, []byte("|--resume|\n"))
	})
	contains(t, string(queued), "--message=Look.\n\n[wigwag] Your owner sent")
	expectCopies(t, strings.TrimSuffix(string(queued), "|--resume|\n"), c.project, screenshot)
}

func TestAFileThatNeverReachesCodexDoesNotHoldUpItsSession(t *testing.T) {
	c, _ := parallelDesk(t).startAtDesk("codex")
	damaged := c.send("", screenshot, table)[1]
	testenv.Must(hubtest.RawDB(t, c.crashStateFile("hub.db")).Exec(`DELETE FROM file_chunks WHERE file_id = $1`, damaged))
	c.up("elsewhere")
	c.next("Not delivered", "sales.csv")
	c.write("Go on.")
	testenv.Eventually(t, patience, "Codex to have the next reply", func() bool {
		queued, _ := os.ReadFile(filepath.Join(c.project, acptest.QueueLogName))
		return bytes.HasSuffix(queued, []byte("|--resume|\n"))
	})
}
