package settings

import (
	"github.com/spf13/pflag"
)

// AddFlags gives a command the flags of these settings.
func AddFlags(flags *pflag.FlagSet, specs ...Spec) {
	for _, s := range specs {
		flag := flags.VarPF(&flagValue{text: s.Default, spec: s}, s.Name, "", s.Usage)
		if s.Switch {
			flag.NoOptDefVal = "true"
		}
	}
}

// flagValue is a [pflag.Value] that only keeps the text, so that a flag is parsed exactly as its variable is.
type flagValue struct {
	spec Spec
	text string
	set  bool
}

func (f *flagValue) String() string { return f.text }

func (f *flagValue) Type() string {
	if f.spec.Switch {
		return "bool"
	}
	return "string"
}

// Set joins the values of a repeated list flag with commas. For any other flag, the last value wins.
func (f *flagValue) Set(text string) error {
	if f.spec.List && f.set {
		text = f.text + "," + text
	}
	f.text, f.set = text, true
	return nil
}
