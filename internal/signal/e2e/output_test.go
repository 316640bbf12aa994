//go:build unix

package e2e

import "testing"

func TestRunEscapesOtherPeoplesControlCharacters(t *testing.T) {
	t.Parallel()
	const text = "budget \u009b2J\u202e"
	m := syncedMachine(t)
	m.aliceSays(text)
	m.holds(text)
	m.tool(0, `budget \u009b2J\u202e`, `{"method":"search","query":"budget"}`, "run", "signal_chat_read")
}
