// Package request holds what every request to an owner has in common, whichever
// channel carries it: what is asked ([Spec], [Action]), its limits, its states,
// and how the owner's reply is read.
//
// The hub and Signal both check a request here, so they take the same ones. A
// request that cannot be shown whole is refused, never cut. The package does no I/O.
package request
