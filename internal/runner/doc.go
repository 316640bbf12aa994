// Package runner runs coding agents on this machine as agents of a hub.
//
// It starts an agent's host, hands it the owner's messages as turns of the Agent
// Client Protocol, and brings its progress, prompts and answers into the chat. To
// the hub it is a client with a key.
//
// Whenever a process dies, no message is lost, no turn starts twice and no answer is
// posted twice. A host is allowed only what the owner approved, and nothing wider.
//
// Each agent has a listener, a sender for its outbox and a goroutine for its workplace.
// Each chat has a worker, which alone starts and closes its host, and a reporter. The
// listener never waits for a host, so one that hangs cannot hold up a /stop.
package runner
