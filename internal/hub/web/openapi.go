package web

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/wigwag-mcp/wigwag/internal/hub"
)

// openAPIAsset is built on first use, so that no command starts slower for it.
var openAPIAsset = sync.OnceValues(func() (asset, error) {
	document, err := openAPIDocument()
	if err != nil {
		return asset{}, fmt.Errorf("generate the OpenAPI document: %w", err)
	}
	return newAsset(document, mediaJSON), nil
})

func (s *server) serveOpenAPI(w http.ResponseWriter, r *http.Request) {
	document, err := openAPIAsset()
	if err != nil {
		s.fail(w, r, err)
		return
	}
	document.serve(w, r)
}

// object is a JSON object of the OpenAPI document.
type object = map[string]any

// openAPIDocument describes [routes] in OpenAPI 3.1.
func openAPIDocument() ([]byte, error) {
	b := openAPIBuilder{schemas: newSchemaSet(schemaRules()), parameters: object{}}
	paths, err := b.paths()
	if err != nil {
		return nil, err
	}
	components, err := b.components()
	if err != nil {
		return nil, err
	}
	return json.MarshalIndent(object{
		"openapi":    "3.1.0",
		"info":       object{"title": "wigwag hub", "version": "1", "description": "The owner's JSON API. Ids and cursors are opaque strings."},
		"servers":    []object{{"url": apiRoot}},
		"security":   []object{{"token": []string{}}, {"session": []string{}}},
		"paths":      paths,
		"components": components,
	}, "", "  ")
}

// openAPIBuilder collects the schemas and parameters that the operations refer to.
type openAPIBuilder struct {
	schemas    *schemaSet
	parameters object
}

func (b openAPIBuilder) paths() (map[string]object, error) {
	paths := map[string]object{}
	for _, route := range routes() {
		operation, err := b.operation(route)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", route.operationID, err)
		}
		if paths[route.path] == nil {
			paths[route.path] = object{}
		}
		paths[route.path][strings.ToLower(route.method)] = operation
	}
	return paths, nil
}

func (b openAPIBuilder) operation(route route) (object, error) {
	result, err := b.schemas.schemaOf(route.result, inResponse)
	if err != nil {
		return nil, err
	}
	operation := object{
		"operationId": route.operationID,
		"summary":     route.summary,
		"responses": object{
			"200":     object{"description": "OK", "content": content(route.mediaType, result)},
			"default": object{"$ref": "#/components/responses/Error"},
		},
	}
	if route.body != nil {
		body, err := b.schemas.schemaOf(route.body, inRequest)
		if err != nil {
			return nil, err
		}
		operation["requestBody"] = object{"content": content(mediaJSON, body)}
	}
	if route.bodyIsFile {
		operation["requestBody"] = object{"required": true, "content": content(mediaBytes, &jsonschema.Schema{Type: "string", Format: "binary"})}
	}

	var parameters []object
	if strings.Contains(route.path, "{id}") {
		parameters = append(parameters, b.parameterRef(idParam))
	}
	for _, p := range route.parameters {
		parameters = append(parameters, b.parameterRef(p))
	}
	if parameters != nil {
		operation["parameters"] = parameters
	}
	return operation, nil
}

// parameterRef adds p to the components, and returns a reference to it.
func (b openAPIBuilder) parameterRef(p parameter) object {
	described := object{"name": p.name, "in": p.in, "schema": cmp.Or(p.schema, &jsonschema.Schema{Type: "string"})}
	if p.description != "" {
		described["description"] = p.description
	}
	if p.required {
		described["required"] = true
	}
	key := cmp.Or(p.alias, p.name)
	b.parameters[key] = described
	return object{"$ref": "#/components/parameters/" + key}
}

// components returns all that the operations refer to, so it is called after paths.
func (b openAPIBuilder) components() (object, error) {
	failure, err := b.schemas.schemaOf(reflect.TypeFor[errorBody](), inResponse)
	if err != nil {
		return nil, err
	}
	// OpenAPI 3.1 cannot give the type of a server-sent event, so no operation refers to these.
	for _, event := range []reflect.Type{reflect.TypeFor[hub.Event](), reflect.TypeFor[hub.LiveEvent]()} {
		if _, err := b.schemas.schemaOf(event, inResponse); err != nil {
			return nil, err
		}
	}
	return object{
		"securitySchemes": object{
			"token": object{"type": "http", "scheme": "bearer", "description": "From `wigwag owner token`."},
			"session": object{
				"type": "apiKey", "in": inHeader, "name": sessionHeader,
				"description": "The web app's sign-in. It needs the cookie that was set with it.",
			},
		},
		"parameters": b.parameters,
		"responses": object{"Error": object{
			"description": "What went wrong and what to do next. A 429 has Retry-After.",
			"content":     content(mediaJSON, failure),
		}},
		"schemas": b.schemas.byName,
	}, nil
}

func content(mediaType string, schema *jsonschema.Schema) object {
	return object{mediaType: object{"schema": schema}}
}
