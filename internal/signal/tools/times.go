package tools

import (
	"cmp"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// showTime writes a time in milliseconds as local time, or nothing for zero.
func showTime(ms int64) string {
	if ms == 0 {
		return ""
	}
	return time.UnixMilli(ms).Format("2006-01-02T15:04:05.000-07:00")
}

var timePattern = text.LazyRegexp(`^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)? ?(Z|[+-]\d\d:\d\d)?)?$`)

// parseTime reads the argument called name. Blank text is the zero time.
func parseTime(name, text string) (time.Time, error) {
	if text = strings.ToUpper(strings.TrimSpace(norm.NFKC.String(text))); text == "" {
		return time.Time{}, nil
	}
	if part := timePattern().FindStringSubmatch(text); part != nil {
		layout, full := "2006-01-02T15:04:05", part[1]+"T"+cmp.Or(part[2], "00:00")+cmp.Or(part[3], ":00")+part[4]
		if part[4] != "" {
			layout += "Z07:00"
		}
		if t, err := time.ParseInLocation(layout, full, time.Local); err == nil {
			return t, nil
		}
	}
	return time.Time{}, fault.Invalid("%s is not a time. Write it like 2026-11-07, 2026-11-07T14:03 (local) or 2026-11-07T14:03:12+09:00.", name)
}
