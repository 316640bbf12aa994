package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const module = "github.com/wigwag-mcp/wigwag/"

// build compiles a main package of this module as `go install` would, unless a flag has given its binary.
func (b *bench) build(ctx context.Context, pkg, given string) (program string, err error) {
	if given != "" {
		return absoluteProgram(given)
	}
	program = filepath.Join(b.scratch, filepath.Base(pkg))
	build := exec.CommandContext(ctx, "go", "build", "-o", program, module+pkg)
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build %s: %w\n%s", pkg, err, out)
	}
	return program, nil
}

// absoluteProgram finds a program that a flag names. Some are started in another folder.
func absoluteProgram(name string) (string, error) {
	found, err := exec.LookPath(name)
	if err != nil {
		return "", err
	}
	return filepath.Abs(found)
}

// A process is a program under test, which sees none of the user's settings.
type process struct{ *exec.Cmd }

func (b *bench) command(ctx context.Context, program string, args ...string) process {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.Stderr = []string{"HOME=" + b.scratch}, os.Stderr
	return process{cmd}
}

func (p process) stop() {
	_ = p.Process.Signal(os.Interrupt)
	_ = p.Wait()
}

func (p process) proc(file string) (string, error) {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", p.Process.Pid, file))
	return string(text), err
}

// peakMiB is the most that has been resident. A child's rusage would start at its parent's.
func (p process) peakMiB() (float64, error) {
	status, err := p.proc("status")
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(status, "VmHWM:")
	var kiB float64
	_, err = fmt.Sscan(rest, &kiB)
	return kiB / 1024, err
}

// cpuDuring is the processor time that p uses while work runs.
func (p process) cpuDuring(work func() error) (time.Duration, error) {
	before, err := p.cpu()
	if err != nil {
		return 0, err
	}
	if err := work(); err != nil {
		return 0, err
	}
	after, err := p.cpu()
	return after - before, err
}

// cpuPerCall is a trial that does work so many times, and returns p's processor time for each.
func (p process) cpuPerCall(calls int, work func(n int) error) trial[time.Duration] {
	return func(round int) (time.Duration, error) {
		used, err := p.cpuDuring(func() error {
			for i := range calls {
				if err := work(round*calls + i); err != nil {
					return err
				}
			}
			return nil
		})
		return used / time.Duration(calls), err
	}
}
