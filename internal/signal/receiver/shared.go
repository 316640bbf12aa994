package receiver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

const (
	// numberNote is the SIGNAL_SENDER whose uuid the mirror is tied to.
	numberNote = "daemon_number"
	// leaveWait bounds an unsubscribe, which on somebody else's daemon promises little.
	leaveWait = 5 * time.Second
)

// shared receives from a daemon that somebody else runs. It has no spool, so
// any time without a stream is a possible gap.
type shared struct {
	*run
	rpc *signalcli.Client
	// single is set for a daemon that was started for one account, and ignores which we name.
	single bool
}

func receiveShared(ctx context.Context, r *run) error {
	s := &shared{run: r, rpc: signalcli.OverHTTP(r.label.Daemon.RPCURL, r.label.Daemon.Number)}
	defer background(ctx, r.keepSettling(s.rpc, r.label.Daemon.Number))()
	var retry backoff
	for {
		var up time.Duration
		err := s.identify(ctx)
		if err == nil {
			up, err = s.serve(ctx)
		}
		if _, mendable := errors.AsType[interrupted](err); ctx.Err() != nil && (mendable || errors.Is(err, context.Canceled)) {
			return nil
		} else if !mendable {
			return err
		}
		if err := s.reportDown(ctx, fmt.Sprintf("%v; reconnecting", err)); err != nil || !loop.Sleep(ctx, retry.after(up)) {
			return err
		}
	}
}

var errNoSuchAccount = interrupted{errors.New("the daemon does not have the account of SIGNAL_SENDER, or it was unlinked; check that number")}

// identify ties the mirror to our own uuid, which only the list of contacts tells.
func (s *shared) identify(ctx context.Context) error {
	number := s.label.Daemon.Number
	known, err := s.mirror.Meta(ctx, numberNote)
	if err != nil {
		return err
	}
	if dropped := s.accountIsGone(ctx); known == number && !dropped {
		return nil
	}
	contacts, err := s.rpc.ListContacts(ctx)
	if signalcli.HasCode(err, signalcli.CodeAccount) {
		return errNoSuchAccount
	} else if err != nil {
		return interrupted{fmt.Errorf("%w. Check that the daemon runs, and SIGNAL_RPC_URL", err)}
	}
	at := slices.IndexFunc(contacts, func(c signalcli.Contact) bool { return c.Number == number && c.UUID != "" })
	if at < 0 {
		return errNoSuchAccount
	}
	if err := s.mirror.Claim(ctx, contacts[at].UUID, number); err != nil {
		return err
	}
	return s.mirror.SetMeta(ctx, numberNote, number)
}

// accountIsGone is the only sign that a multi-account daemon gives of an unlinking.
func (s *shared) accountIsGone(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, leaveWait)
	defer cancel()
	numbers, err := s.rpc.ListAccounts(ctx)
	s.single = signalcli.HasCode(err, signalcli.CodeNoMethod)
	return err == nil && !slices.Contains(numbers, s.label.Daemon.Number)
}

// serve receives on one stream until it fails or ctx ends, and says how long it was up.
func (s *shared) serve(ctx context.Context) (up time.Duration, err error) {
	in := s.startIntake(ctx, s.single)
	leave, stream, how, err := s.open(ctx, in.take)
	if err != nil {
		return 0, cmp.Or(in.finish(), err)
	}
	openedAt := time.Now()
	heardAt := openedAt
	if err = s.reportUp(ctx, how); err == nil {
		heardAt, err = s.watch(ctx, stream, in)
	}
	leave()
	err = cmp.Or(in.finish(), err)
	if err == nil {
		s.openGap(heardAt.UnixMilli(), reasonNoReceiver)
	} else {
		s.openGap(heardAt.UnixMilli(), "the stream was down, and the daemon keeps no messages for later")
	}
	return time.Since(openedAt), err
}

// open prefers TCP. It always subscribes, since a daemon does not tell whether it is in manual mode.
func (s *shared) open(ctx context.Context, take signalcli.Handler) (leave func(), stream *signalcli.Stream, how string, err error) {
	account := s.label.Daemon.Number
	if s.single {
		account = "" // so that the intake sees whose messages these are
	}
	stream, tcpErr := signalcli.OverTCP(s.label.Daemon.TCPAddress, account).Listen(ctx, take)
	if tcpErr == nil {
		var id int
		if id, tcpErr = stream.Subscribe(ctx); tcpErr == nil {
			return func() {
				ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), leaveWait)
				defer cancel()
				_ = stream.Unsubscribe(ctx, id) // the gap is recorded either way
				stream.Close()
			}, stream, "from the existing daemon over TCP", nil
		}
		stream.Close()
	}
	if stream, err = signalcli.OverHTTP(s.label.Daemon.RPCURL, account).Listen(ctx, take); err != nil {
		return nil, nil, "", interrupted{fmt.Errorf("no stream over TCP (%w) or HTTP (%w). Check that the daemon runs, and SIGNAL_RPC_URL", tcpErr, err)}
	}
	return stream.Close, stream, "from the existing daemon's HTTP event stream", nil
}

// watch waits for the stream to fail or ctx to end, and says when it was last known to work.
func (s *shared) watch(ctx context.Context, stream *signalcli.Stream, in *intake) (heardAt time.Time, err error) {
	defer background(ctx, func(ctx context.Context) {
		if s.warnIfOld(ctx, s.rpc); s.options.StoreChats || s.options.StoreContacts {
			s.keepRefreshed(ctx, s.rpc)
		}
	})()
	ping := time.NewTicker(pingEvery)
	defer ping.Stop()
	for heardAt = time.Now(); ; heardAt = time.Now() {
		select {
		case <-ctx.Done():
			return time.Now(), nil
		case <-in.failed:
			return heardAt, in.err
		case <-stream.Done():
			return heardAt, interrupted{stream.Err()}
		case <-ping.C:
			if err := stream.Ping(ctx); err != nil {
				return heardAt, interrupted{err}
			} else if s.accountIsGone(ctx) {
				return heardAt, errNoSuchAccount
			}
		}
	}
}
