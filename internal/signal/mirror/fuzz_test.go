package mirror

import (
	"maps"
	"slices"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/search"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

// FuzzReadEnvelope needs no database, and so gets much farther than FuzzIngest.
func FuzzReadEnvelope(f *testing.F) {
	for _, line := range signalclitest.RecordedEnvelopes() {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		n, err := signalcli.ParseNotification(line)
		if err != nil {
			return
		}
		for _, e := range readEnvelope(&n.Envelope).events {
			if e.check() != nil || e.Content.isEmpty() {
				continue
			}
			// The scrub works out from the stored content what to take out of the index.
			var read version
			if err := read.Scan(e.Content.encode()); err != nil || read.folded() != e.Content.folded() {
				t.Fatalf("stored %+v, read %+v, %v", e.Content, read.Content, err)
			}
			directory{}.show(read.Content)
			query, err := search.Parse(read.Text)
			if err != nil {
				continue // The text is blank, or too long for a query.
			}
			indexed := slices.Sorted(maps.Keys(tokenSet(read.Content)))
			for _, gram := range search.GramsOfTerms(query.Terms()...) {
				if _, found := slices.BinarySearch(indexed, gram); !found {
					t.Fatalf("%q would not find itself, for want of %q", read.folded(), gram)
				}
			}
		}
	})
}

func FuzzIngest(f *testing.F) {
	for _, line := range signalclitest.RecordedEnvelopes() {
		f.Add(line)
	}
	shared := newFixture(f, Options{})
	shared.ingest(signalclitest.RecordedEnvelopes()...)
	f.Fuzz(func(t *testing.T, line []byte) {
		shared.t = t
		shared.ingest(line)
		shared.scrub()
		before := shared.everything()
		shared.ingest(line)
		shared.equal("after a repeat", shared.everything(), before)
	})
}
