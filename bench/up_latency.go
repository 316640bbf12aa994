package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/runner/acptest"
)

// postToPrompt times from the start of the owner's POST until the host has decoded its prompt.
func (b *bench) postToPrompt(ctx context.Context) error {
	const allowance = 2 * time.Millisecond
	c, err := b.openChat(ctx)
	if err != nil {
		return err
	}
	defer c.stop()
	file, err := os.Create(filepath.Join(c.folder, "fsync"))
	if err != nil {
		return err
	}
	defer file.Close()

	post := func(n int) (time.Duration, error) {
		time.Sleep(settle)
		text := fmt.Sprint("How is build ", n, " going?")
		turn, err := c.turn(ctx, text, "You said: "+text)
		if err != nil {
			return 0, err
		}
		prompted, err := c.timeOfPrompt(text)
		return prompted.Sub(turn.began), err
	}
	block := make([]byte, 4096)
	fsync := func(int) (time.Duration, error) {
		time.Sleep(settle)
		began := time.Now()
		_, written := file.WriteAt(block, 0)
		err := cmp.Or(written, file.Sync())
		return time.Since(began), err
	}
	took, synced, err := inTurns(b.shrunk(500, 2), post, fsync)
	if err != nil {
		return err
	}
	b.print(line{
		work: "The owner's post to the host's prompt", figure: millis(took), baseline: millis(synced) + ", an fsync",
		ratio: millis(took-synced) + " more", target: fmt.Sprintf("at most %d ms more", allowance.Milliseconds()), met: took <= synced+allowance,
	})
	return nil
}

// timeOfPrompt reads the last line of the host's log, which must be a prompt with that text.
func (c *openChat) timeOfPrompt(text string) (time.Time, error) {
	log, err := os.ReadFile(filepath.Join(c.folder, acptest.LogName))
	if err != nil {
		return time.Time{}, err
	}
	log = bytes.TrimSpace(log)
	var last acptest.Event
	if err := json.Unmarshal(log[bytes.LastIndexByte(log, '\n')+1:], &last); err != nil {
		return time.Time{}, err
	}
	if last.Kind != "prompt" || last.Last() != text {
		return time.Time{}, fmt.Errorf("the host last logged %+v, and not the prompt %q", last, text)
	}
	return time.Unix(0, last.AtNanos), nil
}

// chunkToStream times each chunk from just before the host writes it until the owner has decoded its event.
func (b *bench) chunkToStream(ctx context.Context) error {
	const maxDelay, maxEvents = 25 * time.Millisecond, 30
	const chunkBytes, millisApart = 40, 10
	c, err := b.openChat(ctx)
	if err != nil {
		return err
	}
	defer c.stop()
	chunks := b.shrunk(2000, 2)
	// Without the pause, the last chunks would come with the answer and in no event of progress.
	turn, err := c.turn(ctx, fmt.Sprintf("STREAM %d %d %d\nSLEEP 1000\nSAY Done.", chunks, chunkBytes, millisApart), "Done.")
	if err != nil {
		return err
	}
	delays := chunkDelays(turn.progress)
	if len(delays) != chunks {
		return fmt.Errorf("the stream showed %d of %d chunks", len(delays), chunks)
	}
	delay, most := median(delays), mostInASecond(turn.progress)
	b.print(line{work: "A chunk of text to the event stream", figure: millis(delay),
		target: fmt.Sprintf("at most %d ms", maxDelay.Milliseconds()), met: delay <= maxDelay})
	b.print(line{work: "The same: most events of progress in any second", figure: count(most), baseline: count(1000/millisApart) + " chunks",
		target: fmt.Sprintf("at most %d", maxEvents), met: most <= maxEvents})
	return nil
}

// stamp is the time in nanoseconds with which the scripted agent starts a chunk.
var stamp = regexp.MustCompile(`[0-9]{19}`)

// chunkDelays takes the first sight of each chunk, since an event may repeat earlier text.
func chunkDelays(events []shownProgress) (delays []time.Duration) {
	var latest int64
	for _, event := range events {
		for _, digits := range stamp.FindAllString(event.text, -1) {
			written, _ := strconv.ParseInt(digits, 10, 64) // The pattern has checked it.
			if written > latest {
				latest = written
				delays = append(delays, event.at.Sub(time.Unix(0, written)))
			}
		}
	}
	return delays
}

func mostInASecond(events []shownProgress) (most int) {
	first := 0
	for last, event := range events {
		for event.at.Sub(events[first].at) >= time.Second {
			first++
		}
		most = max(most, last-first+1)
	}
	return most
}
