package settings

// The settings of `wigwag up`.
var (
	Mode            = Setting[string]{Spec{Name: "mode", Usage: "start sessions in this `MODE` of the host's, and not in the one in which it asks"}, parseText}
	AllowUnattended = Setting[bool]{Spec{Name: "allow-unattended", Switch: true, Usage: "let /mode choose a mode in which the host acts without asking"}, parseSwitch}
	TrustAgents     = Setting[[]string]{Spec{Name: "trust-agent", List: true, Usage: "take hand-offs from the agent with this `NAME` without asking"}, listOf(parseText)}
	Folders         = Setting[[]string]{Spec{Name: "folders", List: true, Usage: "let the web app start agents in the subfolders of this `DIR`"}, listOf(parsePath)}
)

// Up lists the settings that `wigwag up` has flags for, besides those of [Serve].
var Up = []Spec{Mode.Spec, AllowUnattended.Spec, TrustAgents.Spec, Folders.Spec}
