package runner

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/markdown"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/runner/acp"
	"github.com/wigwag-mcp/wigwag/internal/runner/transcript"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// This file lists the modes or models that a host offers, and finds the one that the owner has typed.

// choose finds the value that the owner means by its id, its name or its number in [listValues].
func choose(setting acp.Setting, typed string) (acp.Value, bool) {
	wanted := foldValue(typed)
	if wanted == "" {
		return acp.Value{}, false
	}
	// One value's id wins over another's name.
	for _, value := range setting.Values {
		if foldValue(value.ID) == wanted {
			return value, true
		}
	}
	for _, value := range setting.Values {
		if foldValue(value.Name) == wanted {
			return value, true
		}
	}
	if number := request.NumberInList(typed, len(setting.Values)); number != 0 {
		return setting.Values[number-1], true
	}
	return acp.Value{}, false
}

var separatorsAndQuotes = strings.NewReplacer(" ", "", "-", "", "_", "", "`", "", `"`, "", "“", "", "”", "")

// foldValue is equal for all the ways of typing a value, such as acceptEdits and "Accept edits."
func foldValue(name string) string {
	return separatorsAndQuotes.Replace(strings.TrimRight(text.FoldName(name), "."))
}

// listValues lists a setting's values, after a sentence.
func listValues(setting acp.Setting) string {
	const most = 50
	list := "\n"
	for i, value := range setting.Values[:min(len(setting.Values), most)] {
		list += "\n" + strconv.Itoa(i+1) + ". " + markdown.InlineCode(transcript.Line(value.ID, maxDescription))
		if value.Name != "" && !strings.EqualFold(value.Name, value.ID) {
			list += " " + transcript.Line(value.Name, maxName)
		}
		if value.Description != "" {
			list += ": " + transcript.Line(value.Description, maxDescription)
		}
	}
	if len(setting.Values) > most {
		list += fmt.Sprintf("\n\n%d more can be chosen by name.", len(setting.Values)-most)
	}
	return list
}
