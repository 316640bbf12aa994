// Package work describes what an agent shows of its work: where it runs, how a
// turn is going and what the turn did. It also holds the owner's commands, and
// the calls that a runner makes to a hub.
//
// The hub, the bridge and the runner share these types, so that the runner needs
// none of the hub's rules. The JSON names are public interface. It does no I/O.
package work

import "github.com/wigwag-mcp/wigwag/internal/request"

// Limits. Text is counted in characters, unless the name says bytes.
const (
	// MaxText bounds a post, and the text of a [Report].
	MaxText = 20_000
	// MaxLine bounds a step's title, a command's description and a mode's name.
	MaxLine = 500
	// MaxQueued bounds the messages that wait behind a turn in one chat.
	MaxQueued = 100
	// MaxRecordBytes bounds a [Record], as JSON.
	MaxRecordBytes = 64 << 10
	// MaxWorkplaceBytes bounds a [Workplace], as JSON.
	MaxWorkplaceBytes = 64 << 10
)

// Workplace is where a runner runs an agent.
type Workplace struct {
	Host     string     `json:"host" jsonschema:"The program that runs it, such as Claude Code."`
	Folder   string     `json:"folder"`
	Mode     string     `json:"mode,omitempty" jsonschema:"The mode of a chat that is not in chat_modes, if it is known."`
	Modes    []ChatMode `json:"chat_modes,omitempty"`
	Commands []Command  `json:"commands,omitempty" jsonschema:"The owner's commands, and then the host's."`
}

// ChatMode is the mode of the agent's session in one chat.
type ChatMode struct {
	ChatID string `json:"chat_id"`
	Mode   string `json:"mode"`
	// Unattended says that the host may act in it without asking the owner.
	Unattended bool `json:"unattended,omitempty" jsonschema:"The host does not ask before it acts."`
}

// Report is how an agent's turn in one chat is going. Each replaces the one before.
type Report struct {
	ChatID string `json:"chat_id" jsonschema:"the chat that you are working for"`
	Step   string `json:"step,omitempty" jsonschema:"what you are doing now, in one line"`
	Text   string `json:"text,omitempty" jsonschema:"your answer so far, or its end; up to 20,000 characters"`
	Done   bool   `json:"done,omitempty" jsonschema:"take the report away; a reply in that chat does so too"`
}

// Record is what a turn did. It is posted with the turn's answer.
type Record struct {
	Steps     []Step             `json:"steps,omitempty"`
	MoreSteps int                `json:"more_steps,omitempty" jsonschema:"How many earlier steps are left out."`
	Files     []request.FileDiff `json:"files,omitempty" jsonschema:"The changes, in order. A file may come more than once, and lines is empty where a diff did not fit."`
	MoreFiles int                `json:"more_files,omitempty" jsonschema:"How many further changes are left out."`
}

// Step is one tool call of a turn, or a remark of the host's.
type Step struct {
	Title  string     `json:"title"`
	Status StepStatus `json:"status"`
}

// StepStatus says how a [Step] ended.
type StepStatus string

const (
	StepDone       StepStatus = "done"
	StepFailed     StepStatus = "failed"
	StepDeclined   StepStatus = "declined"
	StepUnfinished StepStatus = "unfinished"
	// StepRemark is no tool call, but something that the host had to say.
	StepRemark StepStatus = "remark"
)

// StepStatuses lists every [StepStatus].
var StepStatuses = []StepStatus{StepDone, StepFailed, StepDeclined, StepUnfinished, StepRemark}
