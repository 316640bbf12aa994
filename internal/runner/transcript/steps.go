package transcript

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/runner/acp"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

const (
	// MaxSteps and MaxFiles bound a record. It has the last steps, and the first changes.
	MaxSteps = 100
	MaxFiles = 100
	maxTitle = 200
	// stepsBytes and diffsBytes are the shares of [work.MaxRecordBytes]. The rest is for the files' names.
	stepsBytes, diffsBytes = 16 << 10, 36 << 10
)

// steps are the tool calls of a turn, and the changes that they made.
type steps struct {
	list      []*step
	moreSteps int

	files     []request.FileDiff
	moreFiles int
	diffBytes int
}

type step struct {
	// call has the input and content only until the call has ended.
	call acp.ToolCall
	// diffs are the last that the call had. OpenCode leaves them out of the update that ends a call.
	diffs []acp.Diff
	work.Step
	// ended says that its Status is final.
	ended bool
}

// AddToolCall starts a call or updates it, and returns all that is known of it.
func (t *Transcript) AddToolCall(update acp.ToolCall) acp.ToolCall {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.paused, t.thinking = true, false
	s := t.find(update.ID)
	if s == nil {
		s = &step{Step: work.Step{Status: work.StepUnfinished}}
		t.addStep(s)
	}
	call := s.call.With(update)
	s.call = call
	if diffs := call.Diffs(); len(diffs) > 0 {
		s.diffs = diffs
	}
	s.Title = Line(cmp.Or(call.Title, call.Name, call.Kind, "A tool"), maxTitle)

	// What a host has done counts, even if it was not allowed to.
	if call.Status == "completed" && s.Status != work.StepDone {
		s.Status, s.ended = work.StepDone, true
		t.addChanges(s.diffs)
	}
	if call.Status == "failed" && !s.ended {
		s.Status, s.ended = work.StepFailed, true
	}
	if s.ended {
		s.call.RawInput, s.call.Content, s.call.Locations, s.call.Title = nil, nil, nil, s.Title
		s.diffs = nil
	}
	return call
}

// Call returns what is known of a call, which may be nothing.
func (t *Transcript) Call(callID string) acp.ToolCall {
	t.mu.Lock()
	defer t.mu.Unlock()
	if s := t.find(callID); s != nil {
		return s.call
	}
	return acp.ToolCall{}
}

// Refuse ends a call that was not allowed, which its host would report as failed.
func (t *Transcript) Refuse(callID string, status work.StepStatus) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if s := t.find(callID); s != nil {
		s.Status, s.ended = status, true
	}
}

// AddRemark adds something that the host itself had to say.
func (t *Transcript) AddRemark(remark string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.addStep(&step{Step: work.Step{Title: Line(remark, maxTitle), Status: work.StepRemark}, ended: true})
}

func (s *steps) find(callID string) *step {
	for _, candidate := range slices.Backward(s.list) {
		if candidate.call.ID == callID && candidate.Status != work.StepRemark {
			return candidate
		}
	}
	return nil
}

func (s *steps) addStep(added *step) {
	s.list = append(s.list, added)
	if len(s.list) > MaxSteps {
		s.list = slices.Delete(s.list, 0, 1)
		s.moreSteps++
	}
}

func (s *steps) currentStep() string {
	for _, candidate := range slices.Backward(s.list) {
		if !candidate.ended {
			return candidate.Title
		}
	}
	return ""
}

func (s *steps) addChanges(diffs []acp.Diff) {
	for _, diff := range diffs {
		if len(s.files) == MaxFiles {
			s.moreFiles++
			continue
		}
		file := FileDiff(diff)
		file.Path = Line(file.Path, work.MaxLine)
		if size := jsonSize(file.Lines); s.diffBytes+size <= diffsBytes {
			s.diffBytes += size
		} else {
			file.Lines = ""
		}
		s.files = append(s.files, file)
	}
}

// Record returns what the turn did, or nil if it only talked.
func (t *Transcript) Record() *work.Record {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.list) == 0 {
		return nil
	}
	record := work.Record{MoreSteps: t.moreSteps, Files: slices.Clone(t.files), MoreFiles: t.moreFiles}
	for _, s := range t.list {
		record.Steps = append(record.Steps, s.Step)
	}
	for jsonSize(record.Steps) > stepsBytes {
		record.Steps = record.Steps[1:]
		record.MoreSteps++
	}
	for jsonSize(record) > work.MaxRecordBytes {
		record.Files = record.Files[:len(record.Files)-1]
		record.MoreFiles++
	}
	return &record
}

func jsonSize(value any) int {
	encoded, _ := json.Marshal(value) // Text and numbers always encode.
	return len(encoded)
}
