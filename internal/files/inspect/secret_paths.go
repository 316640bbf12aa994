package inspect

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// SecretPath refuses a file in a place where secrets are kept. Both path and
// home are real, absolute paths. The name is left to [ForSending], which can see the bytes.
func SecretPath(path, home string) error {
	at := subjectOf(filepath.Base(path))
	if err := checkSecretComponents(at, filepath.ToSlash(path)); err != nil {
		return err
	}
	folded := text.FoldName(filepath.ToSlash(path)) + "/"
	for _, folder := range secretHomeFolders {
		if strings.HasPrefix(folded, text.FoldName(filepath.ToSlash(filepath.Join(home, folder)))+"/") {
			return at.refuse("is in ~/"+folder+", where a program keeps private data", keepSecrets)
		}
	}
	return nil
}

// checkSecretComponents refuses a slash-separated path that leads through a folder such as .ssh.
func checkSecretComponents(at subject, slashed string) error {
	for component := range strings.SplitSeq(slashed, "/") {
		if name := policyName(component); listed(secretComponents, name) {
			return at.refuse(fmt.Sprintf("has %q in its path, a place for keys and private data", name), keepSecrets)
		}
	}
	return nil
}

var ordinaryWord = text.LazyRegexp(ordinaryWords)

// checkSecretName refuses a file whose name, without its folder, holds a secret or is that of a file of secrets.
func checkSecretName(at subject, name string) error {
	if holdsSecret(name) {
		return at.refuse("cannot be sent", keepSecrets)
	}
	// Folding turns a full-width slash into a real one, at which a pattern's * would stop.
	folded := strings.ReplaceAll(policyName(name), "/", "_")
	for pattern := range strings.FieldsSeq(secretNames) {
		matched, err := path.Match(pattern, folded)
		if err != nil {
			matched = true // A malformed pattern must not let secrets through.
		}
		if matched {
			return at.refuse("is named like a file of secrets ("+pattern+")", keepSecrets)
		}
	}
	withoutOrdinary := ordinaryWord().ReplaceAllString(folded, "_")
	for word := range strings.FieldsSeq(secretWords) {
		if strings.Contains(withoutOrdinary, word) {
			return at.refuse("is named like a file of secrets (*"+word+"*)", keepSecrets)
		}
	}
	return checkSecretComponents(at, name)
}
