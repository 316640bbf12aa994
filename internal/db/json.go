package db

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
)

// JSONColumn is a text column that holds a value as JSON.
type JSONColumn struct{ value any }

// JSON makes a query's argument of value or, given a pointer, a place to read a column into.
func JSON(value any) JSONColumn { return JSONColumn{value} }

// Value implements [driver.Valuer].
func (c JSONColumn) Value() (driver.Value, error) {
	encoded, err := json.Marshal(c.value)
	return string(encoded), err
}

// Scan implements [database/sql.Scanner]. A driver may give text as a string or as bytes.
func (c JSONColumn) Scan(column any) error {
	return json.Unmarshal(fmt.Appendf(nil, "%s", column), c.value)
}
