// Command bench measures the wigwag binary, each figure beside a baseline from
// the same run, and prints a Markdown table. It needs Linux's /proc.
//
// A wrong answer ends the run; a missed target does not. See docs/performance.md.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/wigwag-mcp/wigwag/internal/runner/acptest"
)

type row struct {
	name    string
	measure func(*bench, context.Context) error
}

var rows = []row{
	{"start", (*bench).start},
	{"search", (*bench).searchAgainstScan},
	{"mirror", (*bench).mirrorGrowth},
	{"signal", (*bench).mirrorCPU},
	{"check", (*bench).checkRate},
	{"reply", (*bench).replyRate},
	{"post", (*bench).postToWaiter},
	{"postcpu", (*bench).postCPU},
	{"hubsearch", (*bench).searchLargeHub},
	{"beside", (*bench).besideHeavyWork},
	{"history", (*bench).hubGrowth},
	{"inbox", (*bench).inboxGrowth},
	{"stream", (*bench).streamBytes},
	{"waiters", (*bench).manyWaiters},
	{"file", (*bench).largeFile},
	{"unfinished", (*bench).unfinishedRequests},
	{"prompt", (*bench).postToPrompt},
	{"chunk", (*bench).chunkToStream},
	{"idle", (*bench).idleUp},
	{"flood", (*bench).longTurns},
}

// bench is one run.
type bench struct {
	// scratch is a folder that is removed after the run. seeds holds the large
	// databases, and is the same folder unless -seeds names another.
	scratch, seeds   string
	wigwag, baseline string
	// released is the wigwag that some rows compare with. Ask hasReleased first.
	released string
	// postgres is the URL of a server on which a database may be created, or empty.
	postgres string
	// agent is the scripted ACP agent.
	agent  string
	shrink int
	out    io.Writer
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, out io.Writer) (err error) {
	var names []string
	for _, r := range rows {
		names = append(names, r.name)
	}
	b := &bench{out: out}
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	only := flags.String("rows", strings.Join(names, ","), "measure these `rows`")
	flags.StringVar(&b.seeds, "seeds", "", "keep the large databases in this `folder` for later runs; empty it after a change of schema")
	flags.StringVar(&b.wigwag, "wigwag", "", "measure this `binary` instead of building one")
	flags.StringVar(&b.baseline, "baseline", "", "compare with this `binary` instead of building bench/baseline")
	flags.StringVar(&b.released, "released", "", "compare with this `binary` of wigwag "+releasedVersion+" instead of building it, or with "+noRelease)
	flags.StringVar(&b.postgres, "postgres", "", "also search on the PostgreSQL server at this `URL`, in a database that is made and dropped")
	flags.StringVar(&b.agent, "agent", "", "run this `binary` as the scripted ACP agent instead of building it")
	flags.IntVar(&b.shrink, "shrink", 1, "divide sizes and times by `N`; targets are judged only at 1")
	if err := flags.Parse(args); err != nil {
		return err
	}
	chosen := strings.Split(strings.ToLower(strings.ReplaceAll(*only, " ", "")), ",")
	isUnknown := func(name string) bool { return !slices.Contains(names, name) }
	if flags.NArg() > 0 || slices.ContainsFunc(chosen, isUnknown) {
		return fmt.Errorf("give -rows some of %s, and no other argument", strings.Join(names, ","))
	}
	if b.shrink < 1 {
		return fmt.Errorf("-shrink is %d; give 1 or more", b.shrink)
	}

	if b.scratch, err = os.MkdirTemp("", "wigwag-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	b.seeds = cmp.Or(b.seeds, b.scratch)
	if b.wigwag, err = b.build(ctx, "cmd/wigwag", b.wigwag); err != nil {
		return err
	}
	if b.baseline, err = b.build(ctx, "bench/baseline", b.baseline); err != nil {
		return err
	}
	if b.agent, err = b.build(ctx, acptest.Package, b.agent); err != nil {
		return err
	}
	b.printHead()
	for _, r := range rows {
		if slices.Contains(chosen, r.name) {
			if err := r.measure(b, ctx); err != nil {
				return fmt.Errorf("%s: %w", r.name, err)
			}
		}
	}
	return nil
}

// shrunk divides a size or count by -shrink, but never below least.
func (b *bench) shrunk(full, least int) int { return max(full/b.shrink, least) }
