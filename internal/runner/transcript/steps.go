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
	// maxEndedCallBytes bounds what is kept of a call that has ended.
	maxEndedCallBytes = 32 << 10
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
	call acp.ToolCall
	// inputDropped says that call is no longer whole, since it had ended and was large.
	inputDropped bool
	// diffs are the last that the call had, until they are among the files. OpenCode leaves them out of the update that ends a call.
	diffs    []acp.Diff
	hasFiles bool
	work.Step
	// ended says that its Status is final.
	ended bool
}

// AddToolCall starts a call or updates it.
func (t *Transcript) AddToolCall(update acp.ToolCall) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.find(update.ID)
	switch {
	case s == nil, update.Starts && s.ended:
		s = t.startStep()
	case update.Starts:
		s.call, s.diffs = acp.ToolCall{}, nil
	}
	t.apply(s, update)
}

// AddPrompt takes the call of a permission prompt, which may give no more than an earlier call's id. It returns
// all that is known of that call. isWhole is false if some of that is no longer kept, so that it must not be shown.
func (t *Transcript) AddPrompt(prompted acp.ToolCall) (call acp.ToolCall, isWhole bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.find(prompted.ID)
	somethingLost := t.moreSteps > 0
	if s != nil {
		somethingLost = s.inputDropped
	}
	switch {
	case s == nil:
		s = t.startStep()
	case s.ended:
		// The host wants to try again, as when its sandbox has refused a command.
		earlier := s.call
		s = t.startStep()
		s.call, s.inputDropped = earlier, somethingLost
		s.call.Status = ""
	}
	call = s.call.With(prompted)
	t.apply(s, prompted)
	saysItAll := prompted.HasInput() || len(prompted.Content) > 0
	return call, saysItAll || !somethingLost
}

func (t *Transcript) startStep() *step {
	started := &step{Step: work.Step{Status: work.StepUnfinished}}
	t.addStep(started)
	return started
}

func (t *Transcript) apply(s *step, update acp.ToolCall) {
	t.paused, t.thinking = true, false
	s.call = s.call.With(update)
	if diffs := update.Diffs(); len(diffs) > 0 && !s.hasFiles {
		s.diffs = diffs
	}
	s.Title = Line(cmp.Or(s.call.Title, s.call.Name, s.call.Kind, "A tool"), maxTitle)

	switch {
	case s.call.Status == "completed":
		// What a host has done counts, even if it was not allowed to.
		s.Status, s.ended = work.StepDone, true
		t.addChanges(s.diffs)
		s.hasFiles = s.hasFiles || len(s.diffs) > 0
	case s.call.Status == "failed" && !s.ended:
		s.Status, s.ended = work.StepFailed, true
	}
	if !s.ended {
		return
	}
	s.diffs = nil
	if s.call.Size() > maxEndedCallBytes {
		s.call = acp.ToolCall{ID: s.call.ID, Name: s.call.Name, Kind: s.call.Kind, Status: s.call.Status, Title: s.Title}
		s.inputDropped = true
	}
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
	if len(s.list) <= MaxSteps {
		return
	}
	// One that is still open may yet be asked about, so it goes only if all are.
	oldest := max(0, slices.IndexFunc(s.list, func(candidate *step) bool { return candidate.ended }))
	s.list = slices.Delete(s.list, oldest, oldest+1)
	s.moreSteps++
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
