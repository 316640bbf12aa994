//go:build !linux

package main

import (
	"errors"
	"time"
)

func (process) cpu() (time.Duration, error) {
	return 0, errors.New("processor time is measured only on Linux; run this row there")
}
