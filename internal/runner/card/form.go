package card

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/runner/acp"
	"github.com/wigwag-mcp/wigwag/internal/runner/transcript"
	"github.com/wigwag-mcp/wigwag/internal/text"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

const (
	// MaxQuestions bounds the fields of one form.
	MaxQuestions = 20
	maxOption    = work.MaxText / request.MaxOptions
	// skip is the option that leaves an optional field empty.
	skip = "Skip"
)

// A Question is one field of a host's form.
type Question struct {
	name string
	field
	// intro is the form's message, and count says "1 of 3" where it has several questions.
	intro, count string
	required     bool
	// otherField takes an answer that is none of the options, if the form has such a field.
	otherField string
}

// field is the JSON Schema of a form's field.
type field struct {
	Type, Title, Description string
	values
	Items values
	Meta  struct{ Codex struct{ IsSecret bool } } `json:"_meta"`
}

// values are the ways in which a schema lists what it allows.
type values struct {
	Enum         []string
	OneOf, AnyOf []value
}

type value struct{ Const, Title, Description string }

func (v values) list() []value {
	listed := slices.Concat(v.OneOf, v.AnyOf)
	for _, constant := range v.Enum {
		listed = append(listed, value{Const: constant})
	}
	return listed
}

// Questions reads a form. It fails if the form cannot be filled in through a chat.
func Questions(form acp.Form) ([]Question, error) {
	if form.Mode != "" && form.Mode != "form" {
		return nil, errors.New("it has to be opened in a browser at the desk")
	}
	fields, err := fieldsInOrder(form.Schema.Properties)
	if err != nil {
		return nil, errors.New("its form cannot be read")
	}
	var questions []Question
	for _, next := range fields {
		if next.Meta.Codex.IsSecret {
			return nil, errors.New("it asks for a secret, which a chat would keep")
		}
		if last := len(questions) - 1; last >= 0 && next.isOtherFieldOf(questions[last]) {
			questions[last].otherField = next.name
			continue
		}
		next.intro = form.Message
		next.required = slices.Contains(form.Schema.Required, next.name)
		questions = append(questions, next)
	}
	if len(questions) > MaxQuestions {
		return nil, fmt.Errorf("it has over %d questions", MaxQuestions)
	}
	for i := range questions {
		if len(questions[i].options()) >= request.MaxOptions {
			return nil, fmt.Errorf("a question has over %d options", request.MaxOptions-1)
		}
		if len(questions) > 1 {
			questions[i].count = fmt.Sprintf("Question %d of %d", i+1, len(questions))
		}
	}
	return questions, nil
}

// fieldsInOrder reads token by token, since a map would lose the order of the questions.
func fieldsInOrder(properties json.RawMessage) ([]Question, error) {
	if len(properties) == 0 {
		return nil, nil
	}
	decoder := json.NewDecoder(bytes.NewReader(properties))
	if _, err := decoder.Token(); err != nil {
		return nil, err
	}
	var fields []Question
	for decoder.More() {
		name, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		next := Question{name: fmt.Sprint(name)}
		if err := decoder.Decode(&next.field); err != nil {
			return nil, err
		}
		fields = append(fields, next)
	}
	return fields, nil
}

// isOtherFieldOf recognizes the box for the user's own words, which Claude Code and Codex put after a list of options.
func (q Question) isOtherFieldOf(before Question) bool {
	isText := q.Type == "string" && len(q.options()) == 0
	return isText && len(before.options()) > 0 && (q.name == before.name+"_custom" || q.name == before.name+"_note")
}

func (q Question) options() []value {
	switch q.Type {
	case "boolean":
		return []value{{Const: "true", Title: "Yes"}, {Const: "false", Title: "No"}}
	case "array":
		return q.Items.list()
	}
	return q.list()
}

func (q Question) optionNames() []string {
	var names []string
	for i, option := range q.options() {
		names = append(names, cmp.Or(transcript.Line(cmp.Or(option.Title, option.Const), maxOption), fmt.Sprint("Option ", i+1)))
	}
	return names
}

// canSkip is false for a question with an other field, since hosts mark that as optional only so that either may be filled.
func (q Question) canSkip() bool { return !q.required && q.otherField == "" }

// Ask is the request for the question. hint, if any, says what was wrong with the last answer.
func (q Question) Ask(hint string) work.Ask {
	lines := []string{hint, q.intro, q.count}
	// Hosts repeat the question in several of these.
	for _, line := range []string{q.Title, q.Description} {
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	hasOwnWords := q.Title != "" || q.Description != ""
	introIsQuestion := q.intro != "" && q.count == ""
	if !hasOwnWords && !introIsQuestion {
		lines = append(lines, q.name)
	}
	names := q.optionNames()
	for i, option := range q.options() {
		if option.Description != "" {
			lines = append(lines, names[i]+": "+option.Description)
		}
	}
	if q.Type == "array" {
		lines = append(lines, request.SeveralHint)
	}
	if q.canSkip() {
		names = append(names, skip)
	}
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "" })
	question := text.Shorten(transcript.Clean(strings.Join(lines, "\n")), work.MaxText-1)
	return work.Ask{Kind: request.Question, Subject: cmp.Or(question, "The host asks for an answer."), Options: names}
}

// Fill puts the owner's answer in a form's content. If it does not fit, the result is a hint for asking again.
func (q Question) Fill(content map[string]any, answer string) (hint string) {
	if len(q.options()) > 0 {
		return q.fillWithOptions(content, answer)
	}
	if q.isSkip(answer) {
		return ""
	}
	if q.Type != "number" && q.Type != "integer" {
		content[q.name] = answer
		return ""
	}
	const noNumber = "That is no number. Write it in digits."
	number, err := strconv.ParseFloat(text.FoldName(answer), 64)
	if err != nil {
		return noNumber
	}
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return noNumber
	}
	if q.Type == "integer" && number != math.Trunc(number) {
		return "That is no whole number. Write it in digits."
	}
	content[q.name] = number
	return ""
}

func (q Question) isSkip(answer string) bool { return q.canSkip() && strings.EqualFold(answer, skip) }

func (q Question) fillWithOptions(content map[string]any, answer string) (hint string) {
	chosen, found := q.choose(answer)
	switch {
	case found && q.Type == "array":
		content[q.name] = chosen
	case found && q.Type == "boolean":
		content[q.name] = chosen[0] == "true"
	case found:
		content[q.name] = chosen[0]
	case q.isSkip(answer):
	case q.otherField != "":
		content[q.otherField] = answer
	default:
		return "The host takes only one of the options."
	}
	return ""
}

// choose returns the values of the options that an answer names.
func (q Question) choose(answer string) (chosen []string, found bool) {
	if one, found := q.chooseOne(answer); found {
		return []string{one}, true
	}
	if q.Type != "array" {
		return nil, false
	}
	for _, number := range request.ChooseSeveral(q.optionNames(), answer) {
		chosen = append(chosen, q.options()[number-1].Const)
	}
	return chosen, len(chosen) > 0
}

func (q Question) chooseOne(answer string) (constant string, found bool) {
	number := request.ChooseOne(q.optionNames(), answer)
	switch {
	case number != 0:
		return q.options()[number-1].Const, true
	case q.Type == "boolean" && request.IsYes(answer):
		return "true", true
	case q.Type == "boolean" && request.IsNo(answer):
		return "false", true
	}
	return "", false
}

// Confirmation is the request for a form that has no fields, and so asks only for a yes.
func Confirmation(form acp.Form) work.Ask {
	subject := transcript.Exact(form.Message)
	return work.Ask{Kind: request.Approval, Subject: cmp.Or(strings.TrimSpace(subject), "The host asks whether to go on.")}
}
