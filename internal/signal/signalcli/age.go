package signalcli

import "time"

// releaseDays are from signal-cli's changelog, for the versions from [OldestVersion] on.
var releaseDays = map[string]string{
	"0.14.5": "2026-06-11",
	"0.14.6": "2026-07-12",
}

// ReleasedBy returns a time by which a version had been released. For a version that this wigwag does not know,
// that is firstSeen: when it first ran here, or zero. The program's own files do not tell, since their dates are fixed.
func ReleasedBy(version string, firstSeen time.Time) time.Time {
	day, err := time.Parse(time.DateOnly, releaseDays[version])
	if err != nil {
		return firstSeen
	}
	return day
}

// IsStale reports whether a release is over three months old. Signal's
// own apps expire at that age, and its server then stops allowing for them.
func IsStale(releasedBy, now time.Time) bool {
	return !releasedBy.IsZero() && now.After(releasedBy.AddDate(0, 3, 0))
}
