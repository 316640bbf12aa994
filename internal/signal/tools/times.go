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

// timePattern captures a date and then, each optional, hours and minutes, seconds, and a zone.
var timePattern = text.LazyRegexp(`^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)? ?(Z|[+-]\d\d:\d\d)?)?$`)

// parseTime reads the argument called name. A blank one is the zero time, and one without a zone is local.
func parseTime(name, typed string) (time.Time, error) {
	typed = plainTime(typed)
	if typed == "" {
		return time.Time{}, nil
	}
	notATime := fault.Invalid("%s is not a time. Write it like 2026-11-07, 2026-11-07T14:03 (local) or 2026-11-07T14:03:12+09:00.", name)
	match := timePattern().FindStringSubmatch(typed)
	if match == nil {
		return time.Time{}, notATime
	}
	date, clock, seconds, zone := match[1], cmp.Or(match[2], "00:00"), cmp.Or(match[3], ":00"), match[4]
	layout := "2006-01-02T15:04:05"
	if zone != "" {
		layout += "Z07:00"
	}
	parsed, err := time.ParseInLocation(layout, date+"T"+clock+seconds+zone, time.Local)
	if err != nil {
		return time.Time{}, notATime
	}
	return parsed, nil
}

// plainTime evens out how a time was typed. NFKC turns the full-width digits of East Asian keyboards into plain ones.
func plainTime(typed string) string {
	return strings.ToUpper(strings.TrimSpace(norm.NFKC.String(typed)))
}

// parseRange reads the arguments after and before as two exclusive ends. The same date
// in both is that whole local day. Any other range that can hold nothing is refused,
// since an empty result would read as "nobody wrote".
func parseRange(typedAfter, typedBefore string) (after, before time.Time, err error) {
	after, err = parseTime("after", typedAfter)
	if err != nil {
		return after, before, err
	}
	before, err = parseTime("before", typedBefore)
	if err != nil {
		return after, before, err
	}
	if before.IsZero() || after.Before(before) {
		return after, before, nil
	}
	date, err := time.Parse(time.DateOnly, plainTime(typedAfter))
	if err != nil || plainTime(typedAfter) != plainTime(typedBefore) {
		return after, before, errEmptyRange
	}
	nextDay := time.Date(date.Year(), date.Month(), date.Day()+1, 0, 0, 0, 0, time.Local)
	return after.Add(-time.Millisecond), nextDay, nil
}

var errEmptyRange = fault.Invalid("after must be earlier than before, and a date alone is the start of that day. " +
	"Swap them, or give the same date in both for that whole day.")
