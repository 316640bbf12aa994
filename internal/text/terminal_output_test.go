package text

import "testing"

func TestFromTerminal(t *testing.T) {
	for output, want := range map[string]string{
		"\x1b[1;31mFAIL\x1b[0m 失败 ✓ \x1b[38:2::1:2:3m👩🏽\u200d💻\x1b(B\x1b[m\x0f": "FAIL 失败 ✓ 👩🏽\u200d💻",
		"see \x1b]8;;https://a.example/1\x1b\\the log\x1b]8;;\x1b\\.":           "see the log.",
		"\x1b]8;;file:///tmp/本✓é.txt\a本✓é.txt\x1b]8;;\a":                        "本✓é.txt",
		"\x1b]0;✓ build 完了\adone\a":                                             "done",
		"\x1b[?25l\x1b[2J\x1b[Ha\n\x1b[1A\x1b[2Kb\x1b[?25h":                     "a\nb",
		"a\x1b]0;cut off\nFAIL":                                                 "a\nFAIL",
		"get\r\n 10%\r 60%\r100%\r    \r\nok":                                   "get\n100%\nok",
		"⠋ wait\x1b[1G\x1b[0K⠙ wait\x1b[2K\x1b[Gbuilt":                          "built",
		"Receiving: 10% (1/10)\rReceiving: 100% (10/10), done.":                 "Receiving: 100% (10/10), done.",
		"| wait\r/ wait\r- wait":                                                "- wait",
		"Health: HTTP/1.1 500 Server Error\r on prod":                           "Health: HTTP/1.1 500 Server Error\n on prod",
		"disk 95% full\rbackup failed\rerror 1\rerror 2\r":                      "disk 95% full\nbackup failed\nerror 1\nerror 2",
		"tests\x1b[20G\x1b[31mFAIL\x1b[0m 3\x1b[5C12":                           "tests FAIL 3 12",
		"\x1b[1;1HTop\x1b[2;1HSecond":                                           "Top\nSecond",
		"Installing -\b\\\b|\bdone, N\bNAME":                                    "Installing done, NAME",
		"\ta [31m \\x1b[0m\n\n  b\u202e":                                        "\ta [31m \\x1b[0m\n\n  b\u202e",
		"caf\xe9 \x93a\x94":                                                     "caf\xe9 \x93a\x94",
	} {
		if got := FromTerminal(output); got != want {
			t.Errorf("%q gave %q, want %q", output, got, want)
		}
	}
}
