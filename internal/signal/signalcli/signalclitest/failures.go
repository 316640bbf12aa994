package signalclitest

import (
	"encoding/json"
	"strings"
)

// RecordedFailure is a row of failures.jsonl. It has a request with its responses, or what signal-cli logged.
type RecordedFailure struct {
	Name, Request     string
	Responses, Stderr []string
}

// Failure returns the recorded failure whose name starts with prefix.
func Failure(prefix string) RecordedFailure {
	for _, line := range RecordedLines("failures.jsonl") {
		var row RecordedFailure
		if err := json.Unmarshal(line, &row); err != nil {
			panic(err)
		}
		if strings.HasPrefix(row.Name, prefix) {
			return row
		}
	}
	panic("no recorded failure is named " + prefix)
}

// Log is what signal-cli wrote to standard error, without the last line's end.
func (f RecordedFailure) Log() string { return strings.Join(f.Stderr, "\n") }
