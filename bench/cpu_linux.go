package main

import (
	"time"

	"golang.org/x/sys/unix"
)

// cpu is the processor time used so far, in user and kernel mode.
// It reads the process's clock, since /proc counts only whole ticks of 10 ms.
func (p process) cpu() (time.Duration, error) {
	// This is the ID that clock_getcpuclockid(3) would return.
	const scheduled = 2
	clock := int32(^p.Process.Pid<<3 | scheduled)
	var used unix.Timespec
	err := unix.ClockGettime(clock, &used)
	return time.Duration(used.Nano()), err
}
