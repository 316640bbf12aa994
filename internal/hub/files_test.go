package hub_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/page"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func streamed(name string, body io.Reader) attachment.Upload {
	return attachment.Upload{Name: name, Size: attachment.UnknownSize, Body: body}
}

func postFiles(t *testing.T, h *hubtest.Hub, chatID string, ids ...string) hub.Posted {
	return must(h.Owner.Post(t.Context(), chatID, hub.Post{Files: ids}))
}

// fileRows counts all that is stored of files.
func fileRows(t *testing.T, h *hubtest.Hub) (rows int) {
	const q = `SELECT (SELECT count(*) FROM files) + (SELECT count(*) FROM file_chunks) + (SELECT count(*) FROM thumbnails) + (SELECT count(*) FROM message_files)`
	hubtest.Check(t, hubtest.RawDB(t, h.Location).QueryRow(q).Scan(&rows))
	return rows
}

func TestAFileComesBackAsItWent(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		for _, size := range []int{1, store.ChunkBytes - 1, store.ChunkBytes, store.ChunkBytes + 1, 3 * store.ChunkBytes} {
			sent := noise(size)
			file := must(h.Owner.Upload(t.Context(), streamed("a.bin", iotest.HalfReader(bytes.NewReader(sent)))))
			equal(t, file.Size, int64(size))
			equal(t, bytes.Equal(h.Download(h.Owner, file.ID), sent), true)
			middle := io.NewSectionReader(must(h.Owner.OpenFile(t.Context(), file.ID)).Bytes, int64(size/2), store.ChunkBytes)
			equal(t, bytes.Equal(must(io.ReadAll(middle)), sent[size/2:min(size, size/2+store.ChunkBytes)]), true)
		}
	})
}

func TestAFilesNameAndType(t *testing.T) {
	h := hubtest.Start(t, hubtest.SQLite(t))
	for _, tt := range []struct{ given, content, name, mediaType string }{
		{`C:\Users\kim\report.CSV`, "one column", "report.CSV", "text/csv"},
		{"../../etc/passwd", "text", "passwd", "text/plain"},
		{" \u200eRe\u0301sume\u0301\r\n2.md ", "# Hi", "Résumé 2.md", "text/markdown"},
		{"fix.patch", "--- a\n+++ b\n", "fix.patch", "text/x-diff"},
		{`"><b>.png`, "<html><script>alert(1)</script>", `"><b>.png`, "text/html"},
		{"pip.log", "Installing -\b\\\b|\b done\a\n", "pip.log", "text/plain"},
		{"output", "\x1b[m\x0f" + strings.Repeat("日", 2000), "output", "text/plain"},
		{"countries.csv", "MZ,Mozambique\n", "countries.csv", "text/csv"},
		{"notes.md", "Notes\n%PDF-1.7 comes first.\n", "notes.md", "text/markdown"},
		{"dump.txt", "\x01\x00\x02", "dump.txt", "application/octet-stream"},
		{"file-1", testenv.ADTS, "file-1.aac", "audio/aac"},
		{"image", testenv.HEIC, "image.heic", "image/heic"},
		{"blob", string(testenv.PNG(4, 2)), "blob.png", "image/png"},
		{"9.41\u202fAM\u00a0\u200b2.txt", "text", "9.41 AM 2.txt", "text/plain"},
		{"photo.txt", string(testenv.PNG(4, 2)), "photo.txt", "image/png"},
	} {
		file := h.Upload(h.Owner, tt.given, []byte(tt.content))
		equal(t, []any{file.Name, file.Type, file.IsPicture()}, []any{tt.name, tt.mediaType, tt.mediaType == "image/png"})
		equal(t, must(h.Owner.OpenFile(t.Context(), file.ID)).Name, tt.name)
	}
	for name, why := range map[string]string{
		"": "no name", "logs/": "no name", "..": "no name", "a\x1b.txt": "control", "a\x00": "NUL", "\xff": "UTF-8", strings.Repeat("n", 256): "limit is 255",
	} {
		refused(t, errOf(h.Owner.Upload(t.Context(), streamed(name, strings.NewReader("x")))), fault.InvalidArgument, why)
	}
	turned := h.Upload(h.Owner, "photo.jpg", testenv.Photo(40, 30, 6))
	equal(t, []int{turned.Width, turned.Height}, []int{30, 40})
}

func TestAFailedUploadLeavesNothing(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ada := h.Connect("Ada")
		start := func() io.Reader { return bytes.NewReader(noise(2*store.ChunkBytes - 10)) }
		for why, upload := range map[string]attachment.Upload{
			"is empty":             streamed("a", strings.NewReader("")),
			"did not arrive whole": streamed("a", io.MultiReader(start(), iotest.ErrReader(io.ErrUnexpectedEOF))),
			"not arrive":           {Name: "a", Size: 2 * store.ChunkBytes, Body: start()},
			"arrive":               {Name: "a", Size: 5, Body: start()},
			"holds a wigwag key":   streamed("a", io.MultiReader(start(), strings.NewReader(ada.Key))),
			"over 100 MiB":         {Name: "a", Size: attachment.MaxBytes + 1, Body: iotest.ErrReader(io.ErrClosedPipe)},
			"--agent-storage":      streamed("a", rand.NewChaCha8([32]byte{})),
		} {
			refused(t, errOf(ada.Upload(t.Context(), upload)), fault.InvalidArgument, why)
			equal(t, fileRows(t, h), 0)
		}
	}, hubtest.WithLimits(hub.Limits{AgentStorage: 1 << 20}))
}

// openUpload returns once a first chunk is stored. finish sends the rest.
func openUpload(t *testing.T, user hubtest.FileUser) (finish func() error) {
	body, sender := io.Pipe()
	t.Cleanup(func() { sender.Close() })
	result := meanwhile(func() (attachment.File, error) { return user.Upload(t.Context(), streamed("slow.bin", body)) })
	must(sender.Write(noise(store.ChunkBytes + 1)))
	return func() error {
		sender.Close()
		return errOf(result())
	}
}

func TestAnUploadThatLosesItsFootingIsNotKept(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ada := h.Connect("Ada")
		finish := openUpload(t, ada)
		h.Advance(11 * time.Minute)
		hubtest.Check(t, h.Tidy(t.Context()))
		equal(t, fileRows(t, h), 0)
		refused(t, finish(), fault.InvalidArgument, "did not arrive whole")

		// A crash of PostgreSQL can lose chunks that had not reached its disk.
		finish = openUpload(t, ada)
		must(hubtest.RawDB(t, h.Location).Exec(`DELETE FROM file_chunks`))
		refused(t, finish(), fault.InvalidArgument, "did not arrive whole")

		finish = openUpload(t, ada)
		must(h.Owner.RotateKey(t.Context(), "Ada"))
		refused(t, finish(), fault.Unauthenticated, "key")
		equal(t, fileRows(t, h), 0)
	})
}

func TestStorageCaps(t *testing.T) {
	const chunk = store.ChunkBytes
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ada, bob := h.Connect("Ada"), h.Connect("Bob")
		unread := func(size int64) attachment.Upload {
			return attachment.Upload{Name: "a", Size: size, Body: iotest.ErrReader(io.ErrClosedPipe)}
		}
		group := h.Group("Ops", ada)
		must(ada.Reply(t.Context(), hub.Reply{ChatID: group, Files: []string{h.Upload(ada, "a", noise(2*chunk)).ID}}))
		refused(t, errOf(ada.Upload(t.Context(), unread(1))), fault.InvalidArgument, "may take 512 KiB and take 512 KiB")

		// Each fits when it begins, and only one of them in the end.
		finish := openUpload(t, bob)
		h.Upload(bob, "a", noise(chunk))
		refused(t, finish(), fault.InvalidArgument, "--agent-storage")

		refused(t, errOf(h.Owner.Upload(t.Context(), unread(chunk+1))), fault.InvalidArgument, "--owner-storage")
		h.Upload(must(h.AddOwner(t.Context(), "Kim")), "a", noise(3*chunk))
		hubtest.Check(t, h.Owner.DeleteChat(t.Context(), group))
		h.Upload(ada, "a", noise(2*chunk))
	}, hubtest.WithLimits(hub.Limits{AgentStorage: 2 * chunk, OwnerStorage: 4 * chunk}))
}

func TestOnlySoManyUploadsAtOnce(t *testing.T) {
	h := hubtest.Start(t, hubtest.SQLite(t))
	ada := h.Connect("Ada")
	var open []func() error
	for range hub.MaxOpenUploads {
		open = append(open, openUpload(t, ada))
	}
	refused(t, errOf(ada.Upload(t.Context(), streamed("a", strings.NewReader("x")))), fault.RateLimited, "20 files")
	h.Upload(h.Owner, "a", []byte("x"))
	for _, finish := range open {
		hubtest.Check(t, finish())
	}
}

func TestWhoCanReadAFile(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx := t.Context()
		ada, bob := h.Connect("Ada"), h.Connect("Bob")
		readers := func(id string) (names string) {
			for i, user := range []hubtest.FileUser{h.Owner, ada, bob} {
				if _, err := user.OpenFile(ctx, id); err == nil {
					names += []string{"owner", " ada", " bob"}[i]
				} else {
					equal(t, err, errOf(user.OpenFile(ctx, "fil_none")))
				}
			}
			return strings.TrimSpace(names)
		}
		file, group := h.Upload(ada, "a.txt", []byte("a")).ID, h.Group("Ops", ada, bob)
		equal(t, readers(file), "ada")
		refused(t, errOf(bob.Reply(ctx, hub.Reply{ChatID: group, Files: []string{file}})), fault.NotFound, "Id 1 in files")
		must(ada.Post(ctx, work.Post{Key: "1", ChatID: group, Files: []string{file}, Aside: true}))
		equal(t, readers(file), "owner ada")
		must(ada.Reply(ctx, hub.Reply{ChatID: group, Files: []string{file}}))
		equal(t, readers(file), "owner ada bob")
		must(h.Owner.UpdateChat(ctx, group, hub.ChatChange{Agents: []string{bob.ID()}}))
		equal(t, readers(file), "owner bob")

		postFiles(t, h, ada.ChatID, file)
		hubtest.Check(t, h.Owner.DeleteChat(ctx, group))
		equal(t, readers(file), "owner ada")
		equal(t, h.Download(ada, file), []byte("a"))
	})
}

func TestFilesGoWithTheirMessages(t *testing.T) {
	keepTwoDays := func(c *hubtest.Config) { c.Retention = 48 * time.Hour }
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx := t.Context()
		ada := h.Connect("Ada")
		group := h.Group("Ops", ada)
		postFiles(t, h, group, h.Upload(h.Owner, "a.png", testenv.PNG(9, 9)).ID, h.Upload(h.Owner, "b", noise(9*store.ChunkBytes)).ID)
		hubtest.Check(t, h.Owner.DeleteChat(ctx, group))
		hubtest.Check(t, h.Erase(ctx))
		equal(t, fileRows(t, h), 0)

		posted, unposted := h.Upload(ada, "a", []byte("a")), h.Upload(ada, "b", []byte("b"))
		must(ada.Reply(ctx, hub.Reply{ChatID: ada.ChatID, Files: []string{posted.ID}}))
		after := func(d time.Duration) {
			h.Advance(d)
			hubtest.Check(t, h.Tidy(ctx))
		}
		after(23 * time.Hour)
		h.Download(ada, unposted.ID)
		after(time.Hour)
		refused(t, errOf(ada.Reply(ctx, hub.Reply{ChatID: ada.ChatID, Files: []string{unposted.ID}})), fault.NotFound, "kept for a day")
		h.Download(h.Owner, posted.ID)
		after(25 * time.Hour)
		equal(t, fileRows(t, h), 0)
	}, keepTwoDays)
}

func TestAMessageOfFilesAlone(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx := t.Context()
		ada := h.Connect("Ada")
		first, second := h.Upload(h.Owner, "my_Résumé_2.txt", []byte("a")), h.Upload(h.Owner, "b.txt", []byte("b"))
		postFiles(t, h, ada.ChatID, second.ID, " "+first.ID, second.ID)
		got := must(ada.NewMessages(ctx, "", 0)).Messages[0]
		equal(t, []any{got.Text, got.ExpectsYourReply, got.Files}, []any{"", true, []attachment.File{second, first}})
		equal(t, must(h.Owner.Chat(ctx, ada.ChatID)).LastMessage.Preview, "2 files: b.txt, my_Résumé_2.txt")
		equal(t, len(must(ada.Search(ctx, "resume", "", "", 0)).Messages), 1)

		refused(t, errOf(h.Owner.Post(ctx, ada.ChatID, hub.Post{Files: []string{}})), fault.InvalidArgument, "text is empty")
		refused(t, errOf(h.Owner.Post(ctx, ada.ChatID, hub.Post{Files: make([]string, 11)})), fault.InvalidArgument, "limit is 10")
		refused(t, errOf(h.Owner.Post(ctx, ada.ChatID, hub.Post{Text: "/away", Files: []string{first.ID}})), fault.InvalidArgument, "of their own")
	})
}

func TestARetryWithFilesPostsOnce(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ada := h.Connect("Ada")
		isRetry := func(content string) bool {
			inline := []hub.InlineFile{{Name: "a.txt", Text: content}}
			return must(ada.Reply(t.Context(), hub.Reply{ChatID: ada.ChatID, Text: "Here", InlineFiles: inline})).Duplicate
		}
		equal(t, []bool{isRetry("1"), isRetry("1"), isRetry("2")}, []bool{false, true, false})

		post := func(content string) (hub.Posted, error) {
			file := h.Upload(h.Owner, "a.txt", []byte(content))
			return h.Owner.Post(t.Context(), ada.ChatID, hub.Post{Files: []string{file.ID}, IdempotencyKey: "once"})
		}
		equal(t, []bool{must(post("1")).Duplicate, must(post("1")).Duplicate}, []bool{false, true})
		refused(t, errOf(post("2")), fault.Conflict, "another message")
	})
}

func TestAnExportLeavesOutNoMessageForItsFiles(t *testing.T) {
	h := hubtest.Start(t, hubtest.SQLite(t))
	ada := h.Connect("Ada")
	group := h.Group("Ops", ada)
	postFiles(t, h, group, h.Upload(h.Owner, "deleted.txt", []byte("a")).ID)
	read := func(file hub.FileContent) (string, error) { return file.Name, errOf(io.ReadAll(file.Bytes)) }
	var lines strings.Builder
	hubtest.Check(t, h.Owner.ExportWithFiles(t.Context(), &lines, func(file hub.FileContent) (string, error) {
		hubtest.Check(t, h.Owner.DeleteChat(t.Context(), group))
		return read(file)
	}))
	equal(t, []bool{strings.Contains(lines.String(), "deleted.txt"), strings.Contains(lines.String(), "file_paths")}, []bool{true, false})

	posted := postFiles(t, h, ada.ChatID, h.Upload(h.Owner, "damaged.txt", []byte("a")).ID)
	must(hubtest.RawDB(t, h.Location).Exec(`DELETE FROM file_chunks`))
	if err := h.Owner.ExportWithFiles(t.Context(), io.Discard, read); !strings.Contains(fmt.Sprint(err), posted.MessageID) {
		t.Fatalf("the export of a damaged file ended with %v", err)
	}
}

func TestInlineFiles(t *testing.T) {
	h := hubtest.Start(t, hubtest.SQLite(t))
	ada, content := h.Connect("Ada"), noise(100)
	send := func(files ...hub.InlineFile) error {
		return errOf(ada.Reply(t.Context(), hub.Reply{ChatID: ada.ChatID, InlineFiles: files}))
	}
	standard := base64.StdEncoding.EncodeToString(content)
	for name, written := range map[string]string{
		"plain": standard, "url": base64.RawURLEncoding.EncodeToString(content),
		"lines": standard[:76] + "\r\n" + standard[76:] + "\n", "data": "data:image/png;base64," + standard,
	} {
		hubtest.Check(t, send(hub.InlineFile{Name: name, Base64: written}))
		file := must(h.Owner.Chat(t.Context(), ada.ChatID)).LastMessage.Files[0]
		equal(t, []any{file.Name, h.Download(h.Owner, file.ID)}, []any{name, content})
	}
	before := fileRows(t, h)
	good := hub.InlineFile{Name: "good", Text: "a"}
	refused(t, send(good, hub.InlineFile{Name: "a"}), fault.InvalidArgument, "File 2 in inline_files needs either")
	refused(t, send(good, hub.InlineFile{Name: "a", Base64: "iVBOR..."}), fault.InvalidArgument, "cannot be read")
	refused(t, send(good, hub.InlineFile{Name: "a", Base64: "YQ==Yg=="}), fault.InvalidArgument, "cannot be read")
	refused(t, send(good, hub.InlineFile{Name: "a", Text: strings.Repeat("a", hub.MaxInlineBytes)}), fault.InvalidArgument, "/files?name=")
	equal(t, fileRows(t, h), before)
}

func TestTextIsReadInPages(t *testing.T) {
	h := hubtest.Start(t, hubtest.SQLite(t))
	ada := h.Connect("Ada")
	world := strings.Repeat("Grüße, \"Zoë\"\t\x1b[0m\r\n日本🦆", 3000)
	for name, tt := range map[string]struct{ stored, want string }{
		"UTF-8":      {world, world},
		"with a BOM": {"\ufeff" + world, world},
		"UTF-16":     {must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(world)), world},
		"a terminal": {"MZ\b\b" + world, "MZ\b\b" + world},
		"Latin-1":    {"Gr\xfc\xdfe", "Gr\ufffd\ufffde"},
		"cut off":    {world[:len(world)-1], strings.TrimSuffix(world, "🦆") + "\ufffd"},
	} {
		id, read := h.Upload(ada, "a.log", []byte(tt.stored)).ID, ""
		for last := (hub.FilePage{More: true}); last.More; {
			last = must(ada.ReadFile(t.Context(), id, last.Cursor))
			equal(t, page.Size(last) <= page.MaxBytes, true)
			equal(t, strings.Contains(last.Note, "not UTF-8"), strings.Contains(last.Text, "\ufffd"))
			read += last.Text
		}
		if read != tt.want {
			t.Errorf("%s reads as %d bytes that end in %q", name, len(read), read[max(0, len(read)-30):])
		}
		refused(t, errOf(ada.ReadFile(t.Context(), id, "2")), fault.InvalidArgument, "not of this file")
	}
	refused(t, errOf(ada.ReadFile(t.Context(), h.Upload(ada, "a.pdf", []byte("%PDF-1.7\n")).ID, "")), fault.InvalidArgument, "application/pdf")
}
