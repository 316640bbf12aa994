package receiver

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"sync"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// queueCapacity is how many lines may wait for a commit. Past that, the daemon has to wait.
const queueCapacity = 256

// ingestQueue takes the lines of one stream from an existing daemon to the mirror.
// It drops those of other accounts, and stores lines that arrive together in one commit.
type ingestQueue struct {
	// number is our account's, and singleAccount says that the daemon serves no more than one account.
	number        string
	singleAccount bool

	lines chan []byte
	// done is closed when the last line has been handled.
	done chan struct{}

	// failed is closed once err is set. Only the first failure is kept.
	failed   chan struct{}
	failOnce sync.Once
	err      error
}

// startQueue starts the goroutine that stores a new queue's lines. [ingestQueue.finish] ends it.
func (s *streamReceiver) startQueue(ctx context.Context) *ingestQueue {
	q := &ingestQueue{
		number:        s.daemon.Number,
		singleAccount: s.singleAccount,
		lines:         make(chan []byte, queueCapacity),
		done:          make(chan struct{}),
		failed:        make(chan struct{}),
	}
	go func() {
		defer close(q.done)
		for first := range q.lines {
			batch := [][]byte{first}
			for range len(q.lines) {
				batch = append(batch, <-q.lines)
			}
			const noSpoolOffset = 0
			if err := s.ingest(ctx, batch, noSpoolOffset); err != nil {
				q.fail(err)
			}
		}
	}()
	return q
}

func (q *ingestQueue) fail(err error) {
	q.failOnce.Do(func() {
		q.err = err
		close(q.failed)
	})
}

// finish stores the lines that are waiting, and returns the queue's first failure. Close the stream first.
func (q *ingestQueue) finish() error {
	close(q.lines)
	<-q.done
	return q.err
}

var errOtherAccount = errors.New("the daemon serves one account, and it is not that of SIGNAL_SENDER. " +
	"Correct that number, and run `wigwag remove --account daemon` to forget the wrong one")

// add queues a line if it may hold a message for our account. It is a [signalcli.Handler].
func (q *ingestQueue) add(line []byte, tooLong error) {
	if tooLong != nil {
		// The line itself was not kept, so the time tells this one from the next.
		q.lines <- unreadableMarker([]byte(time.Now().String()))
		return
	}
	line = unwrapNotification(line)
	notification, err := signalcli.ParseNotification(line)
	if errors.Is(err, signalcli.ErrNotNotification) {
		return
	}
	account := notification.Account
	if err != nil {
		account = accountOfUnreadable(line)
		line = unreadableMarker(line)
	}
	if account != "" && account != q.number {
		if q.singleAccount {
			q.fail(errOtherAccount)
		}
		return
	}
	q.lines <- line
}

var accountField = regexp.MustCompile(`"account":"(\+\d+)"`)

// accountOfUnreadable returns the account that a malformed line names, or "".
func accountOfUnreadable(line []byte) string {
	match := accountField.FindSubmatch(line)
	if match == nil {
		return ""
	}
	return string(match[1])
}

// unwrapNotification removes the JSON-RPC wrapping. A subscriber can get a message twice,
// once in "params" and once in "params.result", and this makes both copies the same line.
func unwrapNotification(line []byte) []byte {
	const mostLayers = 2
	for range mostLayers {
		var outer struct{ Params, Result json.RawMessage }
		_ = json.Unmarshal(line, &outer) // A broken line stays as it is.
		if outer.Params != nil {
			line = outer.Params
		} else if outer.Result != nil {
			line = outer.Result
		}
	}
	return line
}

// unreadableMarker is what the mirror sets aside and counts in place of an unreadable line.
// It holds only a hash, since the line may be of a chat or an account that is not ours to store.
func unreadableMarker(line []byte) []byte {
	return fmt.Appendf(nil, `{"method":"receive","unreadable":"%x"}`, sha256.Sum256(line))
}
