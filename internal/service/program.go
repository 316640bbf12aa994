package service

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
)

// goRun matches where `go run` puts a program: its work folder, or the build cache.
var goRun = regexp.MustCompile(`/go-build[0-9]+/|/[0-9a-f]{2}/[0-9a-f]{64}-d/`)

// ThisProgram is the running program's path, for a service to start it by.
func ThisProgram() (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", err
	}
	if goRun.MatchString(program) {
		return "", fmt.Errorf("%s was built by `go run`, which will delete it; run `go install ./cmd/wigwag`, then repeat this with the installed wigwag", program)
	}
	// A package manager's link stays put through upgrades, while the file behind it moves.
	// So the path that the user typed is better, if it leads to this program.
	typed, err := exec.LookPath(os.Args[0])
	if err != nil {
		return program, nil
	}
	if !sameFile(typed, program) {
		return program, nil
	}
	return filepath.Abs(typed)
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	if err != nil {
		return false
	}
	return os.SameFile(first, second)
}
