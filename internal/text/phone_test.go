package text

import "testing"

func TestParse(t *testing.T) {
	const number = "+15555550101"
	for text, want := range map[string]string{
		"+1 (555) 555-0101": number, "001.555.555.0101": number, "＋１５５５５５５０１０１": number, "+١٥٥٥٥٥٥٠١٠١": number,
		"\u202a+1\u00a0555\u2011555\u20130101\u202c": number, "+44 (0)20 7946 0958": "+442079460958",
		"555 555 0101": "", "+1555": "", "+1555555010x": "", "": "",
	} {
		if got, err := ParsePhone(text); got != want || (err == nil) != (want != "") {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}

func TestRedact(t *testing.T) {
	if got := RedactPhones("User +15555550199 at ?account=%2B15555550199 sent 1784016010000"); got != "User [number] at ?account=[number] sent 1784016010000" {
		t.Errorf("got %q", got)
	}
}
