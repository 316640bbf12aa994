package bridge

// This file lets requests overtake files that are slow to send. An upload can take longer than an agent waits for its answer.

import (
	"context"
	"time"
)

// overtakeAfter is how long a request waits behind one send of files.
const overtakeAfter = 10 * time.Second

// sendWhileAsking sends a batch that has files and, for as long as that takes, the requests that wait behind it.
func (o *outbound) sendWhileAsking(ctx context.Context, slow *batch) error {
	sent := make(chan error, 1)
	go func() { sent <- o.sendMessage(ctx, slow) }()
	for {
		select {
		case err := <-sent:
			return err
		case <-time.After(overtakeAfter):
			if err := o.askEarly(ctx); err != nil {
				o.logError(ctx, "send a request ahead of a file", err)
			}
		}
	}
}

// askEarly tries each waiting request once. The cursor stays, so one that fails is tried again in its turn.
func (o *outbound) askEarly(ctx context.Context) error {
	waiting, _, err := o.hub.Outgoing(ctx)
	if err != nil {
		return err
	}
	for _, message := range waiting {
		if message.Request == nil {
			continue
		}
		if _, tried := o.askedEarly[message.ID]; tried {
			continue
		}
		if err := o.pace.Wait(ctx); err != nil {
			return err
		}
		err := o.ask(ctx, newBatch(message, o.phone.SafeName))
		o.askedEarly[message.ID] = err == nil
		if err != nil {
			return err
		}
	}
	return nil
}

// askInTurn is for a request at the head of the queue.
func (o *outbound) askInTurn(ctx context.Context, next *batch) error {
	isOnPhone := o.askedEarly[next.first.ID]
	delete(o.askedEarly, next.first.ID)
	if isOnPhone {
		return nil
	}
	return o.ask(ctx, next)
}
