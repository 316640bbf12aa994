package e2e

import (
	"bytes"
	"database/sql"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"mime"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// raw sends bytes. headers are names and values in turn.
func (c caller) raw(t *testing.T, method, path string, body []byte, headers ...string) (status int, header http.Header, answer []byte) {
	t.Helper()
	req := testenv.Must(http.NewRequest(method, c.base+path, bytes.NewReader(body)))
	req.Header.Set("Authorization", "Bearer "+c.secret)
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	res, err := browser.Do(req)
	check(t, err)
	defer res.Body.Close()
	return res.StatusCode, res.Header, testenv.Must(io.ReadAll(res.Body))
}

// upload sends a file. root is /api/v1 for an owner, and empty for an agent.
func (c caller) upload(t *testing.T, root, name string, content []byte) (file attachment.File) {
	t.Helper()
	status, _, answer := c.raw(t, "POST", root+"/files?name="+url.QueryEscape(name), content)
	if status != http.StatusOK {
		t.Fatalf("uploading %s gave %d %s", name, status, answer)
	}
	check(t, json.Unmarshal(answer, &file))
	return file
}

func (c caller) wantFile(t *testing.T, root, id string, want []byte) {
	t.Helper()
	if status, _, got := c.raw(t, "GET", root+"/files/"+id, nil); status != http.StatusOK || !bytes.Equal(got, want) {
		t.Errorf("downloading gave %d and %d bytes, want %d: %.200q", status, len(got), len(want), got)
	}
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func TestFilesGoBothWays(t *testing.T) {
	t.Parallel()
	hubtest.EachLocation(t, func(t *testing.T, location string) {
		install := hubtest.NewInstall(t, location)
		serving := install.Serve("--agent-listen=127.0.0.1:0")
		ada := addAgent(install, "Ada")
		owner := caller{base: serving.Listening, secret: newToken(install)}
		agent := caller{base: strings.TrimSuffix(serving.AgentURL, "/mcp"), secret: ada.Key}

		screenshot := testenv.PNG(390, 844)
		sent := owner.upload(t, "/api/v1", "bug.png", screenshot)
		check(t, owner.json("POST", "/api/v1/chats/"+ada.ChatID+"/messages", object{"files": []string{sent.ID}}, &object{}))
		var inbox hub.Page
		check(t, agent.tool("get_new_messages", object{}, &inbox))
		if got := inbox.Messages[0].Files; len(got) != 1 || got[0] != sent || sent.Type != "image/png" {
			t.Fatalf("the agent got %+v, want %+v", got, sent)
		}
		_, seen, err := agent.send("POST", "/mcp", toolCall("read_file", object{"file_id": sent.ID}))
		check(t, err)
		if !bytes.Contains(seen, []byte(`"type":"image","mimeType":"image/png","data":"`+base64.StdEncoding.EncodeToString(screenshot))) {
			t.Errorf("read_file gave %.400s", seen)
		}
		agent.wantFile(t, "", sent.ID, screenshot)

		chart, table := noise(3*store.ChunkBytes), "day,orders\n1,20\n"
		check(t, agent.tool("reply", object{
			"chat_id": ada.ChatID, "files": []string{agent.upload(t, "", "../chart.bin", chart).ID}, "inline_files": []object{{"name": ".orders?.csv", "text": table}},
		}, &object{}))
		var chat hub.ChatInfo
		check(t, owner.json("GET", "/api/v1/chats/"+ada.ChatID, nil, &chat))
		files := chat.LastMessage.Files
		owner.wantFile(t, "/api/v1", files[0].ID, chart)
		owner.wantFile(t, "/api/v1", files[1].ID, []byte(table))

		install.Run("backup", "copy.db")
		lines := strings.Split(strings.TrimSpace(install.Run("export", "--db", "copy.db", "--files", "out")), "\n")
		var last struct {
			Paths []string `json:"file_paths"`
		}
		check(t, json.Unmarshal([]byte(lines[len(lines)-1]), &last))
		for i, want := range [][]byte{chart, []byte(table)} {
			name := []string{"chart.bin", "_.orders_.csv"}[i]
			if last.Paths[i] != filepath.Join("out", files[i].ID, name) || !bytes.Equal(testenv.Must(os.ReadFile(filepath.Join(install.Home, last.Paths[i]))), want) {
				t.Errorf("the export has %s wrong, at %s", name, last.Paths[i])
			}
		}
	})
}

func TestFilesOverHTTP(t *testing.T) {
	t.Parallel()
	install := hubtest.NewInstall(t, hubtest.SQLite(t))
	serving := install.Serve("--owner-storage", "2 MiB")
	for root, secret := range map[string]string{"/api/v1": newToken(install), "": addAgent(install, "Ada").Key} {
		c := caller{base: serving.Listening, secret: secret}
		for name, tt := range map[string]struct{ content, servedAs string }{
			`a"; filename=b.html`: {"<!doctype html><script>alert(1)</script>", "application/octet-stream"},
			"Grüße 🦆.svg":         {`<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"/>`, "application/octet-stream"},
			"feed.xml":            {`<?xml version="1.0"?><a/>`, "application/octet-stream"},
			"page.txt":            {"<html><script>alert(1)</script>", "text/plain"},
			"a.png":               {string(testenv.PNG(2, 2)), "image/png"},
		} {
			_, header, _ := c.raw(t, "GET", root+"/files/"+c.upload(t, root, name, []byte(tt.content)).ID, nil)
			disposition, parameters, err := mime.ParseMediaType(header.Get("Content-Disposition"))
			check(t, err)
			isInert := header.Get("X-Content-Type-Options") == "nosniff" && strings.Contains(header.Get("Content-Security-Policy"), "sandbox")
			if disposition != "attachment" || parameters["filename"] != name || header.Get("Content-Type") != tt.servedAs || !isInert {
				t.Errorf("%s%s is served with %v", root, name, header)
			}
		}

		content := noise(2 * store.ChunkBytes)
		path := root + "/files/" + c.upload(t, root, "a.bin", content).ID
		for asked, want := range map[string]struct {
			status int
			body   []byte
		}{
			"bytes=262140-262149": {http.StatusPartialContent, content[262140:262150]},
			"bytes=-5":            {http.StatusPartialContent, content[len(content)-5:]},
			"bytes=0-1,5-6":       {http.StatusOK, content},
			"bytes=9999999-":      {status: http.StatusRequestedRangeNotSatisfiable},
		} {
			if status, _, got := c.raw(t, "GET", path, nil, "Range", asked); status != want.status || want.body != nil && !bytes.Equal(got, want.body) {
				t.Errorf("%s gave %d and %d bytes", asked, status, len(got))
			}
		}

		for _, tt := range []struct {
			query, says string
			status      int
			headers     []string
			size        int
		}{
			{"", "no name", 400, nil, 1},
			{"?name=100%.txt", "Percent-encode", 400, nil, 1},
			{"?name=Q&A.txt", "becomes %26", 400, nil, 1},
			{"?name=a", "--data-binary", 400, []string{"Content-Type", "multipart/form-data; boundary=x"}, 1},
			{"?name=a", "Content-Encoding", 400, []string{"Content-Encoding", "gzip"}, 1},
			{"?name=a", "empty", 400, nil, 0},
			{"?name=a", "sites", 403, []string{"Origin", "https://elsewhere.example"}, 1},
		} {
			if status, _, answer := c.raw(t, "POST", root+"/files"+tt.query, noise(tt.size), tt.headers...); status != tt.status || !bytes.Contains(answer, []byte(tt.says)) {
				t.Errorf("%s/files%s with %v gave %d %s", root, tt.query, tt.headers, status, answer)
			}
		}
		// The refusal comes although none of the file was sent.
		for size, says := range map[int]string{2 << 20: "--owner-storage", attachment.MaxBytes + 1: "over 100 MiB"} {
			connection := c.beginUpload(t, root, size)
			check(t, connection.CloseWrite())
			if answer := string(testenv.Must(io.ReadAll(connection))); !strings.HasPrefix(answer, "HTTP/1.1 413") || !strings.Contains(answer, says) {
				t.Errorf("%d bytes gave %s", size, answer)
			}
		}
		if status, _, _ := (caller{base: c.base, secret: "wrong"}).raw(t, "GET", path, nil); status != http.StatusUnauthorized {
			t.Errorf("a wrong key gave %d", status)
		}
	}
}

// beginUpload sends only the head of a request.
func (c caller) beginUpload(t *testing.T, root string, size int) *net.TCPConn {
	host := strings.TrimPrefix(c.base, "http://")
	connection := testenv.Must(net.Dial("tcp", host))
	t.Cleanup(func() { connection.Close() })
	testenv.Must(fmt.Fprintf(connection, "POST %s/files?name=big.bin HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n", root, host, c.secret, size))
	return connection.(*net.TCPConn)
}

func awaitFileRows(t *testing.T, location string, want int) {
	t.Helper()
	db := hubtest.RawDB(t, location)
	defer db.Close()
	eventually(t, fmt.Sprint(want, " rows of files"), func() bool {
		var rows int
		check(t, db.QueryRow(`SELECT (SELECT count(*) FROM files) + (SELECT count(*) FROM file_chunks)`).Scan(&rows))
		return rows == want
	})
}

// awaitNoProcesses waits until PostgreSQL has noticed that every hub is dead.
func awaitNoProcesses(t *testing.T, location string) {
	if !store.IsPostgres(location) {
		return
	}
	db := hubtest.RawDB(t, location)
	eventually(t, "the hubs' locks to go", func() bool {
		var locks int
		check(t, db.QueryRow(`SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'
			AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`).Scan(&locks))
		return locks == 0
	})
}

func TestAnUploadThatIsCutOffOrKilledLeavesNothing(t *testing.T) {
	t.Parallel()
	hubtest.EachLocation(t, func(t *testing.T, location string) {
		install := hubtest.NewInstall(t, location)
		serving := install.Serve()
		ada := addAgent(install, "Ada")
		owner := caller{base: serving.Listening, secret: newToken(install)}
		halfSent := func() *net.TCPConn {
			connection := owner.beginUpload(t, "/api/v1", 4*store.ChunkBytes)
			testenv.Must(connection.Write(noise(2*store.ChunkBytes + 9)))
			awaitFileRows(t, location, 3)
			return connection
		}
		check(t, halfSent().Close())
		awaitFileRows(t, location, 0)

		halfSent()
		var half string
		check(t, hubtest.RawDB(t, location).QueryRow(`SELECT id FROM files`).Scan(&half))
		wantStatus(t, owner, "GET", "/api/v1/files/"+half, nil, http.StatusNotFound)
		wantStatus(t, owner, "POST", "/api/v1/chats/"+ada.ChatID+"/messages", object{"files": []string{half}}, http.StatusNotFound)
		whole := noise(store.ChunkBytes + 1)
		kept := owner.upload(t, "/api/v1", "kept.bin", whole)
		if store.IsPostgres(location) {
			// A replica that starts spares the upload of one that is alive.
			install.Serve().Kill()
			var state string
			check(t, hubtest.RawDB(t, location).QueryRow(`SELECT state FROM files WHERE id = $1`, half).Scan(&state))
			if state != "arriving" {
				t.Errorf("a living replica's upload is %s", state)
			}
		}
		serving.Kill()
		awaitNoProcesses(t, location)

		owner.base = install.Serve().Listening
		db := hubtest.RawDB(t, location)
		eventually(t, "the half file to go", func() bool {
			return errors.Is(db.QueryRow(`SELECT 1 FROM files WHERE id = $1`, half).Scan(new(int)), sql.ErrNoRows)
		})
		owner.wantFile(t, "/api/v1", kept.ID, whole)
	})
}

func TestAnUploadThatMeetsAFullDiskLeavesNothing(t *testing.T) {
	t.Parallel()
	testenv.OnSmallDisk(t, 24, []string{"cmd/wigwag"}, func(disk testenv.Disk) {
		location := filepath.Join(disk.Dir, "hub.db")
		install := hubtest.NewInstall(t, location)
		owner := caller{base: install.Serve().Listening}
		owner.secret = newToken(install)
		ada := addAgent(install, "Ada")

		// The room is there when the upload begins.
		const size = 6 << 20
		connection := owner.beginUpload(t, "/api/v1", size)
		testenv.Must(connection.Write(noise(store.ChunkBytes)))
		awaitFileRows(t, location, 2)
		disk.Fill(10 << 20)
		go func() { _, _ = connection.Write(noise(size - store.ChunkBytes)) }()
		answer, _ := io.ReadAll(connection) // The hub hangs up on the rest.
		if !bytes.Contains(answer, []byte(fault.DiskFull.Message)) {
			t.Fatalf("got %s", answer)
		}
		// Nobody frees any space: the hub gives back what the upload took.
		awaitFileRows(t, location, 0)
		tooLarge := owner.beginUpload(t, "/api/v1", 12<<20)
		check(t, tooLarge.CloseWrite())
		if answer := testenv.Must(io.ReadAll(tooLarge)); !bytes.Contains(answer, []byte(fault.DiskFull.Message)) {
			t.Fatalf("before any byte, got %s", answer)
		}
		file := owner.upload(t, "/api/v1", "small.bin", noise(1000))
		check(t, owner.json("POST", "/api/v1/chats/"+ada.ChatID+"/messages", object{"files": []string{file.ID}}, &object{}))
		owner.wantFile(t, "/api/v1", file.ID, noise(1000))
	})
}
