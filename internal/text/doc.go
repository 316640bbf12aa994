// Package text holds the rules for text that people and agents write: folding
// it for comparison, spelling out what cannot be seen, cutting it, reading
// phone numbers, and quoting for a shell.
//
// It is pure: it touches no file, network or clock.
package text
