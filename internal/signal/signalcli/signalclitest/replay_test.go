//go:build unix

package signalclitest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

type row struct {
	Transport, Mode, Name, Request, Response string
	Responses                                []string

	Args           []string
	Exit           int
	Stdout, Stderr string
}

func rows(t *testing.T, file string) (all []row) {
	for _, line := range RecordedLines(file) {
		var r row
		must(t, json.Unmarshal(line, &r))
		all = append(all, r)
	}
	return all
}

func recordedWorld(t *testing.T) *World {
	w := New(t)
	w.SetVersion("0.13.19")
	return w
}

// canonical drops what may differ from a recording: the order of keys and lists, clocks,
// the wording of Java's JSON parser, and the fields that 0.14 added.
func canonical(t *testing.T, text string) string {
	var tree any
	if err := decode([]byte(text), &tree); err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	var walk func(any)
	walk = func(node any) {
		switch node := node.(type) {
		case []any:
			for _, item := range node {
				walk(item)
			}
			slices.SortFunc(node, func(a, b any) int { return slices.Compare(encode(a), encode(b)) })
		case object:
			for _, key := range []string{"isArchived", "isAdmin", "isExpirationUpdate"} {
				delete(node, key)
			}
			for key, value := range node {
				number, _ := value.(json.Number)
				if slices.Contains([]string{"lastUpdateTimestamp", "serverReceivedTimestamp", "serverDeliveredTimestamp"}, key) ||
					key == "timestamp" && node["results"] != nil {
					node[key] = fmt.Sprintf("a time of %d digits", len(number))
				}
				walk(value)
			}
			message, _ := node["message"].(string)
			if strings.Contains(message, "at [Source:") ||
				slices.Contains([]string{"Malformed JSON", "Unrecognized field", "Cannot deserialize value"}, message) {
				node["message"] = "the parser's words"
			}
		}
	}
	walk(tree)
	return string(encode(tree))
}

type lineConn struct {
	io.Writer
	lines *bufio.Reader
}

func connect(t *testing.T, network, address string) lineConn {
	conn, err := net.Dial(network, address)
	must(t, err)
	must(t, conn.SetDeadline(time.Now().Add(waitTimeout)))
	t.Cleanup(func() { _ = conn.Close() })
	return lineConn{conn, bufio.NewReader(conn)}
}

func (c lineConn) send(t *testing.T, text string) {
	_, err := io.WriteString(c, text)
	must(t, err)
}

func (c lineConn) next(t *testing.T) string {
	line, err := c.lines.ReadString('\n')
	must(t, err)
	return line
}

// expect reads the row's responses. A surplus one shows up in the next row.
func (c lineConn) expect(t *testing.T, r row) {
	var got, want []string
	for _, response := range r.Responses {
		got, want = append(got, canonical(t, c.next(t))), append(want, canonical(t, response))
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Errorf("%s, %s:\n got %s\nwant %s", r.Transport, r.Name, got, want)
	}
}

// exchange sends the row's request, and compares the status and content type with the recording's.
func exchange(t *testing.T, s *Server, r row) (got, want io.Reader) {
	conn := connect(t, "tcp", s.httpHost)
	conn.send(t, strings.Replace(r.Request, ":8080", ":"+portOf(s.httpHost), 1))
	var summaries []string
	var bodies []io.Reader
	for _, from := range []*bufio.Reader{conn.lines, bufio.NewReader(strings.NewReader(r.Response))} {
		resp, err := http.ReadResponse(from, nil) //nolint:bodyclose // the connection is closed instead
		must(t, err)
		summaries = append(summaries, fmt.Sprint(resp.StatusCode, resp.Header.Get("Content-Type"), resp.TransferEncoding))
		bodies = append(bodies, resp.Body)
	}
	if summaries[0] != summaries[1] {
		t.Errorf("http, %s: got %s, want %s", r.Name, summaries[0], summaries[1])
	}
	return bodies[0], bodies[1]
}

func replayHTTP(t *testing.T, s *Server, r row) {
	text := func(body io.Reader) string {
		data, err := io.ReadAll(body)
		must(t, err)
		if json.Valid(data) {
			return canonical(t, string(data))
		}
		return string(data)
	}
	gotBody, wantBody := exchange(t, s, r)
	if got, want := text(gotBody), text(wantBody); got != want {
		t.Errorf("http, %s:\n got %s\nwant %s", r.Name, got, want)
	}
}

func TestReplayWithoutAccount(t *testing.T) {
	w := recordedWorld(t)
	s := w.Serve(Options{Multi: true, Mode: OnStart, ConfigDir: t.TempDir()})
	open := map[string]func() lineConn{
		"socket": func() lineConn { return connect(t, "unix", s.Socket) },
		"tcp":    func() lineConn { return connect(t, "tcp", s.TCP) },
		"stdio": func() lineConn {
			cmd := w.Program().Command(t.Context(), "--config", t.TempDir(), "jsonRpc")
			in, err := cmd.StdinPipe()
			must(t, err)
			out, err := cmd.StdoutPipe()
			must(t, err)
			must(t, cmd.Start())
			t.Cleanup(func() { _ = cmd.Wait() })
			return lineConn{in, bufio.NewReader(out)}
		},
	}
	conns := map[string]lineConn{}
	for _, r := range rows(t, "rpc-no-account.jsonl") {
		if r.Transport == "http" {
			replayHTTP(t, s, r)
			continue
		}
		if _, ok := conns[r.Transport]; !ok {
			conns[r.Transport] = open[r.Transport]()
		}
		conns[r.Transport].send(t, r.Request+"\n")
		conns[r.Transport].expect(t, r)
	}
}

func TestReplayWithAccount(t *testing.T) {
	w := recordedWorld(t)
	outcome := func(p Person, outcome string) func() { return func() { w.SetOutcome(p, outcome) } }
	offline := func() { w.SetOffline(true) }
	// What the stand-in for Signal's server did, by row.
	stage := map[string]func(){
		"sendTyping: failure shape": outcome(Chen, signalcli.NetworkFailure),
		"send: long text, upload refused": func() {
			w.FailNext("send", signalcli.CodeInternal, "Failed to send message: [503]  (NonSuccessfulResponseCodeException) (UnexpectedErrorException)")
		},
		"send: number lookup fails":   offline,
		"getUserStatus: lookup fails": offline,
		"send: server error":          outcome(Bo, signalcli.NetworkFailure),
		"send: rate limit":            outcome(Bo, signalcli.RateLimitFailure),
		"send: captcha required": func() {
			w.SetResult(Bo, signalcli.Result{Type: signalcli.RateLimitFailure, Token: "11111111-2222-4333-8444-555555555555", RetryAfterSeconds: 86400})
		},
		"send: two recipients, one fails":          outcome(Bo, signalcli.NetworkFailure),
		"send: group, server error for one member": func() { w.FailAfterSendingNext("send") },
		"send: unregistered":                       outcome(Dee, signalcli.UnregisteredFailure),
		"send: group, one member unregistered":     outcome(Dee, signalcli.UnregisteredFailure),
		"subscribeReceive, then a notification": func() {
			w.Deliver(From(Eve).At(1784016000001).Text("hi").
				AttachingAs(signalcli.Attachment{ContentType: "text/plain", Filename: "hello.txt", ID: "Zk3mQ9xLw2RtYb7NcVd1.txt", Size: 6}, []byte("hello\n")).
				AttachingAs(signalcli.Attachment{ContentType: "image/png", ID: "Gone5xLw2RtYb7NcVd2p.png", Size: 1}, nil))
		},
		"send: safety number changed":                               func() { w.ChangeSafetyNumber(Eve, "12345") },
		"message from an untrusted identity":                        func() { w.Deliver(From(Eve).At(1784016000009).Text("new phone")) },
		"automatic plus explicit subscription: every message twice": func() { w.Deliver(From(Alice).At(1784016000002).Text("twice")) },
	}
	var mode string
	var s *Server
	var conn lineConn
	for _, r := range rows(t, "rpc-account.jsonl") {
		if r.Mode != mode {
			if mode = r.Mode; s != nil {
				s.Stop()
			}
			s = w.Serve(map[string]Options{"multi-account": {Multi: true}, "single-account": {Mode: OnStart}}[mode])
			conn = connect(t, "unix", s.Socket)
		}
		w.SetOffline(false)
		for _, p := range []Person{Bo, Chen, Dee} {
			w.SetOutcome(p, signalcli.Success)
		}
		if prepare := stage[r.Name]; prepare != nil {
			prepare()
		}
		if r.Request != "" {
			conn.send(t, r.Request+"\n")
		}
		conn.expect(t, r)
	}
}

func TestReplayEventsAndHosts(t *testing.T) {
	for _, r := range rows(t, "http-sse.jsonl") {
		w := recordedWorld(t)
		w.SetKeepAlive(20 * time.Millisecond)
		s := w.Serve(Options{})
		if r.Transport == "http" {
			replayHTTP(t, s, r)
			continue
		}
		gotBody, wantBody := exchange(t, s, r)
		got, want := lineConn{lines: bufio.NewReader(gotBody)}, lineConn{lines: bufio.NewReader(wantBody)}
		wanted := []string{want.next(t), want.next(t), want.next(t), want.next(t)}
		n, err := signalcli.ParseNotification([]byte(strings.TrimPrefix(wanted[1], "data:")))
		must(t, err)
		w.Deliver(From(Alice).At(n.Envelope.Timestamp).Text(n.Envelope.DataMessage.Message))
		for i, wantLine := range wanted {
			line := got.next(t)
			for i == 0 && line == ":\n" {
				line = got.next(t)
			}
			if strings.HasPrefix(line, "data:{") {
				line, wantLine = canonical(t, line[len("data:"):]), canonical(t, wantLine[len("data:"):])
			}
			if line != wantLine {
				t.Errorf("line %d of the stream:\n got %q\nwant %q", i, line, wantLine)
			}
		}
	}
}

func TestReplayExits(t *testing.T) {
	w := recordedWorld(t)
	for _, r := range rows(t, "exits.jsonl") {
		dir := t.TempDir()
		args := []string{"--config", dir}
		for _, arg := range r.Args {
			args = append(args, strings.Replace(arg, "/DATA", dir, 1))
		}
		p := start(t, w, args...)
		if code := p.wait(); code != r.Exit || p.stdout() != r.Stdout || p.stderr() != r.Stderr {
			t.Errorf("%q: exit %d, stdout %q, stderr %q; want %d, %q, %q", r.Args, code, p.stdout(), p.stderr(), r.Exit, r.Stdout, r.Stderr)
		}
	}
}

// The builders must write what the real one wrote, down to each null.
func TestRecordedEnvelopesSurviveTheWireTypes(t *testing.T) {
	for i, line := range RecordedEnvelopes() {
		n, err := signalcli.ParseNotification(line)
		must(t, err)
		if got, want := canonical(t, string(toWire(n))), canonical(t, string(unwrapParams(line))); got != want {
			t.Errorf("line %d:\n got %s\nwant %s", i+1, got, want)
		}
	}
}
