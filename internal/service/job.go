package service

import (
	"slices"
	"strings"
)

// jobRestartSeconds is short, since agents get errors while the hub is down.
const jobRestartSeconds = 5

// A Job is a command of which a user can have one service.
type Job struct {
	// Name is its word after `wigwag service install`.
	Name          string
	description   string
	arguments     []string
	runsUsersWork bool
}

var (
	// Hub runs `wigwag serve`.
	Hub = Job{Name: "hub", description: "wigwag: the hub for your agents", arguments: []string{"serve"}}
	// Up runs the agents that `wigwag up` has added.
	Up = Job{Name: "up", description: "wigwag: your coding agents", arguments: []string{"up", "--added-only", "--stand-by"}, runsUsersWork: true}
)

// InstallCommand is the command that messages name for installing or repairing the job's service.
func (j Job) InstallCommand() string { return "wigwag service install " + j.Name }

// Find returns the job's service, installed or not. It runs nothing.
func (j Job) Find() (*Service, error) { return Find(Named(j.Name)) }

// Installed returns the job's service, or nil if it has none. It runs nothing.
func (j Job) Installed() *Service {
	s, err := j.Find()
	if err != nil {
		return nil // This system has no services.
	}
	if !s.Installed() {
		return nil
	}
	return s
}

// Spec has program do the job with these flags.
func (j Job) Spec(program string, flags []string, env map[string]string) Spec {
	return Spec{
		Description:    j.description,
		Command:        slices.Concat([]string{program}, j.arguments, flags),
		Env:            env,
		RestartSeconds: jobRestartSeconds,
		RunsUsersWork:  j.runsUsersWork,
	}
}

// Flag is the value of --name=value in the installed command, or empty. It runs nothing.
func (s *Service) Flag(name string) string {
	for _, word := range s.Command() {
		if value, ok := strings.CutPrefix(word, "--"+name+"="); ok {
			return value
		}
	}
	return ""
}
