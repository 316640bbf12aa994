package label

import "slices"

// Capability is something that wigwag can do with an account, or count on.
//
// An account is either a device that `wigwag link` made, or one on an existing
// daemon that somebody else runs. Code asks for the capability that it needs
// with [Label.Has], so that only this file says how the two kinds differ.
type Capability int

const (
	// DaemonControl means that wigwag starts, restarts and stops the account's
	// signal-cli. That takes the program on this machine, and a socket.
	DaemonControl Capability = iota
	// DaemonFiles means that wigwag and signal-cli see the same disk. wigwag can
	// read the keys and the received files, and can pass a file by its path.
	DaemonFiles
	// MessageBacklog means that incoming messages wait while nothing receives.
	// Without it they are lost, so any wigwag process receives when no other
	// does, and a time without a receiver is recorded as a gap.
	MessageBacklog
	// PersonalNumber means that the account is the user's own. Results leave
	// its number out, and what it sends passes for the user's words. Without it
	// the account is dedicated to agents, and the owner has another number.
	PersonalNumber
	// FullHistory means that every chat is stored for good, and is offered to
	// agents by default. Without it, the settings say what is kept and for how long.
	FullHistory
)

var (
	linkedDeviceCapabilities   = []Capability{DaemonControl, DaemonFiles, MessageBacklog, PersonalNumber, FullHistory}
	existingDaemonCapabilities = []Capability{}
)

// Has reports whether the account has a capability.
func (l Label) Has(c Capability) bool {
	if _, ok := l.ExistingDaemon(); ok {
		return slices.Contains(existingDaemonCapabilities, c)
	}
	return slices.Contains(linkedDeviceCapabilities, c)
}

// ExistingDaemon returns the addresses of the account's daemon, if somebody else runs it.
// It is for code that connects there or shows them. Other code asks [Label.Has].
func (l Label) ExistingDaemon() (d Daemon, ok bool) {
	if l.Daemon == nil {
		return Daemon{}, false
	}
	return *l.Daemon, true
}

// DedicatedNumber is the account's number, or "" if that is a [PersonalNumber].
func (l Label) DedicatedNumber() string {
	d, _ := l.ExistingDaemon()
	return d.Number
}
