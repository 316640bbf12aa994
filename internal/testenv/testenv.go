// Package testenv gives tests what lies outside the Go process, and the few helpers that all of them need.
package testenv

import (
	"os"
	"os/exec"
	"testing"
)

// Missing skips the test for want of something, or fails it where
// WIGWAG_TEST_ALL is set, so that CI cannot pass by skipping.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("WIGWAG_TEST_ALL") != "" {
		t.Fatalf("WIGWAG_TEST_ALL is set, but this test needs %s", what)
	}
	t.Skipf("needs %s", what)
}

// Slow skips the test under -short. It is for tests that start other programs, or wait for real time to pass.
func Slow(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("too slow for -short")
	}
}

// Program returns the path of the first of names that is on PATH. With -short it skips the test.
func Program(t testing.TB, names ...string) string {
	t.Helper()
	Slow(t)
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Missing(t, names[0]+" on PATH")
	return ""
}
