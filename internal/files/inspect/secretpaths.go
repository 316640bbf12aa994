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
	at := placeOf(filepath.Base(path))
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

func checkSecretComponents(at place, slashed string) error {
	for component := range strings.SplitSeq(slashed, "/") {
		if name := policyName(component); listed(secretComponents, name) {
			return at.refuse(fmt.Sprintf("has %q in its path, a place for keys and private data", name), keepSecrets)
		}
	}
	return nil
}

func checkSecretName(at place, name string) error {
	if secretIn(name) {
		return at.refuse("cannot be sent", keepSecrets)
	}
	folded := strings.ReplaceAll(policyName(name), "/", "_") // * stops at a slash, which folding can make
	for pattern := range strings.FieldsSeq(secretNames) {
		if matched, err := path.Match(pattern, folded); matched || err != nil {
			return at.refuse("is named like a file of secrets ("+pattern+")", keepSecrets)
		}
	}
	return checkSecretComponents(at, name)
}
