package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/hub/client"
	"github.com/wigwag-mcp/wigwag/internal/loop"
)

// largeFile shows what the largest file costs the hub, and those who write meanwhile.
func (b *bench) largeFile(ctx context.Context) error {
	const mostAddedMiB, slowestPost = 30, 100 * time.Millisecond
	size := int64(b.shrunk(attachment.MaxBytes, 1))
	h, err := b.newHub(ctx, 2)
	if err != nil {
		return err
	}
	defer h.stop()
	sender, reader := h.Agents[0], h.Agents[1]
	quiet, err := h.postDuring(ctx, reader, func() error {
		loop.Sleep(ctx, time.Second/time.Duration(b.shrink))
		return nil
	})
	if err != nil {
		return err
	}
	beforeMiB, err := h.peakMiB()
	if err != nil {
		return err
	}

	var up, down time.Duration
	busy, err := h.postDuring(ctx, reader, func() (err error) {
		up, down, err = h.sendAndFetch(ctx, sender, size)
		return err
	})
	if err != nil {
		return err
	}
	afterMiB, err := h.peakMiB()
	if err != nil {
		return err
	}
	added := afterMiB - beforeMiB
	b.print(line{work: "A file of " + attachment.SizeInWords(size) + ", up and down", figure: millis(up) + " and " + millis(down)})
	b.print(line{"The same: memory", mebibytes(afterMiB), mebibytes(beforeMiB) + ", before", mebibytes(added) + " more",
		fmt.Sprintf("under %d MiB more", mostAddedMiB), added < mostAddedMiB})
	b.print(line{fmt.Sprintf("The same: slowest of %d posts meanwhile", len(busy)), millis(slices.Max(busy)), millis(slices.Max(quiet)) + ", with no file", "",
		"under 100 ms", slices.Max(busy) < slowestPost})
	return nil
}

// postDuring has the owner write to an agent for as long as work runs, and returns how long each post took.
func (h *servedHub) postDuring(ctx context.Context, to agent, work func() error) (took []time.Duration, err error) {
	const pause = 5 * time.Millisecond
	ended := make(chan error, 1)
	go func() { ended <- work() }()
	for {
		began := time.Now()
		if err := h.post(ctx, to, "meanwhile"); err != nil {
			return nil, err
		}
		took = append(took, time.Since(began))
		select {
		case err := <-ended:
			return took, err
		case <-time.After(pause):
		}
	}
}

// sendAndFetch uploads random bytes, which no database can compress, and checks that they come back.
func (h *servedHub) sendAndFetch(ctx context.Context, sender agent, size int64) (up, down time.Duration, err error) {
	asAgent, err := client.New(h.Listening, sender.Key)
	if err != nil {
		return 0, 0, err
	}
	sent, fetched := sha256.New(), sha256.New()
	content := io.TeeReader(io.LimitReader(rand.NewChaCha8([32]byte{}), size), sent)
	began := time.Now()
	file, err := asAgent.Upload(ctx, attachment.Upload{Name: "large.bin", Size: size, Body: content})
	if err != nil {
		return 0, 0, err
	}
	up = time.Since(began)

	body, err := asAgent.Download(ctx, file.ID)
	if err != nil {
		return 0, 0, err
	}
	defer body.Close()
	if _, err := io.Copy(fetched, body); err != nil {
		return 0, 0, err
	}
	if !slices.Equal(sent.Sum(nil), fetched.Sum(nil)) {
		return 0, 0, errors.New("the file came back changed")
	}
	return up, time.Since(began) - up, nil
}
