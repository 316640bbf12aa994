package hub

import (
	"crypto/rand"
	"strings"
)

// newID returns an id with 80 random bits, which says nothing about other rows.
func newID(prefix string) string { return prefix + "_" + strings.ToLower(rand.Text()[:16]) }
