package text

import (
	"regexp"
	"sync"
)

// LazyRegexp compiles expr when it is first needed, which keeps that work out
// of the program's start. Hosts start wigwag often.
func LazyRegexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
