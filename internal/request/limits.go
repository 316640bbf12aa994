package request

import "time"

// These limits hold on every channel. Text is counted in characters.
const (
	// MaxText bounds a request's subject, its context, and all of its options together.
	MaxText = 20_000
	// MaxLongAction bounds the action of a [Spec] that has LongAction.
	MaxLongAction = 200_000
	// MaxChoices is the most choices that an approval can offer.
	MaxChoices = 10
	// MaxOptions is the most options that a question can offer.
	MaxOptions = 50
	// MaxHostName bounds [Action.Host].
	MaxHostName = 64

	// DefaultExpiry is how long a request stays open unless its asker says otherwise.
	DefaultExpiry = 24 * time.Hour
	// MaxExpiry is the longest that a request can stay open.
	MaxExpiry = 30 * 24 * time.Hour
	// MaxTimeout is the longest that [Put] waits. It is well below [MaxExpiry].
	MaxTimeout = 7 * 24 * time.Hour
)

// These limits are narrower, and hold only where their names say. The code that
// draws the request there applies them.
const (
	// MaxSignalMessage bounds a whole message as Signal shows it, with its header
	// and with its invisible characters spelt out.
	MaxSignalMessage = 16_000
	// MaxSignalOptionBytes bounds the options of signal_send_question, as JSON. Its
	// result repeats them, and must hold an answer too within one page.
	MaxSignalOptionBytes = 10_000
)
