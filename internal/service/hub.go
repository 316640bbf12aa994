package service

import "strings"

// HubInstallCommand is the command that messages name for installing or repairing the hub's service.
const HubInstallCommand = "wigwag service install hub"

// hubRestartSeconds is short, since agents get errors while the hub is down.
const hubRestartSeconds = 5

// FindHub returns the service that runs `wigwag serve`. It runs nothing.
func FindHub() (*Service, error) { return Find(Named("hub")) }

// HubSpec runs program's serve command with these flags.
func HubSpec(program string, flags []string, env map[string]string) Spec {
	return Spec{
		Description:    "wigwag: the hub for your agents",
		Command:        append([]string{program, "serve"}, flags...),
		Env:            env,
		RestartSeconds: hubRestartSeconds,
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
