package signalclitest

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	rpcPath    = "/api/v1/rpc"
	eventsPath = "/api/v1/events"
	checkPath  = "/api/v1/check"
)

var httpMethodByPath = map[string]string{rpcPath: http.MethodPost, eventsPath: http.MethodGet, checkPath: http.MethodGet}

// httpHandler is the daemon's listener for --http.
type httpHandler struct {
	*daemon
	// host and port are where it listens.
	host, port string
}

func hostOf(address string) string { return (&url.URL{Host: address}).Hostname() }
func portOf(address string) string { return (&url.URL{Host: address}).Port() }

func (h httpHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	method, known := httpMethodByPath[r.URL.Path]
	switch {
	case !known:
		w.Header().Set("Content-Type", "text/html")
		w.WriteHeader(http.StatusNotFound)
		_, _ = io.WriteString(w, "<h1>404 Not Found</h1>No context found for request")
	case r.Method != method:
		w.WriteHeader(http.StatusMethodNotAllowed)
	case r.URL.Path == checkPath:
		w.WriteHeader(http.StatusOK)
	case !h.allowsHost(r.Host):
		w.WriteHeader(http.StatusMisdirectedRequest)
	case r.URL.Path == eventsPath:
		h.serveEvents(w, r)
	case !strings.HasPrefix(r.Header.Get("Content-Type"), "application/json"):
		w.WriteHeader(http.StatusUnsupportedMediaType)
	default:
		h.serveCall(w, r)
	}
}

// allowsHost checks a request's Host header, unless the daemon listens on every address.
func (h httpHandler) allowsHost(header string) bool {
	if net.ParseIP(h.host).IsUnspecified() {
		return true
	}
	if !slices.Contains([]string{h.host, "localhost", "127.0.0.1", "::1"}, hostOf(header)) {
		return false
	}
	port := portOf(header)
	return port == "" || port == h.port
}

func (h httpHandler) serveCall(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	hangUp := func() { panic(http.ErrAbortHandler) } // net/http then closes the connection with no response.
	answer := h.handle(body, nil, hangUp)
	if answer == nil {
		w.WriteHeader(http.StatusCreated)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(answer)))
	_, _ = w.Write(answer)
}

// serveEvents streams notifications as server-sent events. The client is subscribed for as long as it stays.
func (h httpHandler) serveEvents(w http.ResponseWriter, r *http.Request) {
	number := allAccounts
	if name := r.URL.Query().Get("account"); name != "" {
		owner, refused := h.account(name)
		if refused != nil {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		number = owner.Number
	}
	w.Header().Set("Content-Type", "text/event-stream")
	ctx, hangUp := context.WithCancel(r.Context())
	defer hangUp()
	client := &peer{out: flushingWriter{w}, hangUp: hangUp}
	h.subscribe(client, number, eventFrame)
	client.printf("") // This sends the headers.

	keepAlive := time.NewTicker(h.settings.KeepAlive)
	defer keepAlive.Stop()
	for ctx.Err() == nil {
		select {
		case <-keepAlive.C:
			client.printf(":\n")
		case <-ctx.Done():
		}
	}
	h.unsubscribePeer(client)
	// Nothing may write once the handler has returned, so this also waits for a write that is under way.
	client.mu.Lock()
	defer client.mu.Unlock()
	client.silent.Store(true)
}

// flushingWriter sends each write to the client at once.
type flushingWriter struct{ http.ResponseWriter }

func (f flushingWriter) Write(p []byte) (int, error) {
	n, err := f.ResponseWriter.Write(p)
	if err != nil {
		return n, err
	}
	return n, http.NewResponseController(f.ResponseWriter).Flush()
}
