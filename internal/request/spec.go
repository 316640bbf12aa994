package request

import (
	"cmp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// Kind says what the owner is asked for.
type Kind string

const (
	Approval Kind = "approval"
	Question Kind = "question"
)

// Spec is what the owner is asked. A hook sends it to a hub as JSON.
type Spec struct {
	Kind Kind `json:"kind"`
	// Subject is the question, or what is to be approved, in the asker's own words.
	// Channels show [Spec.Text] instead, which also covers an Action.
	Subject string `json:"subject,omitempty"`
	// Action is a tool call to approve. It takes the place of Subject.
	Action *Action `json:"tool_call,omitempty"`
	// Context helps the owner to decide on an approval.
	Context string `json:"context,omitempty"`
	// Options are the answers that a question offers.
	Options []string `json:"options,omitempty"`
	// Choices are further ways to approve, in the asker's words, such as "Always allow this command".
	// The owner picks one by its number. A plain yes never picks any, and means this once.
	Choices []string `json:"choices,omitempty"`
	// MustChoose says that there is no plain yes, so an approval has to pick one of Choices.
	MustChoose bool `json:"must_choose,omitempty"`
	// LongAction lets Action have [MaxLongAction] characters, since a host may ask to write a whole file.
	LongAction bool `json:"long_action,omitempty"`
	// Expiry is how long the request stays open. Zero means [DefaultExpiry].
	Expiry time.Duration `json:"-"`
}

// Text is the question, or what is to be approved, as plain text.
func (s Spec) Text() string {
	if s.Action != nil {
		return s.Action.Text()
	}
	return s.Subject
}

// Clean normalises what an agent sent, and then validates it. It trims the texts,
// gives them Unix line ends, drops empty options and fills in the default expiry.
// It never changes an Action, which has to be shown exactly.
func (s Spec) Clean() (Spec, error) {
	if s.Kind == Approval {
		s.Subject = tidyApprovalText(s.Subject)
	} else {
		s.Subject = Tidy(s.Subject)
	}
	s.Context = tidyApprovalText(s.Context)
	s.Options = TidyOptions(s.Options)
	s.Expiry = cmp.Or(s.Expiry, DefaultExpiry)
	if err := s.Validate(); err != nil {
		return Spec{}, err
	}
	return s, nil
}

// Tidy trims text, and turns its Windows line ends into line feeds.
func Tidy(text string) string {
	return strings.TrimSpace(withLineFeeds(text))
}

// tidyApprovalText is [Tidy] for text that may hold a command. It trims only what a shell
// ignores too. Other spacing, such as a no-break space, is part of a word there, so the owner must get it.
func tidyApprovalText(text string) string {
	return strings.Trim(withLineFeeds(text), " \t\n")
}

func withLineFeeds(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// Validate refuses a request that is malformed or past a limit. Its messages use
// the names of the tools' arguments, which are the same on the hub and on Signal.
func (s Spec) Validate() error {
	if err := s.validateShape(); err != nil {
		return err
	}
	subject := s.Text()
	if strings.TrimSpace(subject) == "" {
		return fault.Invalid("%s is blank. Give 1 to %d characters.", s.SubjectName(), MaxText)
	}
	if err := validateText(s.SubjectName(), s.TextLimit(), subject); err != nil {
		return err
	}
	if err := s.validateChoices(); err != nil {
		return err
	}
	if err := validateText("context", MaxText, s.Context); err != nil {
		return err
	}
	if len(s.Options) > MaxOptions {
		return fault.Invalid("options has %d items, and the limit is %d. Offer fewer.", len(s.Options), MaxOptions)
	}
	if err := validateText("options", MaxText, s.Options...); err != nil {
		return err
	}
	if s.Expiry < 0 || s.Expiry > MaxExpiry {
		return errExpiry
	}
	return nil
}

// TextLimit is the most characters that [Spec.Text] may have.
func (s Spec) TextLimit() int {
	if s.LongAction && s.Action != nil {
		return MaxLongAction
	}
	return MaxText
}

func (s Spec) validateChoices() error {
	switch {
	case s.Kind == Question && len(s.Choices) > 0:
		return fault.Invalid("A question has no choices. Give it options, or ask for approval.")
	case s.MustChoose && len(s.Choices) == 0:
		return fault.Invalid("must_choose needs choices. Give some, or leave it out.")
	case len(s.Choices) > MaxChoices:
		return fault.Invalid("choices has %d items, and the limit is %d. Offer fewer.", len(s.Choices), MaxChoices)
	}
	// A blank one cannot be dropped as an option is, since the owner's pick comes back as a number.
	for i, choice := range s.Choices {
		if strings.TrimSpace(choice) == "" {
			return fault.Invalid("Choice %d is blank. Say in it what it allows.", i+1)
		}
	}
	return validateText("choices", MaxText, s.Choices...)
}

// validateShape refuses parts that do not go together.
func (s Spec) validateShape() error {
	switch {
	case s.Kind != Approval && s.Kind != Question:
		return fault.Invalid("A request is an approval or a question. Make it one of them.")
	case s.Kind == Approval && len(s.Options) > 0:
		return fault.Invalid("An approval has no options. Leave them out, or ask a question.")
	case s.Action == nil:
		return nil
	case s.Kind == Question:
		return fault.Invalid("A question has no tool_call. Leave it out, or ask for approval.")
	case s.Subject != "":
		// One channel could otherwise show the words while another shows the call.
		return fault.Invalid("With tool_call, action must be empty, since its text is made from the call. Put your own words in context.")
	}
	return s.Action.validate()
}

// SubjectName names the tool argument that [Spec.Text] comes from, for use in a refusal.
func (s Spec) SubjectName() string {
	switch {
	case s.Action != nil:
		return "tool_call"
	case s.Kind == Question:
		return "question"
	}
	return "action"
}

// validateText checks the parts of one argument, which count towards its limit together.
func validateText(name string, limit int, parts ...string) error {
	length := 0
	for _, part := range parts {
		if !utf8.ValidString(part) {
			return fault.Invalid("%s is not valid UTF-8. Send it as UTF-8.", name)
		}
		length += utf8.RuneCountInString(part)
	}
	if length > limit {
		return fault.Invalid("%s has %d characters, and the limit is %d. Shorten it.", name, length, limit)
	}
	return nil
}

const maxExpirySeconds = int(MaxExpiry / time.Second)

var errExpiry = fault.Invalid("expires_in_seconds must be 1 to %d, which is 30 days. Leave it out for a day.", maxExpirySeconds)

// ParseExpiry reads a tool's expires_in_seconds, where 0 stands for [DefaultExpiry].
func ParseExpiry(seconds int) (time.Duration, error) {
	// The range is checked in seconds, since a huge number would overflow a duration.
	if seconds < 0 || seconds > maxExpirySeconds {
		return 0, errExpiry
	}
	return cmp.Or(time.Duration(seconds)*time.Second, DefaultExpiry), nil
}
