package hook

// This file asks the owner Claude Code's multiple-choice questions, one at a time.

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/credential"
	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// maxQuestions is well above the four that Claude Code allows.
const maxQuestions = 20

type question struct {
	Question    string
	Options     []struct{ Label, Description, Preview string }
	MultiSelect bool
}

var errOddQuestions = fault.Invalid("The questions cannot be read.")

// questions reads a call of [questionTool].
func (e event) questions() ([]question, error) {
	var input struct{ Questions []question }
	if err := json.Unmarshal(e.Input, &input); err != nil {
		return nil, errOddQuestions
	}
	if len(input.Questions) == 0 || len(input.Questions) > maxQuestions {
		return nil, errOddQuestions
	}
	return input.Questions, nil
}

// askQuestions returns no decision unless the owner has answered all of them, or declined one.
func (v *invocation) askQuestions(ctx context.Context) (*decision, error) {
	questions, err := v.event.questions()
	if err != nil {
		return nil, err
	}
	answers := map[string]string{}
	for i, next := range questions {
		heading := v.Host.Title + " asks" + v.event.inFolder()
		if len(questions) > 1 {
			heading += fmt.Sprintf(" (%d of %d)", i+1, len(questions))
		}
		outcome, err := v.put(ctx, next.spec(heading))
		if outcome.Status == request.Declined {
			return deny("The user declined to answer this from their phone.", outcome.Answer), err
		}
		if outcome.Status != request.Answered {
			return nil, err
		}
		answers[next.Question] = next.readAnswer(outcome.Answer)
	}
	return v.event.withAnswers(answers)
}

// labels are the options as the owner is shown them.
func (q question) labels() []string {
	labels := make([]string, len(q.Options))
	for i, option := range q.Options {
		// A channel drops a blank option, which would shift the numbers of the rest.
		labels[i] = cmp.Or(text.OneLine(credential.Mask(option.Label)), fmt.Sprint("Option ", i+1))
	}
	return labels
}

func (q question) spec(heading string) request.Spec {
	labels := q.labels()
	var details []string
	for i, option := range q.Options {
		if about := strings.TrimSpace(option.Description + "\n" + option.Preview); about != "" {
			details = append(details, fmt.Sprintf("%d. %s: %s", i+1, labels[i], about))
		}
	}
	if q.MultiSelect {
		details = append(details, request.SeveralHint)
	}
	subject := heading + ":\n" + q.Question + "\n\n" + strings.Join(details, "\n")
	return request.Spec{Kind: request.Question, Subject: strings.TrimSpace(credential.Mask(subject)), Options: labels}
}

// readAnswer gives the options that an answer names in the host's own spelling, and any other answer as it is.
func (q question) readAnswer(answer string) string {
	if !q.MultiSelect {
		if number := request.ChooseOne(q.labels(), answer); number != 0 {
			return q.Options[number-1].Label
		}
		return answer
	}
	var chosen []string
	for _, number := range request.ChooseSeveral(q.labels(), answer) {
		label := q.Options[number-1].Label
		if strings.Contains(label, ",") {
			label = strconv.Quote(label) // So does Claude Code's own dialog.
		}
		chosen = append(chosen, label)
	}
	return cmp.Or(strings.Join(chosen, ", "), answer)
}

// withAnswers allows the call, with the answers added to its input.
func (e event) withAnswers(answers map[string]string) (*decision, error) {
	var input map[string]any
	if err := json.Unmarshal(e.Input, &input); err != nil {
		return nil, errOddQuestions
	}
	input["answers"] = answers
	answered := allow()
	var err error
	answered.UpdatedInput, err = json.Marshal(input)
	return answered, err
}
