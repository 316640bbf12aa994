package hosts

import (
	"bufio"
	"encoding/json"
	"io"
	"iter"
	"os"
)

// TranscriptEnd is the place in a transcript from which a reader gets only what is written later.
func TranscriptEnd(file string) int64 {
	info, err := os.Stat(file)
	if err != nil {
		return 0
	}
	return info.Size()
}

// ReadTranscript decodes each whole line after a place in a host's transcript, and gives the place after it.
// A line of another shape is left partly or wholly zero, and what cannot be read is left for later.
func ReadTranscript[Record any](file string, from int64) iter.Seq2[Record, int64] {
	return func(yield func(Record, int64) bool) {
		transcript, err := os.Open(file)
		if err != nil {
			return
		}
		defer transcript.Close()
		if _, err := transcript.Seek(from, io.SeekStart); err != nil {
			return
		}
		lines := bufio.NewReader(transcript)
		for end := from; ; {
			line, err := lines.ReadBytes('\n')
			if err != nil {
				return
			}
			end += int64(len(line))
			var record Record
			_ = json.Unmarshal(line, &record)
			if !yield(record, end) {
				return
			}
		}
	}
}
