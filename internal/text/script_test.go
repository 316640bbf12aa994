package text

import "testing"

func TestUnspacedScripts(t *testing.T) {
	for want, letters := range map[bool]string{true: "漢ひカーไລខမ", false: "aЖ한שم7 -"} {
		for _, r := range letters {
			if got := InUnspacedScript(r); got != want {
				t.Errorf("%q gave %v", r, got)
			}
		}
	}
}
