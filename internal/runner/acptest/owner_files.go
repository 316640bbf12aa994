package acptest

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// Upload stores a file as the owner of a running hub, and returns its id.
func Upload(t testing.TB, hubURL, token, name string, content []byte) string {
	t.Helper()
	request := testenv.Must(http.NewRequestWithContext(t.Context(), http.MethodPost, hubURL+"/api/v1/files?name="+url.QueryEscape(name), bytes.NewReader(content)))
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	testenv.Check(t, err)
	defer response.Body.Close()
	var stored struct {
		ID string `json:"file_id"`
	}
	testenv.Check(t, json.Unmarshal(bodyOfSuccess(t, response), &stored))
	return stored.ID
}

// Download reads a file as the owner of a running hub.
func Download(t testing.TB, hubURL, token, fileID string) []byte {
	t.Helper()
	response, err := testenv.CallAPI(t.Context(), hubURL, token, http.MethodGet, "/files/"+fileID, nil)
	testenv.Check(t, err)
	defer response.Body.Close()
	return bodyOfSuccess(t, response)
}

func bodyOfSuccess(t testing.TB, response *http.Response) []byte {
	t.Helper()
	body := testenv.Must(io.ReadAll(response.Body))
	if response.StatusCode != http.StatusOK {
		t.Fatalf("%s gave %s: %s", response.Request.URL.Path, response.Status, body)
	}
	return body
}
