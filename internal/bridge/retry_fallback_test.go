package bridge

import (
	"context"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// phoneWithBrokenProbe never says that it is online. Its first send is not confirmed, and the later ones are.
type phoneWithBrokenProbe struct {
	Phone
	sentAt []time.Time
}

func (p *phoneWithBrokenProbe) Online(context.Context) bool { return false }

func (p *phoneWithBrokenProbe) Send(context.Context, Message) error {
	p.sentAt = append(p.sentAt, time.Now())
	if len(p.sentAt) == 1 {
		return fault.New(fault.Uncertain, "unsure")
	}
	return nil
}

func TestASendIsTriedAgainThoughEveryProbeFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		phone := &phoneWithBrokenProbe{}
		bridge := &Bridge{phone: phone, log: slog.New(slog.DiscardHandler)}
		if err := bridge.newOutbound().sendWithRetries(ctx, &batch{}); err != nil {
			t.Fatal(err)
		}
		if len(phone.sentAt) != 2 || phone.sentAt[1].Sub(phone.sentAt[0]) != 15*time.Second {
			t.Errorf("sent at %v", phone.sentAt)
		}
	})
}
