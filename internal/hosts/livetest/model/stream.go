package model

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
)

// tokens is what every request and every answer is said to cost.
const tokens = 10

// writeEvents sends server-sent events. An object with a "type" is sent under that name.
func writeEvents(w http.ResponseWriter, events ...any) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if fields, _ := event.(Object); fields["type"] != nil {
			fmt.Fprintf(w, "event: %s\n", fields["type"])
		}
		fmt.Fprintf(w, "data: %s\n\n", textOf(event))
	}
}

// chunks cuts a text as a model streams it, so that whoever reads it has to put it together.
func chunks(text string) []string { return strings.SplitAfter(text, " ") }

func newID(prefix string) string { return prefix + "_" + rand.Text() }
