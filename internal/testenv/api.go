package testenv

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
)

// CallAPI calls the JSON API of the hub at hubURL with an owner's token. body is sent as JSON, unless it is nil.
func CallAPI(ctx context.Context, hubURL, token, method, path string, body any) (*http.Response, error) {
	var content io.Reader
	if body != nil {
		content = bytes.NewReader(Must(json.Marshal(body)))
	}
	request := Must(http.NewRequestWithContext(ctx, method, hubURL+"/api/v1"+path, content))
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("Content-Type", "application/json")
	return http.DefaultClient.Do(request)
}
