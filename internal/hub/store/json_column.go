package store

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"

	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
)

// JSON is a column that holds a T as JSON, or empty text if V is nil.
type JSON[T any] struct{ V *T }

// Value implements [driver.Valuer].
func (c JSON[T]) Value() (driver.Value, error) {
	if c.V == nil {
		return "", nil
	}
	encoded, err := json.Marshal(c.V)
	return string(encoded), err
}

// Scan implements [database/sql.Scanner].
func (c *JSON[T]) Scan(column any) error {
	c.V = nil
	if column == "" {
		return nil // Most rows have none, and this spares them a copy.
	}
	return json.Unmarshal(columnBytes(column), &c.V)
}

// columnBytes reads a text column, which a driver may give as a string or as bytes.
func columnBytes(column any) []byte { return fmt.Appendf(nil, "%s", column) }

// Files is a column that holds a list of files as JSON, or empty text for none.
type Files []attachment.File

// Value implements [driver.Valuer].
func (f Files) Value() (driver.Value, error) {
	if len(f) == 0 {
		return "", nil
	}
	return JSON[Files]{&f}.Value()
}

// Scan implements [database/sql.Scanner].
func (f *Files) Scan(column any) error {
	*f = nil
	if column == "" {
		return nil
	}
	return json.Unmarshal(columnBytes(column), f)
}
