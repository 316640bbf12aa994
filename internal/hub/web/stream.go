package web

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/wigwag-mcp/wigwag/internal/hub"
)

const (
	mediaEventStream = "text/event-stream"
	mediaJSONLines   = "application/jsonl"

	// pingEvery is below the idle limit of common proxies. static/js/stream.js counts on it.
	pingEvery = 20 * time.Second
	// writeTimeout is how long one write may wait for a slow reader.
	writeTimeout = 30 * time.Second
)

func streamRoutes() []route {
	return []route{
		get("/events", "followEvents", "Server-sent events; the data of each unnamed one is an Event, and that of progress and status a LiveEvent",
			streamed(mediaEventStream, streamEvents), afterEventParam, lastEventIDParam, statusesParam, changesParam),
		get("/export", "exportMessages", "Every Message, with chat and chat_type, one to a line",
			streamed(mediaJSONLines, streamExport)),
	}
}

// streamWriter gives each write its own deadline, so that an answer may last
// as long as its reader keeps up.
type streamWriter struct {
	w http.ResponseWriter
	// started says that the response has begun, so its status can no longer change.
	started bool
	// failed says that the last write did not reach the client.
	failed bool
}

func (s *streamWriter) Write(data []byte) (int, error) {
	s.started = true
	err := http.NewResponseController(s.w).SetWriteDeadline(time.Now().Add(writeTimeout))
	if err != nil && !errors.Is(err, http.ErrNotSupported) {
		s.failed = true
		return 0, err
	}
	n, err := s.w.Write(data)
	s.failed = err != nil
	return n, err
}

func (s *streamWriter) flush() error {
	err := http.NewResponseController(s.w).Flush()
	s.failed = err != nil
	return err
}

// streamEvents sends server-sent events until the client leaves, its
// credential is revoked or the hub stops.
func streamEvents(c call) error {
	withStatuses, err := c.flag(statusesParam)
	if err != nil {
		return err
	}
	changesOnly, err := c.flag(changesParam)
	if err != nil {
		return err
	}
	// A reconnecting EventSource keeps its first URL, so the header is the newer.
	stream, err := c.owner.Follow(c.ctx, cmp.Or(c.value(lastEventIDParam), c.value(afterEventParam)))
	if err != nil {
		return err
	}
	defer stream.Close()
	live, err := followLive(c, withStatuses)
	if err != nil {
		return err
	}
	defer live.Close()
	if changesOnly {
		stream.ChangesOnly = true
		live.TellAllStatuses()
	}
	c.w.Header().Set("Content-Type", mediaEventStream)
	// These two keep proxies from holding events back to buffer or compress them.
	c.w.Header().Set("Cache-Control", "no-store, no-transform")
	c.w.Header().Set("X-Accel-Buffering", "no")
	if c.r.Method == http.MethodHead {
		return nil
	}

	out := &streamWriter{w: c.w}
	err = relay(c.ctx, stream, live, out)
	// Neither a client that has left nor a hub that is stopping is worth a log line.
	if !out.failed && !errors.Is(err, hub.ErrDraining) {
		c.server.logInternal(c.r, err)
	}
	return nil
}

func followLive(c call, withStatuses bool) (*hub.LiveFeed, error) {
	if withStatuses {
		return c.owner.FollowLive(c.ctx)
	}
	return c.owner.FollowProgress(), nil
}

// relay copies stream and live to out until one of the three fails, and returns that error.
func relay(ctx context.Context, stream *hub.Stream, live *hub.LiveFeed, out *streamWriter) error {
	var writing sync.Mutex
	send := func(write func() error) error {
		writing.Lock()
		defer writing.Unlock()
		if err := write(); err != nil {
			return err
		}
		return out.flush()
	}
	err := send(func() error {
		_, err := fmt.Fprintf(out, "event: ready\nid: %s\nretry: 1000\ndata: {}\n\n", stream.Cursor())
		return err
	})
	if err != nil {
		return err
	}

	relays, ctx := errgroup.WithContext(ctx)
	relays.Go(func() error {
		for {
			events, err := stream.Next(ctx, pingEvery)
			if err != nil {
				return err
			}
			if err := send(func() error { return writeEvents(out, events) }); err != nil {
				return err
			}
			live.Told(events)
		}
	})
	relays.Go(func() error {
		for {
			events, err := live.Next(ctx)
			if err != nil {
				return err
			}
			if err := send(func() error { return writeLiveEvents(out, events) }); err != nil {
				return err
			}
		}
	})
	return relays.Wait()
}

// writeLiveEvents gives each event a name and no id, since it has no place in the owner's sequence.
func writeLiveEvents(w io.Writer, events []hub.LiveEvent) error {
	for _, event := range events {
		data, err := json.Marshal(event)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event.Type, data); err != nil {
			return err
		}
	}
	return nil
}

// writeEvents writes events in the server-sent format, or a ping if there are none.
func writeEvents(w io.Writer, events []hub.Event) error {
	if len(events) == 0 {
		// The ping is an event and not a comment, since browsers hide comments from the page.
		_, err := io.WriteString(w, "event: ping\ndata: {}\n\n")
		return err
	}
	for _, event := range events {
		data, err := json.Marshal(event)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(w, "id: %s\ndata: %s\n\n", event.Cursor, data); err != nil {
			return err
		}
	}
	return nil
}

// streamExport sends all of the owner's messages as a download.
func streamExport(c call) error {
	c.w.Header().Set("Content-Type", mediaJSONLines)
	c.w.Header().Set("Content-Disposition", `attachment; filename="wigwag-export.jsonl"`)
	out := &streamWriter{w: c.w}
	err := c.owner.Export(c.ctx, out)
	if err == nil {
		return nil
	}
	if !out.started {
		c.w.Header().Del("Content-Disposition")
		return err
	}
	if !out.failed {
		c.server.logInternal(c.r, err)
	}
	// Only a broken connection tells the client that its copy is not whole.
	panic(http.ErrAbortHandler)
}
