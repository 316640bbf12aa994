package reader

// Outlook quotes a mail with no quote marks, under a block of header fields: "From: … Sent: … Subject: …".
// This file has two tests for that block, which differ because a mistake costs more in one than in the other.
//
// [startsHeaderBlock] is strict, since all that is below its block may be cut unread. It needs labels
// in a known language, and this very subject. [Earlier.headerBlockLines] takes any language and order,
// since it is asked only above a known copy of the hub's mail, and removes only the block itself.

import (
	"slices"
	"strings"
)

// maxHeaderLines is how many lines Outlook's block can take, from its From to its Subject.
const maxHeaderLines = 12

// The labels of Outlook's header block, in the languages that it is written in.
var (
	fromLabels    = []string{"from", "von", "de", "da", "van", "från", "fra", "od", "от", "差出人", "发件人", "寄件者", "보낸 사람"}
	subjectLabels = []string{"subject", "betreff", "objet", "asunto", "assunto", "oggetto", "onderwerp", "ämne", "emne", "temat", "тема", "件名", "主题", "主旨", "제목"}
)

// startsHeaderBlock reports whether lines begin with Outlook's "From: … Sent:
// … Subject: …" for the mail being answered. The headers of some other mail,
// pasted in, have another subject.
func startsHeaderBlock(lines []string, subject string) bool {
	if label, _ := field(lines[0]); !slices.Contains(fromLabels, label) {
		return false
	}
	dated := false
	for _, line := range lines[1:min(len(lines), maxHeaderLines)] {
		label, value := field(line)
		switch {
		case slices.Contains(fromLabels, label):
			return false
		case slices.Contains(subjectLabels, label):
			return dated && answersSubject(subject, value)
		case hasDate(value):
			dated = true
		}
	}
	return false
}

// holdsHeaderBlock is [startsHeaderBlock] for a block that may start at any of the lines.
func holdsHeaderBlock(lines []string, subject string) bool {
	for i := range lines {
		if startsHeaderBlock(lines[i:], subject) {
			return true
		}
	}
	return false
}

// headerBlockLines counts the header fields at the end, in any order and language. One must
// name the hub as the sender, and another must have the hub's subject or a date.
func (e Earlier) headerBlockLines(lines []string) int {
	found := 0
	var hasSender, hasSubjectOrDate bool
	for count := 1; count <= min(len(lines), maxHeaderLines); count++ {
		line := unquoted(lines[len(lines)-count])
		// A block may be double-spaced. But what is set apart above it, or below it as "Answer: yes", is the sender's.
		isInsideBlock := found == 0 && (hasSender || hasSubjectOrDate)
		if line == "" && isInsideBlock {
			continue
		}
		label, value := field(line)
		if label == "" || len(strings.Fields(label)) > maxLabelWords {
			break
		}
		isSender := value == e.HubName || e.holdsHubAddress(value)
		isSubject := strings.Contains(value, SubjectTag)
		hasSender = hasSender || isSender
		hasSubjectOrDate = hasSubjectOrDate || isSubject || !isSender && hasDate(value)
		// The sender's own "Status: done" may stand right above the block.
		canBeFirst := isSender || isSubject || slices.Contains([]string{"date", "sent", "to"}, label)
		if canBeFirst && hasSender && hasSubjectOrDate {
			found = count
		}
	}
	return found
}

// answersSubject reports whether a mail with this subject answers one that had the earlier subject.
func answersSubject(subject, earlier string) bool {
	if earlier == "" || !isShort(subject) {
		return false
	}
	return strings.Contains(subject, withoutReplyPrefixes(oneLine(earlier)))
}

// field splits "Label: value", also with the label between asterisks for bold, and NetEase's "| Label | value |".
func field(line string) (label, value string) {
	if !isShort(line) {
		return "", ""
	}
	label, value, ok := strings.Cut(strings.Replace(line, "：", ":", 1), ":")
	if strings.Contains(label, " | ") {
		label, value, ok = strings.Cut(strings.Trim(line, "| "), " | ")
	}
	if !ok {
		return "", ""
	}
	return strings.ToLower(strings.Trim(label, "* \u00a0")), strings.Trim(value, "* \u00a0")
}
