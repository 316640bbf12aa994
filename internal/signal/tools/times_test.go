package tools

import (
	"testing"
	"time"
	_ "time/tzdata"
)

func TestADayWhoseMidnightTheClocksSkip(t *testing.T) {
	santiago, err := time.LoadLocation("America/Santiago")
	if err != nil {
		t.Fatal(err)
	}
	change := time.Date(2025, 9, 7, 1, 0, 0, 0, santiago)
	_, end, err := parseRangeIn(santiago, "2025-09-06", "2025-09-06")
	if err != nil || !end.Equal(change) {
		t.Errorf("the day before ends at %v, %v", end, err)
	}
	start, _, err := parseRangeIn(santiago, "2025-09-07", "")
	if err != nil || !start.Equal(change) {
		t.Errorf("the day starts at %v, %v", start, err)
	}
}
