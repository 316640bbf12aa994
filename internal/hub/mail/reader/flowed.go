package reader

import "strings"

// unflow joins the lines that format=flowed broke (RFC 3676, section 4). A line that
// ends in a space flows into the next, if that is quoted equally deep. delSp is the
// part's DelSp parameter, where "yes" says that the space was added for this purpose.
func unflow(text, delSp string) string {
	spaceWasAdded := strings.EqualFold(delSp, "yes")
	var out strings.Builder
	// flowing says that the line before ended in a space, and flowingDepth how deep it was quoted.
	flowing, flowingDepth := false, 0
	for line := range strings.SplitSeq(text, "\n") {
		content := strings.TrimLeft(line, ">")
		depth := len(line) - len(content)
		content = strings.TrimPrefix(content, " ") // The sender may put one space before any line.
		// The signature mark ends in a space too, but always stands alone.
		isSignatureMark := content == signatureMark

		continues := flowing && depth == flowingDepth && !isSignatureMark
		if flowing && !continues {
			out.WriteByte('\n')
		}
		if !continues && depth > 0 {
			out.WriteString(line[:depth] + " ")
		}

		flowing = strings.HasSuffix(content, " ") && !isSignatureMark
		flowingDepth = depth
		switch {
		case !flowing:
			out.WriteString(content + "\n")
		case spaceWasAdded:
			out.WriteString(strings.TrimSuffix(content, " "))
		default:
			out.WriteString(content)
		}
	}
	return out.String()
}
