package web

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
)

// A parameter is a value that a route reads from its path, its query or a header.
type parameter struct {
	name string
	// in is inPath, inQuery or inHeader.
	in          string
	description string
	required    bool
	// schema is nil for any string.
	schema *jsonschema.Schema
	// alias tells two parameters of the same name apart in the OpenAPI document.
	alias string
}

const (
	inPath   = "path"
	inQuery  = "query"
	inHeader = "header"
)

var (
	idParam    = parameter{name: "id", in: inPath, required: true}
	limitParam = parameter{
		name: "limit", in: inQuery, description: fmt.Sprintf("A page holds at most %d.", hub.MaxOwnerPage),
		schema: &jsonschema.Schema{Type: "integer", Minimum: new(1.0)},
	}
	beforeParam       = parameter{name: "before", in: inQuery, description: "The id of the oldest item that you have."}
	afterMessageParam = parameter{name: "after", alias: "after_message", in: inQuery, description: "The id of the newest message that you have."}
	aroundParam       = parameter{name: "around", in: inQuery, description: "The id of a message for the middle of the page."}
	queryParam        = parameter{name: "query", in: inQuery, required: true}
	chatIDParam       = parameter{name: "chat_id", in: inQuery}
	statusParam       = parameter{name: "status", in: inQuery, schema: &jsonschema.Schema{Type: "string", Enum: enumOf(hub.RequestFilters)}}
	afterEventParam   = parameter{name: "after", in: inQuery, description: "The id of the last event that you saw."}
	statusesParam     = parameter{name: "statuses", in: inQuery, description: "Also send status events.", schema: &jsonschema.Schema{Type: "boolean"}}
	changesParam      = parameter{
		name: "changes", in: inQuery, schema: &jsonschema.Schema{Type: "boolean"},
		description: "Send only what changed of a receipt or a chat that was read, a chat's activity with its events, and every status at the start.",
	}
	fileNameParam   = parameter{name: "name", in: inQuery, required: true, description: "The file's name, such as report.csv."}
	uploadSizeParam = parameter{
		name: "Wigwag-Upload-Size", in: inHeader, schema: &jsonschema.Schema{Type: "integer"},
		description: "With no body, gets the refusal that a file of so many bytes would. If it would fit, the answer is a 400. Nothing is kept.",
	}
	rangeParam       = parameter{name: "Range", in: inHeader, description: "One range, such as bytes=0-1023. The answer is then a 206."}
	lastEventIDParam = parameter{name: "Last-Event-ID", in: inHeader, description: "The same as after, and wins over it."}
)

// value returns what the caller sent for a query or header parameter, or "".
func (c call) value(p parameter) string {
	if p.in == inHeader {
		return c.r.Header.Get(p.name)
	}
	return c.r.URL.Query().Get(p.name)
}

// limit reads [limitParam]. Zero leaves the choice to the hub.
func (c call) limit() (int, error) {
	given := strings.TrimSpace(c.value(limitParam))
	if given == "" {
		return 0, nil
	}
	limit, err := strconv.Atoi(given)
	if err != nil {
		return 0, fault.Invalid("limit must be a whole number, such as 50.")
	}
	return limit, nil
}

// flag reads a parameter that is true or false, and false if it is left out.
func (c call) flag(p parameter) (bool, error) {
	isSet, err := strconv.ParseBool(cmp.Or(c.value(p), "false"))
	if err != nil {
		return false, fault.Invalid("%s must be true or false. Give one of them, or leave it out.", p.name)
	}
	return isSet, nil
}

// checkQuery refuses a query that [url.URL.Query] would read only in part.
func checkQuery(r *http.Request) error {
	if _, err := url.ParseQuery(r.URL.RawQuery); err != nil {
		return fault.Invalid("The query string is malformed. Percent-encode its values.")
	}
	return nil
}
