package main

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"
)

const (
	megabyte = 1_000_000
	// leeway is how far time may exceed its share, and bounded memory may grow, from one size to the next.
	leeway = 1.5
)

// A flood is the cost of one turn that streams much text.
type flood struct {
	size      int
	took, cpu time.Duration
	peakMiB   float64
}

// longTurns shows how time and memory grow with the text that a turn streams.
func (b *bench) longTurns(ctx context.Context) error {
	const chunkBytes = 100
	inChunks, err := b.floods(ctx, "in chunks of 100 bytes", []int{1, 10, 100}, func(size int) string {
		return fmt.Sprintf("STREAM %d %d 0", size/chunkBytes, chunkBytes)
	})
	if err != nil {
		return err
	}
	ten, hundred := inChunks[1], inChunks[2]
	growth := hundred.peakMiB / ten.peakMiB
	b.print(line{"The same: memory", mebibytes(hundred.peakMiB), mebibytes(ten.peakMiB) + ", with " + ten.describeSize(),
		fmt.Sprintf("%.2f times", growth), fmt.Sprintf("at most %g times", leeway), growth <= leeway})

	// A line may have 32 MiB, so 100 MB cannot be one. The last row shows what a longer one costs.
	_, err = b.floods(ctx, "in one line", []int{1, 10, 30}, func(size int) string { return fmt.Sprintf("STREAM 1 %d 0", size) })
	if err != nil {
		return err
	}
	endless, _, err := b.flood(ctx, "ENDLESS", "it wrote a line of over")
	if err != nil {
		return err
	}
	b.print(line{work: "A line that never ends, until it is refused", figure: endless.describe()})
	return nil
}

// floods prints a row for each size in megabytes, and holds its time to that of the one before.
func (b *bench) floods(ctx context.Context, shape string, megabytes []int, scriptFor func(size int) string) ([]flood, error) {
	var floods []flood
	for i, full := range megabytes {
		size := b.shrunk(full*megabyte, full*100)
		f, answer, err := b.flood(ctx, scriptFor(size)+"\nSAY Done.", "Done.")
		if err != nil {
			return nil, err
		}
		if err := checkLength(answer, size); err != nil {
			return nil, err
		}
		f.size = size
		floods = append(floods, f)

		var row line
		if i > 0 {
			smaller := floods[i-1]
			row = atMost(leeway*float64(size)/float64(smaller.size), "", f.took, "with "+smaller.describeSize(), smaller.took)
		}
		row.work, row.figure = "A turn that streams "+f.describeSize()+" "+shape, f.describe()
		b.print(row)
	}
	return floods, nil
}

// flood starts a `wigwag up` for one turn, so that the peak of its memory is that turn's.
func (b *bench) flood(ctx context.Context, script, lastWords string) (f flood, answer string, err error) {
	c, err := b.openChat(ctx)
	if err != nil {
		return f, "", err
	}
	defer c.stop()
	var turn watchedTurn
	f.cpu, err = c.cpuDuring(func() (err error) {
		turn, err = c.turn(ctx, script, lastWords)
		return err
	})
	if err != nil {
		return f, "", err
	}
	f.took = turn.ended.Sub(turn.began)
	f.peakMiB, err = c.peakMiB()
	return f, turn.answer, err
}

var leftOut = regexp.MustCompile(`\[([0-9]+)\s*bytes`)

// checkLength makes sure that what was posted, and what it says is left out, add up to what was streamed.
func checkLength(answer string, streamed int) error {
	// The note of a gap adds some bytes, and each part may lose a line feed.
	const slack = 200
	accounted := len(answer)
	if note := leftOut.FindStringSubmatch(answer); note != nil {
		missing, _ := strconv.Atoi(note[1]) // The pattern has checked it.
		accounted += missing
	}
	if accounted < streamed-slack || accounted > streamed+slack {
		return fmt.Errorf("the answer accounts for %d bytes of %d", accounted, streamed)
	}
	return nil
}

func (f flood) describeSize() string { return humanize.SI(float64(f.size), "B") }

func (f flood) describe() string {
	return fmt.Sprintf("%s (%d ms of CPU), in %s", millis(f.took), f.cpu.Milliseconds(), mebibytes(f.peakMiB))
}
