package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
)

// An openChat is one agent under `wigwag up`, whose host is running, and whose owner follows the event stream as a browser does.
type openChat struct {
	*runningUp
	events *bufio.Scanner
	hangUp context.CancelFunc
}

func (b *bench) openChat(ctx context.Context) (*openChat, error) {
	u, err := b.startUp(ctx, 1)
	if err != nil {
		return nil, err
	}
	following, hangUp := context.WithTimeout(ctx, patience)
	c := &openChat{runningUp: u, hangUp: hangUp}
	body, err := u.get(following, "/api/v1/events")
	if err != nil {
		c.stop()
		return nil, err
	}
	c.events = bufio.NewScanner(body)
	c.events.Buffer(nil, 1<<20)
	if _, err := c.turn(ctx, "SAY Ready.", "Ready."); err != nil {
		c.stop()
		return nil, err
	}
	return c, nil
}

func (c *openChat) stop() {
	c.hangUp()
	c.runningUp.stop()
}

// A watchedTurn is what the owner saw of a turn.
type watchedTurn struct {
	began, ended time.Time
	progress     []shownProgress
	// answer is the agent's posts, joined.
	answer string
}

// shownProgress is the text of one event of progress, and when it had been decoded.
type shownProgress struct {
	text string
	at   time.Time
}

// turn posts a script for the agent, and follows the stream until a post of the agent's holds lastWords.
func (c *openChat) turn(ctx context.Context, script, lastWords string) (watchedTurn, error) {
	turn := watchedTurn{began: time.Now()}
	if err := c.post(ctx, c.Agents[0], script); err != nil {
		return turn, err
	}
	var answer strings.Builder
	for c.events.Scan() {
		data, isData := bytes.CutPrefix(c.events.Bytes(), []byte("data: "))
		if !isData {
			continue
		}
		var event struct {
			Progress []hub.Progress
			Message  hub.ChatMessage
		}
		if err := json.Unmarshal(data, &event); err != nil {
			return turn, err
		}
		for _, progress := range event.Progress {
			turn.progress = append(turn.progress, shownProgress{progress.Text, time.Now()})
		}
		if event.Message.FromRole != "agent" {
			continue
		}
		answer.WriteString(event.Message.Text)
		if strings.Contains(event.Message.Text, lastWords) {
			turn.ended, turn.answer = time.Now(), answer.String()
			return turn, nil
		}
	}
	return turn, cmp.Or(c.events.Err(), io.ErrUnexpectedEOF)
}
