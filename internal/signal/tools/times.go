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
func parseTime(name, typed string) (time.Time, error) { return parseTimeIn(time.Local, name, typed) }

func parseTimeIn(local *time.Location, name, typed string) (time.Time, error) {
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
	parsed, err := time.ParseInLocation(layout, date+"T"+clock+seconds+zone, local)
	if err != nil {
		return time.Time{}, notATime
	}
	if parsed.Format(time.DateOnly) < date {
		// The clocks skipped that midnight, so the day began when they changed.
		_, parsed = parsed.ZoneBounds()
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
	return parseRangeIn(time.Local, typedAfter, typedBefore)
}

func parseRangeIn(local *time.Location, typedAfter, typedBefore string) (after, before time.Time, err error) {
	after, err = parseTimeIn(local, "after", typedAfter)
	if err != nil {
		return after, before, err
	}
	before, err = parseTimeIn(local, "before", typedBefore)
	if err != nil {
		return after, before, err
	}
	if before.IsZero() || after.Before(before) {
		return after, before, nil
	}
	if plainTime(typedAfter) != plainTime(typedBefore) {
		return after, before, errEmptyRange
	}
	date, err := time.Parse(time.DateOnly, plainTime(typedAfter))
	if err != nil {
		return after, before, errEmptyRange // Both name the same moment, not a day.
	}
	nextDay, err := parseTimeIn(local, "before", date.AddDate(0, 0, 1).Format(time.DateOnly))
	return after.Add(-time.Millisecond), nextDay, err
}

var errEmptyRange = fault.Invalid("after must be earlier than before, and a date alone is the start of that day. " +
	"Swap them, or give the same date in both for that whole day.")
