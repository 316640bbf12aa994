package settings

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

func parseText(text string) (string, error) { return text, nil }

func required(parse func(string) (string, error)) func(string) (string, error) {
	return func(text string) (string, error) {
		if text == "" {
			return "", errors.New("this needs a value; see --help")
		}
		return parse(text)
	}
}

// parsePath expands ~ itself, since no shell does so in a file or after --flag=.
func parsePath(text string) (string, error) {
	if strings.HasPrefix(text, "$") || strings.HasPrefix(text, "%") {
		return "", fmt.Errorf("%q starts with a variable that nothing filled in; write the path out, with ~/ for your home folder", text)
	}
	if startsAtHome(text) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("%w; set it, or give a full path", err)
		}
		text = filepath.Join(home, text[1:])
	}
	return filepath.Abs(text)
}

func startsAtHome(path string) bool {
	return path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/")
}

func parseStateDir(text string) (string, error) {
	if text != "" {
		return parsePath(text)
	}
	return UsualStateDir("wigwag")
}

// UsualStateDir is where a program keeps its state unless told otherwise.
func UsualStateDir(program string) (string, error) {
	if base := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(base) {
		return filepath.Join(base, program), nil
	}
	return parsePath("~/.local/state/" + program)
}

// parseFullPath is for settings that hosts pass on, which start us in any folder.
func parseFullPath(text string) (string, error) {
	if !filepath.IsAbs(text) && !startsAtHome(text) {
		return "", fmt.Errorf("%q is a relative path; give one that starts with / or ~/", text)
	}
	return parsePath(text)
}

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
	return func(text string) (items []string, err error) {
		for item := range strings.SplitSeq(text, ",") {
			if item = strings.TrimSpace(item); item == "" {
				continue
			}
			if item, err = parse(item); err != nil {
				return nil, err
			}
			items = append(items, item)
		}
		return items, nil
	}
}

func parseWord(text string) (string, error) { return strings.ToLower(text), nil }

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

func parseDatabase(text string) (string, error) {
	scheme, rest, isURL := strings.Cut(text, "://")
	switch scheme = strings.ToLower(scheme); {
	case text == "":
		return "", nil
	case !isURL:
		return parsePath(text)
	case scheme == "postgres" || scheme == "postgresql":
		return scheme + "://" + rest, nil
	}
	return "", errors.New("give the path of a SQLite file, or a postgres:// URL")
}

// parseAddress takes a port alone to mean loopback.
func parseAddress(text string) (string, error) {
	if text == "" {
		return "", nil
	}
	address := text
	if !strings.Contains(text, ":") {
		address = "127.0.0.1:" + text
	}
	_, port, splitErr := net.SplitHostPort(address)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil || splitErr != nil {
		return "", fmt.Errorf("%q is not an address; write it like 127.0.0.1:8787", text)
	}
	return address, nil
}

// The URL goes into commands that people paste, so its host holds nothing that a shell reads.
var plainHost = regexp.MustCompile(`^([a-z0-9._-]+|\[[0-9a-f:.]+\])(:[0-9]{1,5})?$`)

// parsePublicURL returns the origin as a browser spells it.
func parsePublicURL(text string) (string, error) {
	if text = strings.ToLower(text); text == "" || text == "none" {
		return text, nil
	}
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	u, err := url.Parse(strings.TrimRight(text, "/"))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || !plainHost.MatchString(u.Host) ||
		u.User != nil || u.Path+u.RawQuery+u.Fragment != "" {
		return "", errors.New("give a scheme and an ASCII host with no path, such as https://hub.example.com")
	}
	usualPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(u.Host, usualPort), nil
}

func parsePrefixes(text string) ([]netip.Prefix, error) {
	var prefixes []netip.Prefix
	for _, item := range strings.Fields(strings.ReplaceAll(text, ",", " ")) {
		prefix, err := netip.ParsePrefix(item)
		if ip, ipErr := netip.ParseAddr(item); ipErr == nil {
			prefix, err = ip.Prefix(ip.BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("%q is not an address range; write it like 192.168.1.0/24", item)
		}
		prefixes = append(prefixes, prefix.Masked())
	}
	return prefixes, nil
}

func parseCount(text string) (int, error) {
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return 0, fmt.Errorf("%q is not a count; give a whole number from 0 to 2147483647", text)
	}
	return int(n), nil
}

// parseDays stops far short of where a duration would wrap round, and everything be old.
func parseDays(text string) (time.Duration, error) {
	const most = 36_500
	days, err := parseCount(text)
	if err != nil || days > most {
		return 0, fmt.Errorf("%q is not a number of days; give a whole number from 0 to %d", text, most)
	}
	return time.Duration(days) * 24 * time.Hour, nil
}

// ParseDuration takes a number alone to mean seconds.
func ParseDuration(text string) (time.Duration, error) {
	spelled := strings.ToLower(strings.ReplaceAll(text, " ", ""))
	if _, err := strconv.ParseFloat(spelled, 64); err == nil {
		spelled += "s"
	}
	d, err := time.ParseDuration(spelled)
	if err != nil || d < 0 {
		return 0, fmt.Errorf("%q is not a length of time; write it like 500ms, 4s or 10m", text)
	}
	return d, nil
}
