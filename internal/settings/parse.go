package settings

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"
)

// A setting's parser turns its text into a value. The text is empty if the
// setting is unset and has no default. An error says how to write the value.

func parseText(text string) (string, error) { return text, nil }

func parseWord(text string) (string, error) { return strings.ToLower(text), nil }

// required refuses empty text.
func required(parse func(string) (string, error)) func(string) (string, error) {
	return func(text string) (string, error) {
		if text == "" {
			return "", errors.New("this needs a value; see --help")
		}
		return parse(text)
	}
}

// optional takes empty text as an empty value, without calling parse.
func optional(parse func(string) (string, error)) func(string) (string, error) {
	return func(text string) (string, error) {
		if text == "" {
			return "", nil
		}
		return parse(text)
	}
}

// listOf splits at commas and drops blank items.
func listOf(parse func(string) (string, error)) func(string) ([]string, error) {
	return func(text string) ([]string, error) {
		var values []string
		for item := range strings.SplitSeq(text, ",") {
			item = strings.TrimSpace(item)
			if item == "" {
				continue
			}
			value, err := parse(item)
			if err != nil {
				return nil, err
			}
			values = append(values, value)
		}
		return values, nil
	}
}

// splitAtCommasAndSpaces is for lists whose items can hold neither.
func splitAtCommasAndSpaces(text string) []string {
	return strings.Fields(strings.ReplaceAll(text, ",", " "))
}

func oneOf(words ...string) func(string) (string, error) {
	return func(text string) (string, error) {
		if word := strings.ToLower(text); slices.Contains(words, word) {
			return word, nil
		}
		return "", fmt.Errorf("%q is unknown; give %s", text, strings.Join(words, " or "))
	}
}

func parseSwitch(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "1", "true":
		return true, nil
	case "", "0", "false":
		return false, nil
	}
	return false, fmt.Errorf("%q is neither on nor off; give 1, true, 0 or false", text)
}

// refuseUnattended parses a switch that may only be off.
func refuseUnattended(text string) (bool, error) {
	on, err := parseSwitch(text)
	if on {
		return true, errors.New("wigwag has no grants, so it cannot run unattended; turn this off and use confirm=owner")
	}
	return false, err
}

func parseCount(text string) (int, error) {
	n, err := strconv.ParseUint(text, 10, 31) // 31 bits fit an int on every platform.
	if err != nil {
		return 0, fmt.Errorf("%q is not a count; give a whole number from 0 to 2147483647", text)
	}
	return int(n), nil
}

// parseSize takes no bare number but 0, since few who type 500 mean bytes.
func parseSize(text string) (int64, error) {
	refusal := fmt.Errorf("%q is not a size; give one such as 500MiB or 2GiB, or 0", text)
	size, err := humanize.ParseBytes(text)
	if err != nil {
		return 0, refusal
	}
	lacksUnit := size > 0 && !strings.ContainsFunc(text, unicode.IsLetter)
	// The library drops commas, so it would read 1,5GiB as 15.
	if lacksUnit || strings.Contains(text, ",") || size > math.MaxInt64 {
		return 0, refusal
	}
	return int64(size), nil
}

// parsePositive16 parses a whole number from 1 to 65535.
func parsePositive16(text string) (n int, ok bool) {
	parsed, err := strconv.ParseUint(text, 10, 16)
	if err != nil {
		return 0, false
	}
	return int(parsed), parsed > 0
}

func parseDevices(text string) ([]int, error) {
	var ids []int
	for _, item := range splitAtCommasAndSpaces(text) {
		id, ok := parsePositive16(item)
		if !ok {
			return nil, fmt.Errorf("%q is not a device id; give numbers from 1, such as 2,3", item)
		}
		ids = append(ids, id)
	}
	return ids, nil
}

// maxDays is far below where a [time.Duration] would overflow, which would make every message look old.
const maxDays = 36_500

func parseDays(text string) (time.Duration, error) {
	notDays := fmt.Errorf("%q is not a number of days; give a whole number from 0 to %d", text, maxDays)
	days, err := parseCount(text)
	if err != nil {
		return 0, notDays
	}
	if days > maxDays {
		return 0, notDays
	}
	return time.Duration(days) * 24 * time.Hour, nil
}

// ParseDuration reads a length of time such as "90s" or "2 H". A number alone means seconds.
func ParseDuration(text string) (time.Duration, error) {
	spelled := strings.ToLower(strings.ReplaceAll(text, " ", ""))
	if _, err := strconv.ParseFloat(spelled, 64); err == nil {
		spelled += "s"
	}
	notDuration := fmt.Errorf("%q is not a length of time; write it like 500ms, 4s or 10m", text)
	duration, err := time.ParseDuration(spelled)
	if err != nil {
		return 0, notDuration
	}
	if duration < 0 {
		return 0, notDuration
	}
	return duration, nil
}
