package install

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// keepOutOfGit has git ignore each file that holds a key, and each file in the project, since
// those name this machine's paths. It refuses the install if git already tracks one of them.
//
// A .gitignore beside the file outranks every other, and also holds after a later `git init`.
func (p *plan) keepOutOfGit() {
	var seen []string
	var ignores []change
	for _, c := range p.changes {
		inProject := p.isProjectSettings(c)
		if !c.holdsKey && !inProject {
			continue
		}
		file := resolveLinks(c.File)
		if filepath.Base(file) == ".gitignore" || slices.Contains(seen, file) {
			continue
		}
		seen = append(seen, file)

		dir := filepath.Dir(file)
		inCheckout := workTree(dir) != ""
		if inCheckout {
			p.fail(p.checkUntracked(file))
		}
		if inCheckout || inProject {
			ignores = append(ignores, gitignoreLine(dir, filepath.Base(file)), gitignoreLine(dir, draftName))
		}
	}
	// They are written first and removed last, so that git never sees a key.
	p.changes = append(ignores, p.changes...)
}

// isProjectSettings reports whether c is in a host's folder at the top of the project, such as .cursor.
func (p *plan) isProjectSettings(c change) bool {
	if !p.hub || p.recipe.noProjectSettings || c.Tree != "" {
		return false
	}
	return filepath.Dir(filepath.Dir(c.File)) == p.Project
}

// gitignoreLine is the change that makes git ignore one name in dir.
func gitignoreLine(dir, name string) change {
	line := "/" + strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(name)
	return change{place: at(filepath.Join(dir, ".gitignore")), Mark: fmt.Sprintf("%q", line), value: line, UserMayOverride: true}
}

// workTree is the top of the checkout that holds dir, or empty.
func workTree(dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, ".git")) {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// checkUntracked refuses a file that git tracks, since .gitignore has no effect on one.
func (p *plan) checkUntracked(file string) error {
	// The name is no pattern, and the file system may ignore letter case.
	pathspec := ":(literal,icase)" + file
	tracked, err := exec.CommandContext(p.ctx, "git", "-C", workTree(filepath.Dir(file)), "ls-files", "--", pathspec).Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		err = errors.New(strings.TrimSpace(string(failed.Stderr)))
	}
	if err != nil {
		return fmt.Errorf("cannot tell whether git tracks %s (%w); make `git status` work there", file, err)
	}
	if len(tracked) > 0 {
		return fmt.Errorf("git tracks %s, and what would be added is for you alone; run `%s` first, or connect the host by hand with the key in a variable",
			file, shellLine([]string{"git", "rm", "--cached", file}))
	}
	return nil
}

// repository is the main checkout of the project's repository, or the project if it has none.
func (p *plan) repository() string {
	// Every worktree shares the .git folder of the main checkout. If git fails, the folders below still tell.
	out, _ := exec.CommandContext(p.ctx, "git", "-C", p.Project, "rev-parse", "--path-format=absolute", "--git-common-dir").Output()
	if common := strings.TrimSpace(string(out)); filepath.Base(common) == ".git" {
		return filepath.Dir(common)
	}
	if top := workTree(p.Project); top != "" {
		return top
	}
	return p.Project
}
